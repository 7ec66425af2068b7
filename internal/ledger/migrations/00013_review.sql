-- +goose Up
ALTER TABLE quarantine
    ADD COLUMN reviewer bigint,
    -- The heal found the lie in it, and an analyst has released it all the same.
    ADD COLUMN returned boolean NOT NULL DEFAULT false;
CREATE INDEX quarantine_returned ON quarantine (heal_id) WHERE returned;

UPDATE quarantine q SET reviewer = (SELECT min(person_id) FROM api_keys WHERE person = q.reviewed_by)
WHERE reviewed_by IS NOT NULL;

UPDATE quarantine q SET returned = true
WHERE heal_id <> 0 AND state = 'released' AND reason = 'analyst' AND 'mem_' || node / 16 IN (
    SELECT subject FROM events WHERE type = 'memory.released' AND detail ->> 'was' = 'vaulted'
    EXCEPT SELECT subject FROM events WHERE type = 'memory.vaulted');

-- Only a review says that findings are harmless. An undo does not.
DELETE FROM released_findings r
WHERE EXISTS (SELECT FROM quarantine WHERE node = r.memory AND reason = 'undone')
    AND NOT EXISTS (SELECT FROM quarantine WHERE node = r.memory AND reason = 'analyst' AND state = 'released');

-- "Healed" is worked out when it is read, from the heals that ended after the last hit and the last reopening.
ALTER TABLE incidents ADD COLUMN reopened_at timestamptz;
UPDATE incidents SET reopened_at = now() WHERE state = 'open';
UPDATE incidents SET state = 'open' WHERE state = 'healed';

-- The same sender has a source under each key, and may be labelled with or without a display name.
CREATE FUNCTION sender_of(label text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN lower(btrim(coalesce(substring(label FROM '<([^<>]+@[^<>]+)>\s*$'), label)));
CREATE INDEX sources_by_sender ON sources (bank_id, sender_of(label)) WHERE label IS NOT NULL;

-- Senders whose writes wait for review. Ending a watch deletes its row, and so the address.
CREATE TABLE watches (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The keyed digest of the sender.
    digest    bigint NOT NULL,
    -- The patterns as they were given, and as LIKE takes them.
    banks     text[] NOT NULL,
    likes     text[] NOT NULL,
    -- The sender and the reason, encrypted.
    body      bytea  NOT NULL,
    placed_by text   NOT NULL,
    placed_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (digest, banks)
);
