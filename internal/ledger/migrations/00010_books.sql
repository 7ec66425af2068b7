-- +goose Up
-- Why an action was cancelled, encrypted.
ALTER TABLE actions ADD COLUMN cancel_reason bytea;
CREATE INDEX actions_by_record ON actions USING gin ((grounds -> 'records') jsonb_path_ops);

-- An import whose changes can be approved together.
CREATE TABLE record_imports (
    id           text PRIMARY KEY,
    position     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    set_name     text NOT NULL,
    file         text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamptz NOT NULL
);
CREATE INDEX record_changes_by_import ON record_changes ((request ->> 'import_id'));
CREATE INDEX record_changes_by_record ON record_changes (set_name, (request ->> 'record_id'));
CREATE INDEX record_changes_rejected ON record_changes (set_name) WHERE state = 'rejected';

-- What the console carries to a later request, encrypted: a notice, a form's outcome, or a form that was not saved.
CREATE TABLE console_memos (
    digest     bytea PRIMARY KEY,
    body       bytea,
    expires_at timestamptz NOT NULL
);
CREATE INDEX console_memos_by_expiry ON console_memos (expires_at);
