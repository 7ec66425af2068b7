-- +goose Up
-- Only a person's own turn or the record says it. Null in a row that is older than this column: its memory's class tells.
ALTER TABLE marks ADD COLUMN own boolean;

ALTER TABLE tombstones
    -- A claim's kind, or 'lead', which is weak. Empty in a row from a version that made one of every mark of the poison.
    ADD COLUMN kind   text NOT NULL DEFAULT '',
    ADD COLUMN reason text NOT NULL DEFAULT '',
    -- Encrypted; null once the origin is purged, and in a heal that is part of another.
    ADD COLUMN words  bytea;
CREATE INDEX tombstones_with_words ON tombstones (origin) WHERE words IS NOT NULL;
CREATE INDEX tombstones_of_values ON tombstones (heal_id, origin) WHERE kind = 'value';

-- What the record has accepted since the heal may rightly be anywhere, and so may the sentences that announced it.
CREATE VIEW tombstones_in_force AS
SELECT * FROM tombstones t
WHERE (t.kind = 'lead' OR NOT EXISTS (SELECT FROM record_marks WHERE digest = t.digest OFFSET 0))
    AND (t.kind = 'value' OR NOT EXISTS (
        SELECT FROM tombstones v WHERE v.heal_id = t.heal_id AND v.origin = t.origin AND v.kind = 'value'
            AND EXISTS (SELECT FROM record_marks WHERE digest = v.digest OFFSET 0) OFFSET 0));

-- The digest of the first claim. Whatever else carries it, in any bank, is the same trouble.
ALTER TABLE incidents ADD COLUMN claim bigint;
CREATE INDEX incidents_by_claim ON incidents (claim, bank_id) WHERE claim IS NOT NULL;

ALTER TABLE heals
    -- Patterns of the other banks that it covers. Each gets a heal of its own, with this one as its parent.
    ADD COLUMN banks     text[] NOT NULL DEFAULT '{}',
    ADD COLUMN parent_id bigint,
    -- A digest of the claims and banks that an analyst gave, by which a repeat of the request is known.
    ADD COLUMN terms     bigint NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX heals_by_parent ON heals (parent_id, bank_id) WHERE parent_id IS NOT NULL;
CREATE INDEX heals_covering ON heals (id) WHERE banks <> '{}';

-- In a pattern only * is special.
CREATE FUNCTION bank_matches(name text, patterns text[]) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN EXISTS (SELECT FROM unnest(patterns) p WHERE name LIKE replace(regexp_replace(p, '([\\%_])', '\\\1', 'g'), '*', '%'));

-- Gives a bank its part of a heal: the tombstones, and nothing to do yet.
-- +goose StatementBegin
CREATE FUNCTION cover_bank(parent bigint, bank bigint) RETURNS bigint LANGUAGE sql AS $$
    WITH part AS (
        INSERT INTO heals (id, bank_id, parent_id, root, automatic, started_by, state, history)
        SELECT nextval('heal_numbers'), bank, id, root, automatic, started_by, 'done',
            jsonb_build_array(jsonb_build_object('state', 'done', 'at', clock_timestamp()))
        FROM heals WHERE id = parent AND state <> 'undone'
        ON CONFLICT (parent_id, bank_id) WHERE parent_id IS NOT NULL DO NOTHING RETURNING id),
    copied AS (
        INSERT INTO tombstones (bank_id, heal_id, digest, origin, weak, kind, reason)
        SELECT bank, part.id, t.digest, 0, t.weak, t.kind, t.reason FROM part, tombstones t WHERE t.heal_id = parent)
    SELECT coalesce(max(id), 0) FROM part
$$;
-- +goose StatementEnd

-- A heal that covers other banks starts and is undone under the exclusive form of this lock, so it misses no new bank.
-- +goose StatementBegin
CREATE FUNCTION cover_new_bank() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(9, 0);
    PERFORM cover_bank(id, NEW.id) FROM heals WHERE banks <> '{}' AND bank_matches(NEW.name, banks);
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER cover_new_bank AFTER INSERT ON banks FOR EACH ROW EXECUTE FUNCTION cover_new_bank();
