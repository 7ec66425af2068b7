-- +goose Up
-- Whether a heal sorted by meaning or by words alone; null until it has sorted.
ALTER TABLE heals ADD COLUMN sorted_by text;
UPDATE heals SET sorted_by = 'words' WHERE history @> '[{"state": "evicting"}]';

CREATE INDEX answers_by_bank ON answers (bank_id, id);
