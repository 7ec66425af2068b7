-- +goose Up
-- A row is one way in which a person is known. Keys name only rows whose same_as is null.
ALTER TABLE people
    ADD COLUMN same_as      bigint REFERENCES people,
    ADD COLUMN name         text   NOT NULL DEFAULT '',
    ADD COLUMN disabled_at  timestamptz,
    -- The folded names by which an admin may mean the person on a key.
    ADD COLUMN spellings    text[] NOT NULL DEFAULT '{}',
    -- What the issuer said at the last sign-in. Of the groups, only those that give rights here.
    ADD COLUMN email        text   NOT NULL DEFAULT '',
    ADD COLUMN groups       text[] NOT NULL DEFAULT '{}',
    ADD COLUMN signed_in_at timestamptz;
UPDATE people p SET spellings = ARRAY[subject],
    name = coalesce((SELECT person FROM api_keys WHERE person_id = p.id ORDER BY id LIMIT 1), subject);
CREATE INDEX people_by_spelling ON people USING gin (spellings);
CREATE INDEX people_by_same_as ON people (same_as) WHERE same_as IS NOT NULL;

ALTER TABLE api_keys
    -- True of a key that nobody holds, which carries the rights of a person who signed in through the issuer.
    ADD COLUMN sign_in      boolean NOT NULL DEFAULT false,
    -- The secret that the last rotation replaced, and when it stops working.
    ADD COLUMN old_digest   bytea UNIQUE,
    ADD COLUMN overlap_ends timestamptz;
CREATE INDEX api_keys_by_person ON api_keys (person_id);

-- When the memory's wait for review was announced, which is within seconds of its start.
ALTER TABLE quarantine ADD COLUMN announced_at timestamptz;
UPDATE quarantine SET announced_at = now() WHERE state = 'review';

-- Only the row knows whether a hit opened its incident, also when two hits come at once.
-- +goose StatementBegin
CREATE FUNCTION announce_incident() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO events (type, actor, key_id, bank, subject, detail)
    SELECT TG_ARGV[0], 'memoryguard', 0, name, 'inc_' || NEW.origin,
        jsonb_build_object('cause', NEW.cause, 'again', TG_OP = 'UPDATE' AND OLD.state <> 'open')
    FROM banks WHERE id = NEW.bank_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER opened AFTER INSERT ON incidents FOR EACH ROW EXECUTE FUNCTION announce_incident('incident.opened');
CREATE TRIGGER opened_again AFTER UPDATE ON incidents FOR EACH ROW
    WHEN (OLD.state <> 'open' AND NEW.state = 'open' AND NEW.hits > OLD.hits)
    EXECUTE FUNCTION announce_incident('incident.opened');
CREATE TRIGGER escalated AFTER UPDATE ON incidents FOR EACH ROW
    WHEN (OLD.state = 'open' AND OLD.cause = 'suspicious' AND NEW.cause <> 'suspicious')
    EXECUTE FUNCTION announce_incident('incident.escalated');
