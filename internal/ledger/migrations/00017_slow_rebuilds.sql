-- +goose Up
ALTER TABLE documents
    -- Hindsight takes longer over it than a call may last, so it is rebuilt asynchronously.
    ADD COLUMN slow boolean NOT NULL DEFAULT false,
    -- The asynchronous rebuild that Hindsight has been sent, until its end is noted.
    ADD COLUMN rebuilding jsonb,
    ADD COLUMN rebuilt_version bigint NOT NULL DEFAULT 0;
