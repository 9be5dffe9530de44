ALTER TABLE nodes ADD COLUMN colour TEXT;
ALTER TABLE nodes ADD COLUMN text_scale REAL;
-- A file of a folder that nobody has opened. It is searched, cited and read by agents, but is in no list of cards.
ALTER TABLE nodes ADD COLUMN shelved INTEGER NOT NULL DEFAULT 0;
CREATE INDEX shelved_nodes ON nodes (hole_id, trashed_with) WHERE shelved;

-- Its text lists the files under `source_key`, each of which is a document that hangs from it.
ALTER TABLE documents ADD COLUMN is_folder INTEGER NOT NULL DEFAULT 0;
CREATE INDEX folders ON documents (hole_id) WHERE is_folder;
-- Its text is one fence, so line 1 of its file is line 2 of the markdown.
ALTER TABLE documents ADD COLUMN is_code INTEGER NOT NULL DEFAULT 0;
-- A paper's authors and year.
ALTER TABLE documents ADD COLUMN paper TEXT;

UPDATE documents SET is_code = 1 WHERE name NOT LIKE '%.md'
    AND EXISTS (SELECT 1 FROM versions v WHERE v.node_key = documents.node_key AND substr(markdown, 1, 3) = '```');
