-- +goose Up
-- migratePeople runs this file, after it has filled the temporary table spellings (name, subject).

-- The issuer is empty for a person whom an admin named on a key.
CREATE TABLE people (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    issuer  text NOT NULL,
    subject text NOT NULL,
    UNIQUE (issuer, subject)
);
INSERT INTO people (issuer, subject) SELECT DISTINCT '', subject FROM spellings ORDER BY subject;

CREATE TEMPORARY TABLE named ON COMMIT DROP AS
SELECT s.name, p.id FROM spellings s JOIN people p USING (subject);

-- A key's person never changes, so a row that has a key_id has its person too.
ALTER TABLE api_keys ADD COLUMN person_id bigint REFERENCES people;
UPDATE api_keys k SET person_id = named.id FROM named WHERE named.name = k.person;
ALTER TABLE api_keys ALTER COLUMN person_id SET NOT NULL;

UPDATE record_changes SET request = request || jsonb_build_object('requester_ids',
    array(SELECT DISTINCT 'person_' || named.id FROM named WHERE request -> 'requested_by' ? named.name));

UPDATE records SET state = jsonb_set(state, '{pending,requester_ids}', to_jsonb(
    array(SELECT DISTINCT 'person_' || named.id FROM named WHERE state #> '{pending,requesters}' ? named.name)))
WHERE jsonb_typeof(state -> 'pending') = 'object';
