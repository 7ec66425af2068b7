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
