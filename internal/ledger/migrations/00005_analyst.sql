-- +goose Up
-- Every write to FalkorDB leaves a stamp there, drawn here beforehand. The graph
-- matches the ledger only while its stamp is from applied to offered.
CREATE TABLE graph_position (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    applied  bigint NOT NULL DEFAULT 0,
    offered  bigint NOT NULL DEFAULT 0
);
INSERT INTO graph_position DEFAULT VALUES;
