-- +goose Up
-- Names are keyed with the one table of look-alike letters (internal/text/lookalike),
-- which maps more Cyrillic and Greek letters than the keys stored before it.
INSERT INTO record_keys (key, id, set_name, since)
SELECT head || replace(translate(tail, 'ӏԛԝвнτυχβηζμɑɡᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ', 'lqwbhtuxbhzmagabcdefghljklmnoprstuvwyz'), 'vv', 'w'),
       id, set_name, since
FROM record_keys,
     substring(key FROM '^[^\u001f]*\u001f(?:name|owner\u001f[^\u001f]*)\u001f') AS head,
     substr(key, length(head) + 1) AS tail
WHERE head IS NOT NULL
ON CONFLICT DO NOTHING;

-- Writers of records take one lock, so these rise in the order of commits. A process that keeps an index reads on from where it stopped.
ALTER TABLE record_versions ADD COLUMN position bigint GENERATED ALWAYS AS IDENTITY;
CREATE INDEX record_versions_in_order ON record_versions (set_name, position);
ALTER TABLE record_keys ADD COLUMN position bigint GENERATED ALWAYS AS IDENTITY;
CREATE INDEX record_keys_in_order ON record_keys (position);
