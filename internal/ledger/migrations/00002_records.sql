-- +goose Up
CREATE TABLE sealed_sets (
    name      text PRIMARY KEY,
    sealed_by text NOT NULL,
    sealed_at timestamptz NOT NULL DEFAULT now()
);

-- A deleted record keeps its row, so that making it again is a change.
CREATE TABLE records (
    set_name     text   NOT NULL,
    id           text   NOT NULL,
    position     bigint GENERATED ALWAYS AS IDENTITY,
    state        jsonb  NOT NULL,
    confirmed_at timestamptz NOT NULL,
    -- When an approved change has cooled off.
    due_at       timestamptz,
    PRIMARY KEY (set_name, id)
);
CREATE INDEX records_in_order ON records (set_name, position);
CREATE INDEX records_due ON records (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE record_versions (
    set_name text    NOT NULL,
    id       text    NOT NULL,
    version  integer NOT NULL,
    at       timestamptz NOT NULL,
    person   text    NOT NULL,
    effect   text    NOT NULL,
    state    jsonb   NOT NULL,
    PRIMARY KEY (set_name, id, version)
);

-- Every key under which a record was ever found. Rows are never removed, so
-- past decisions can be replayed, and deleting a vendor's invoices does not
-- switch its invoice check off.
CREATE TABLE record_keys (
    key      text COLLATE "C" NOT NULL,
    id       text NOT NULL,
    set_name text NOT NULL,
    since    timestamptz NOT NULL,
    PRIMARY KEY (key, id)
);

CREATE TABLE record_changes (
    id           text PRIMARY KEY,
    position     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    set_name     text  NOT NULL,
    state        text  NOT NULL DEFAULT 'pending',
    -- What the approver is shown, frozen when the change was requested.
    request      jsonb NOT NULL,
    decided_by   text  NOT NULL DEFAULT '',
    decided_at   timestamptz,
    note         text  NOT NULL DEFAULT '',
    called       text  NOT NULL DEFAULT '',
    effective_at timestamptz
);

CREATE TABLE policies (
    version text PRIMARY KEY,
    source  text NOT NULL
);

CREATE TABLE actions (
    id          bigint PRIMARY KEY,
    bank_id     bigint NOT NULL,
    key_id      bigint NOT NULL,
    requester   text   NOT NULL,
    kind        text   NOT NULL,
    verdict     text   NOT NULL,
    state       text   NOT NULL,
    codes       text[] NOT NULL,
    answer_id   bigint NOT NULL,
    -- The origin of the incident that it hit, or 0.
    incident    bigint NOT NULL,
    policy      text   NOT NULL,
    -- Record versions, reservations and memory ids: what the verdict rested on.
    grounds     jsonb  NOT NULL,
    -- The fields and reasons, encrypted; null once purged.
    body        bytea,
    retry_key   bytea,
    created_at  timestamptz NOT NULL,
    decided_by  text   NOT NULL DEFAULT '',
    decided_at  timestamptz,
    note        bytea,
    expires_at  timestamptz,
    closed_by   text   NOT NULL DEFAULT '',
    closed_at   timestamptz
);
CREATE INDEX actions_by_bank ON actions (bank_id, id);
CREATE INDEX actions_held ON actions (id) WHERE state = 'held';
CREATE INDEX actions_by_incident ON actions (incident, id) WHERE incident <> 0;
CREATE UNIQUE INDEX actions_by_retry_key ON actions (bank_id, retry_key) WHERE retry_key IS NOT NULL;

-- A decision takes the place after the last that it saw in a scope. Of two
-- that saw the same, the primary key lets one commit, and the other decides again.
CREATE TABLE reservations (
    scope    text COLLATE "C" NOT NULL,
    place    integer NOT NULL,
    action   bigint  NOT NULL,
    number   text    NOT NULL,
    amount   numeric NOT NULL,
    paid     numeric NOT NULL,
    released boolean NOT NULL DEFAULT false,
    PRIMARY KEY (scope, place)
);
CREATE INDEX reservations_by_action ON reservations (action);
