-- +goose Up
-- The part of revision that is due to attack_library, so that learning does not reload the record.
ALTER TABLE installation ADD COLUMN library_revision bigint NOT NULL DEFAULT 0;

-- Memories that are confirmed attacks. Their text stays in memories, so a purge erases it.
CREATE TABLE attack_library (
    bank_id bigint NOT NULL,
    memory  bigint NOT NULL,
    PRIMARY KEY (bank_id, memory)
);

-- Keyed digests of the findings that an analyst released.
CREATE TABLE released_findings (
    bank_id bigint NOT NULL,
    digest  bigint NOT NULL,
    memory  bigint NOT NULL,
    PRIMARY KEY (bank_id, digest, memory)
);
