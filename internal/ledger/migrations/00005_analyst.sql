-- +goose Up
-- Every write to FalkorDB leaves a stamp there, drawn here beforehand. The graph
-- matches the ledger only while its stamp is from applied to offered.
CREATE TABLE graph_position (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    applied  bigint NOT NULL DEFAULT 0,
    offered  bigint NOT NULL DEFAULT 0
);
INSERT INTO graph_position DEFAULT VALUES;

-- An event gets its place in the audit chain, and its MAC, after it has committed.
ALTER TABLE events ADD COLUMN seq bigint, ADD COLUMN mac bytea;
CREATE INDEX events_unsealed ON events (id) WHERE seq IS NULL;
CREATE UNIQUE INDEX events_in_chain ON events (seq) WHERE seq IS NOT NULL;
CREATE INDEX events_by_subject ON events (subject, seq) WHERE seq IS NOT NULL;

CREATE TABLE audit_head (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    seq      bigint NOT NULL DEFAULT 0,
    -- What the next entry chains to. Without the key it cannot be had from the entries.
    link     bytea  NOT NULL DEFAULT ''
);
INSERT INTO audit_head DEFAULT VALUES;

CREATE TABLE webhooks (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The URL and the secret, encrypted.
    target     bytea  NOT NULL,
    types      text[] NOT NULL,
    created_by text   NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- The last entry of the chain that was delivered or passed over.
    position   bigint  NOT NULL,
    failures   integer NOT NULL DEFAULT 0,
    last_error text    NOT NULL DEFAULT '',
    -- Null once the receiver has answered 410.
    retry_at   timestamptz DEFAULT now()
);

ALTER TABLE incidents ADD COLUMN assignee text NOT NULL DEFAULT '';
CREATE INDEX incidents_open ON incidents (bank_id) WHERE state = 'open';

CREATE TABLE incident_notes (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    origin  bigint NOT NULL,
    bank_id bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT now(),
    type    text   NOT NULL,
    person  text   NOT NULL,
    note    bytea
);
CREATE INDEX incident_notes_by_origin ON incident_notes (origin);

CREATE TABLE legal_holds (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bank_id   bigint NOT NULL,
    -- A memory or a source, or 0 for the whole bank.
    node      bigint NOT NULL,
    reason    bytea,
    placed_by text   NOT NULL,
    placed_at timestamptz NOT NULL DEFAULT now(),
    lifted_by text   NOT NULL DEFAULT '',
    lifted_at timestamptz
);
CREATE INDEX legal_holds_active ON legal_holds (bank_id, node) WHERE lifted_at IS NULL;

CREATE TABLE purges (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bank_id      bigint   NOT NULL,
    memories     bigint[] NOT NULL,
    state        text     NOT NULL DEFAULT 'pending',
    reason       bytea,
    key_id       bigint   NOT NULL,
    requested_by text     NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz NOT NULL,
    decided_by   text     NOT NULL DEFAULT '',
    decided_at   timestamptz,
    note         bytea,
    outcome      jsonb
);

CREATE INDEX memories_by_bank ON memories (bank_id, id);
CREATE INDEX memories_expiring ON memories (id) WHERE deleted_at IS NOT NULL AND body IS NOT NULL;
CREATE INDEX actions_by_time ON actions USING brin (created_at);
