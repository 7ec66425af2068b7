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
DECLARE
    -- A healed incident is stored as open. It is opened again by the first hit after its heal.
    again boolean := TG_OP = 'UPDATE' AND (OLD.state <> 'open' OR EXISTS (
        SELECT FROM quarantine q JOIN heals h ON h.id = q.heal_id
        WHERE q.node = OLD.origin AND q.state = 'vaulted' AND h.state = 'done'
            AND (h.history -> -1 ->> 'at')::timestamptz >= greatest(OLD.last_hit_at, OLD.reopened_at)));
    event text := CASE WHEN TG_OP = 'INSERT' OR again THEN 'incident.opened'
        WHEN OLD.cause = 'suspicious' AND NEW.cause <> 'suspicious' THEN 'incident.escalated' END;
BEGIN
    IF event IS NOT NULL THEN
        INSERT INTO events (type, actor, key_id, bank, subject, detail)
        SELECT event, 'memoryguard', 0, name, 'inc_' || NEW.origin, jsonb_build_object('cause', NEW.cause, 'again', again)
        FROM banks WHERE id = NEW.bank_id;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER first_hit AFTER INSERT ON incidents FOR EACH ROW EXECUTE FUNCTION announce_incident();
CREATE TRIGGER later_hit AFTER UPDATE ON incidents FOR EACH ROW WHEN (NEW.last_hit_at <> OLD.last_hit_at OR NEW.cause <> OLD.cause)
    EXECUTE FUNCTION announce_incident();
