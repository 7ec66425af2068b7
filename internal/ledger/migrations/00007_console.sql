-- +goose Up
-- A session holds no rights of its own: each request is judged by its key as that is now.
CREATE TABLE console_sessions (
    digest     bytea  PRIMARY KEY,
    key_id     bigint NOT NULL REFERENCES api_keys,
    created_at timestamptz NOT NULL DEFAULT now(),
    seen_at    timestamptz NOT NULL DEFAULT now()
);
