-- +goose Up
CREATE TABLE installation (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id           uuid    NOT NULL DEFAULT gen_random_uuid(),
    wrapped_keys bytea   NOT NULL,
    -- Rises with every change to data that processes cache.
    revision     bigint  NOT NULL DEFAULT 1
);

CREATE TABLE api_keys (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest         bytea  NOT NULL UNIQUE,
    name           text   NOT NULL,
    person         text   NOT NULL,
    role           text   NOT NULL,
    banks          text[] NOT NULL,
    source_classes text[] NOT NULL,
    grants         text[] NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    expires_at     timestamptz,
    revoked_at     timestamptz
);

CREATE TABLE banks (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text    NOT NULL UNIQUE,
    mode         text    NOT NULL DEFAULT 'enforce',
    min_trust    float8  NOT NULL DEFAULT 0,
    mask_secrets boolean NOT NULL DEFAULT false,
    replay_url   text    NOT NULL DEFAULT '',
    -- Rises under the bank's exclusive lock, so a request can tell that what it read is stale.
    epoch        bigint  NOT NULL DEFAULT 0,
    -- Hindsight has said that the name is no alias of another bank.
    confirmed    boolean NOT NULL DEFAULT false,
    -- When an agent last read text by a route that records no answer. Older memories count as served.
    browsed_at   timestamptz,
    reconciled_at timestamptz NOT NULL DEFAULT now(),
    created_at   timestamptz NOT NULL DEFAULT now()
);

-- A lifted hold stays for a while: it still applies to reads that began before it was lifted.
CREATE TABLE bank_holds (
    bank_id   bigint NOT NULL,
    kind      text   NOT NULL,
    holder    text   NOT NULL,
    lifted_at timestamptz,
    PRIMARY KEY (bank_id, kind, holder)
);

-- A node's id is a number from this sequence times 16, plus its kind.
-- The lineage tables have no foreign keys: each would add a lookup per edge to every recall.
CREATE SEQUENCE node_numbers;

CREATE TABLE edges (
    src      bigint  NOT NULL,
    dst      bigint  NOT NULL,
    inferred boolean NOT NULL,
    PRIMARY KEY (src, dst)
);

-- Edges that FalkorDB does not have yet. A row is deleted once it is projected.
CREATE TABLE graph_outbox (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dst  bigint   NOT NULL,
    srcs bigint[] NOT NULL
);

CREATE TABLE sources (
    id      bigint PRIMARY KEY,
    bank_id bigint NOT NULL,
    key_id  bigint NOT NULL,
    class   text   NOT NULL,
    label   text,
    UNIQUE (bank_id, key_id, class, label)
);

CREATE TABLE documents (
    bank_id   bigint  NOT NULL,
    id        text    NOT NULL,
    version   bigint  NOT NULL DEFAULT 1,
    -- Hindsight's copy may differ from the ledger's and is to be rebuilt.
    dirty     boolean NOT NULL DEFAULT false,
    -- What Hindsight's list showed when its text was last compared with the ledger's.
    seen_hash text    NOT NULL DEFAULT '',
    rebuilt_at timestamptz,
    -- A call that changes it has had no reply, and may land yet. It may bring text if may_return.
    doubted_at timestamptz,
    may_return boolean NOT NULL DEFAULT false,
    PRIMARY KEY (bank_id, id)
);
CREATE INDEX documents_in_doubt ON documents (bank_id) WHERE doubted_at IS NOT NULL;
CREATE INDEX documents_dirty ON documents (bank_id) WHERE dirty;

CREATE TABLE memories (
    id              bigint PRIMARY KEY,
    bank_id         bigint   NOT NULL,
    -- Empty for text that steers the bank.
    document_id     text     NOT NULL,
    source          bigint   NOT NULL,
    parents         bigint[] NOT NULL,
    key_id          bigint   NOT NULL,
    class           text     NOT NULL,
    source_id       text     NOT NULL,
    session_id      text     NOT NULL,
    content_type    text     NOT NULL,
    trust           float8   NOT NULL,
    effective_trust float8   NOT NULL,
    sha256          text     NOT NULL,
    event_time      timestamptz NOT NULL,
    accepted_at     timestamptz NOT NULL,
    score           float8   NOT NULL,
    verdict         text     NOT NULL,
    body            bytea,
    findings        bytea,
    -- An agent deleted or replaced it.
    deleted_at      timestamptz,
    -- Since then Hindsight is known not to hold it.
    removed_at      timestamptz,
    purged_at       timestamptz
);
CREATE INDEX memories_by_document ON memories (bank_id, document_id, id);
CREATE INDEX memories_by_text ON memories (bank_id, sha256);

