-- +goose Up
-- Hits that came while another held their incident's row, and had nothing to change in it but the count.
CREATE TABLE side_hits (origin bigint NOT NULL);
CREATE INDEX side_hits_by_origin ON side_hits (origin);
