-- +goose Up
CREATE TABLE sessions (
    id      bigint PRIMARY KEY,
    bank_id bigint NOT NULL,
    digest  bigint NOT NULL,
    UNIQUE (bank_id, digest)
);

-- A call's input and output are never stored.
CREATE TABLE calls (
    id         bigint PRIMARY KEY,
    bank_id    bigint  NOT NULL,
    session    bigint  NOT NULL,
    key_id     bigint  NOT NULL,
    -- The digest of the client's id for the call, by which its result finds it.
    reference  bigint,
    verdict    text    NOT NULL,
    -- The firewall found something, whether or not the bank enforces it.
    flagged    boolean NOT NULL,
    -- The shape that a clean result will count towards; 0 once it has.
    shape      bigint  NOT NULL,
    body       bytea   NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- It was flagged, used a tainted node or left a taint. Any other call expires.
    notable    boolean NOT NULL DEFAULT false
);
CREATE INDEX calls_by_bank ON calls (bank_id, id);
CREATE INDEX calls_flagged ON calls (bank_id, id) WHERE flagged;
CREATE INDEX calls_flagged_by_time ON calls (bank_id, created_at) WHERE flagged;
CREATE INDEX calls_by_session ON calls (session, id);
CREATE INDEX calls_by_reference ON calls (bank_id, reference) WHERE reference IS NOT NULL;

-- The lineage nodes of secrets and sensitive files. They outlast their taints.
CREATE TABLE call_values (
    id      bigint PRIMARY KEY,
    bank_id bigint NOT NULL
);

CREATE TABLE taints (
    bank_id    bigint  NOT NULL,
    probe      bigint  NOT NULL,
    digest     bigint  NOT NULL,
    public     boolean NOT NULL,
    detail     bytea,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (bank_id, probe, digest)
);
CREATE INDEX taints_by_expiry ON taints (expires_at);

CREATE TABLE call_shapes (
    bank_id    bigint NOT NULL,
    shape      bigint NOT NULL,
    clean_runs bigint NOT NULL,
    PRIMARY KEY (bank_id, shape)
);

-- The tool '' holds a server's instructions.
CREATE TABLE tool_pins (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bank_id    bigint NOT NULL,
    server     text   NOT NULL,
    tool       text   NOT NULL,
    approved   bytea,
    pending    bytea,
    changed_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (bank_id, server, tool)
);

CREATE TABLE firewall_settings (
    bank_id  bigint PRIMARY KEY,
    settings jsonb  NOT NULL
);

-- The held action of a mapped tool's call, which the same call redeems once it is approved.
CREATE TABLE held_calls (
    bank_id     bigint NOT NULL,
    digest      bigint NOT NULL,
    action      bigint NOT NULL,
    -- The call that redeemed it, which both a hook and a wrapper may check.
    redeemed_by text   NOT NULL DEFAULT '',
    PRIMARY KEY (bank_id, digest)
);
