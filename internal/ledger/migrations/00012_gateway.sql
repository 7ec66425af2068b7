-- +goose Up
-- Each message of the prompts that went through the gateway, once. A request's tools and settings are kept here too.
CREATE TABLE gateway_messages (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest   bigint   NOT NULL,
    bank_id  bigint   NOT NULL,
    -- The first answer that it was part of.
    answer   bigint   NOT NULL,
    -- Which spans of it are which memories. It holds no text.
    notes    jsonb    NOT NULL,
    nodes    bigint[] NOT NULL,
    -- The model said it, so it may paraphrase whatever came before.
    spoken   boolean  NOT NULL,
    -- Encrypted, with secrets masked and without the tool results, which are memories; null once purged.
    body     bytea,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (digest, bank_id)
);

-- A request, as the messages that it added to an earlier one. Arrays hold the digests of messages.
CREATE TABLE gateway_turns (
    answer    bigint PRIMARY KEY,
    bank_id   bigint   NOT NULL,
    protocol  text     NOT NULL,
    -- The digest of its key and of all its messages after the system text.
    chain     bigint   NOT NULL,
    base      bigint   NOT NULL,
    leads     bigint[] NOT NULL,
    added     bigint[] NOT NULL,
    frame     bigint[] NOT NULL,
    -- The digest of the provider's id for the response, and what the provider holds of it.
    reference bigint,
    reply     bigint[] NOT NULL DEFAULT '{}',
    -- What tells the provider of the calls that were stopped.
    stopped   bigint[] NOT NULL DEFAULT '{}'
);
CREATE INDEX gateway_turns_by_chain ON gateway_turns (chain, answer);
CREATE INDEX gateway_turns_by_reference ON gateway_turns (reference) WHERE reference IS NOT NULL;

-- Keyed digests of sentences that were recalled, that a model said, or that a system prompt had first.
CREATE TABLE gateway_passages (
    probe   bigint   NOT NULL,
    bank_id bigint   NOT NULL,
    digest  bigint   NOT NULL,
    kind    text     NOT NULL CHECK (kind IN ('recalled', 'said', 'system')),
    words   integer  NOT NULL,
    nodes   bigint[] NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (probe, bank_id, digest, kind)
);

CREATE TABLE gateway_tools (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bank_id   bigint NOT NULL,
    name      text   NOT NULL,
    arguments text[] NOT NULL,
    UNIQUE (bank_id, name)
);

-- A call that the gateway keeps from an agent until a person approves it. The id is that of the call.
CREATE TABLE call_approvals (
    id         bigint PRIMARY KEY,
    bank_id    bigint NOT NULL,
    key_id     bigint NOT NULL,
    -- Of the key, the tool and its input.
    digest     bigint NOT NULL,
    state      text   NOT NULL CHECK (state IN ('held', 'approved', 'rejected', 'used', 'expired')),
    -- The arguments and the text that supplied them, encrypted; null once purged or past retention.
    body       bytea,
    decided_by text   NOT NULL DEFAULT '',
    expires_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX call_approvals_open ON call_approvals (bank_id, digest) WHERE state IN ('held', 'approved');

-- What becomes of a memory that the scanner doubts: serve, warn or withhold.
ALTER TABLE banks ADD suspicious text NOT NULL DEFAULT 'serve';

-- Changes of settings that were made for a pattern of names. A new bank takes those that match it, in order.
CREATE TABLE bank_patterns (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pattern    text  NOT NULL,
    -- The pattern as LIKE takes it.
    matcher    text  NOT NULL,
    change     jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- An analyst has refused the pending definition.
ALTER TABLE tool_pins ADD rejected boolean NOT NULL DEFAULT false;
