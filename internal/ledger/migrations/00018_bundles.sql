-- +goose Up
-- A node that stands for the older parts of a long document, so that an answer needs one edge for them all.
CREATE TABLE bundles (
    id          bigint PRIMARY KEY,
    bank_id     bigint   NOT NULL,
    document_id text     NOT NULL,
    -- The bundle before it, if there is one, and the parts that it adds.
    members     bigint[] NOT NULL,
    -- Of all the parts that it stands for: the newest, a hash of their ids, and the lowest effective trust.
    last        bigint   NOT NULL,
    hash        bytea    NOT NULL,
    trust       float8   NOT NULL
);
CREATE INDEX bundles_by_document ON bundles (bank_id, document_id, id);

-- The nodes, with each bundle's parts in its place.
-- +goose StatementBegin
CREATE FUNCTION unbundled(nodes bigint[]) RETURNS SETOF bigint LANGUAGE sql STABLE ROWS 20 AS $$
    WITH RECURSIVE found (node) AS (
        SELECT unnest(nodes)
        UNION
        SELECT unnest((SELECT members FROM bundles WHERE id = node)) FROM found WHERE node % 16 = 8)
    SELECT node FROM found WHERE node % 16 <> 8
$$;
-- +goose StatementEnd
