-- +goose Up
ALTER TABLE purges
    -- The copies of the text, by id: those shown to the approver, and once it is done what became of them.
    -- Null for a request that is older than this column and has not been shown since.
    ADD COLUMN copies jsonb,
    -- Keyed digests of what it erased, by which a later purge finds the copies that this one had to leave.
    ADD COLUMN traces bigint[] NOT NULL DEFAULT '{}';

ALTER TABLE replays ADD COLUMN id bigint GENERATED ALWAYS AS IDENTITY UNIQUE;