-- Keyed digests of the values, phrases and sentences in each memory.
CREATE TABLE marks (
    bank_id bigint   NOT NULL,
    digest  bigint   NOT NULL,
    trust   float8   NOT NULL,
    memory  bigint   NOT NULL,
    -- This memory brought the mark in: no record, ancestor or more trusted memory had it.
    origin  boolean  NOT NULL,
    PRIMARY KEY (bank_id, digest, trust, memory)
);
CREATE INDEX marks_origins ON marks (bank_id, digest, memory) WHERE origin;

-- Digests of the values that the system of record holds.
CREATE TABLE record_marks (
    digest bigint NOT NULL,
    holder text   NOT NULL,
    PRIMARY KEY (digest, holder)
);
CREATE INDEX record_marks_by_holder ON record_marks (holder);

CREATE TABLE answers (
    id         bigint PRIMARY KEY,
    bank_id    bigint   NOT NULL,
    key_id     bigint   NOT NULL,
    route      text     NOT NULL,
    served     bigint[] NOT NULL,
    -- The lowest effective trust of what was served; null if nothing was.
    trust      float8,
    request    bytea,
    text       bytea,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- One row for each heal that reached a node, so heals overlap and undo independently.
-- Heal 0 is the guard's own decision about a new write.
CREATE TABLE quarantine (
    node    bigint NOT NULL,
    heal_id bigint NOT NULL,
    state   text   NOT NULL CHECK (state IN ('hidden', 'review', 'vaulted', 'released')),
    PRIMARY KEY (node, heal_id)
);
CREATE INDEX quarantine_by_heal ON quarantine (heal_id, node);

CREATE TABLE tombstones (
    bank_id bigint NOT NULL,
    digest  bigint NOT NULL,
    heal_id bigint NOT NULL,
    PRIMARY KEY (bank_id, digest, heal_id)
);

CREATE VIEW memories_with_status AS
SELECT m.*, CASE WHEN m.purged_at IS NOT NULL THEN 'purged' ELSE coalesce(
    (SELECT max(CASE q.state WHEN 'vaulted' THEN 'vaulted' ELSE 'hidden' END)
       FROM quarantine q WHERE q.node = m.id AND q.state <> 'released'),
    CASE WHEN m.deleted_at IS NOT NULL THEN 'deleted' ELSE 'live' END) END AS status
FROM memories m;

-- Changes sent to Hindsight whose outcome the ledger does not have yet.
CREATE TABLE writes (
    id         uuid PRIMARY KEY,
    bank_id    bigint   NOT NULL,
    documents  text[]   NOT NULL,
    added      bigint[] NOT NULL,
    superseded bigint[] NOT NULL,
    -- Hindsight's operations, once it has accepted an asynchronous write.
    operations text[]   NOT NULL DEFAULT '{}',
    -- Another write to one of the documents was under way, so their order in Hindsight is unknown.
    overlapped boolean  NOT NULL DEFAULT false,
    check_at   timestamptz NOT NULL
);
CREATE INDEX writes_by_bank ON writes (bank_id);

-- Asynchronous retains, so that a repeat stores nothing and a poll has an answer
-- even when the guard kept the write from Hindsight.
CREATE TABLE operations (
    id         text PRIMARY KEY,
    bank_id    bigint   NOT NULL,
    -- One for each item, in order.
    memories   bigint[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Memories that were in Hindsight before the guard could judge them: uploads whose
-- text is still to be read back, and text that was read and is still to be healed.
CREATE TABLE unvetted (
    memory      bigint PRIMARY KEY,
    bank_id     bigint  NOT NULL,
    document_id text    NOT NULL,
    unread      boolean NOT NULL
);

CREATE TABLE incidents (
    origin      bigint PRIMARY KEY,
    bank_id     bigint NOT NULL,
    cause       text   NOT NULL,
    state       text   NOT NULL DEFAULT 'open',
    hits        bigint NOT NULL DEFAULT 1,
    opened_at   timestamptz NOT NULL DEFAULT now(),
    last_hit_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE events (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now(),
    type    text   NOT NULL,
    actor   text   NOT NULL,
    key_id  bigint NOT NULL,
    bank    text   NOT NULL,
    subject text   NOT NULL,
    detail  jsonb  NOT NULL
);

CREATE TABLE leases (
    name       text PRIMARY KEY,
    holder     uuid NOT NULL,
    expires_at timestamptz NOT NULL
);

-- Aborts a pipelined batch whose facts have changed since they were read.
-- +goose StatementBegin
CREATE FUNCTION require_fresh(fresh boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF fresh IS NOT TRUE THEN
        RAISE EXCEPTION 'the facts changed' USING ERRCODE = 'serialization_failure';
    END IF;
END $$;
-- +goose StatementEnd
