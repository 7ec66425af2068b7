-- +goose Up
CREATE SEQUENCE heal_numbers;

CREATE TABLE heals (
    id            bigint PRIMARY KEY,
    bank_id       bigint  NOT NULL,
    root          bigint  NOT NULL,
    since         timestamptz,
    -- Encrypted, since an analyst may quote the poison; null once purged.
    reason        bytea,
    automatic     boolean NOT NULL,
    started_by    text    NOT NULL,
    state         text    NOT NULL,
    -- Each state that it has been in, and from when.
    history       jsonb   NOT NULL,
    waits_for     text    NOT NULL DEFAULT '',
    approved_by   text    NOT NULL DEFAULT '',
    undone_by     text    NOT NULL DEFAULT '',
    cost          jsonb,
    checks        jsonb   NOT NULL DEFAULT '[]',
    -- How often verification has found something left.
    rounds        int     NOT NULL DEFAULT 0,
    error         text    NOT NULL DEFAULT '',
    failing_since timestamptz,
    due_at        timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX heals_by_bank ON heals (bank_id, id);
CREATE INDEX heals_by_root ON heals (root);
CREATE INDEX heals_under_way ON heals (bank_id) WHERE state NOT IN ('done', 'failed', 'undone');

-- A bank has one rebuild at a time, shared by the heals in the state 'rebuilding'.
CREATE TABLE rebuilds (
    bank_id     bigint PRIMARY KEY,
    -- Encrypted definitions of the models that it has deleted; null when none runs.
    progress    bytea,
    due_at      timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX rebuilds_under_way ON rebuilds (bank_id) WHERE progress IS NOT NULL;

CREATE TABLE replays (
    heal_id bigint   NOT NULL,
    answer  bigint   NOT NULL,
    -- The action that the answer led to, or 0.
    action  bigint   NOT NULL,
    method  text     NOT NULL,
    note    text     NOT NULL,
    served  bigint[] NOT NULL,
    -- The new answer and draft, encrypted; null once purged.
    outcome bytea,
    PRIMARY KEY (heal_id, answer)
);

ALTER TABLE quarantine
    -- False for a write that was born hidden, after containment.
    ADD COLUMN reached      boolean NOT NULL DEFAULT false,
    ADD COLUMN reason       text,
    ADD COLUMN supported_by bigint[],
    ADD COLUMN reviewed_by  text,
    ADD COLUMN reviewed_at  timestamptz;
CREATE INDEX quarantine_unsorted ON quarantine (node) WHERE state = 'hidden' AND NOT reached AND heal_id > 0;
CREATE INDEX quarantine_for_review ON quarantine (node) WHERE state = 'review';

ALTER TABLE tombstones
    -- The first root that carried the marker.
    ADD COLUMN origin bigint  NOT NULL DEFAULT 0,
    ADD COLUMN weak   boolean NOT NULL DEFAULT false;
CREATE INDEX tombstones_by_heal ON tombstones (heal_id);
