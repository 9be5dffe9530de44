-- The cards that are a hole's documents: its root, and those added later.
CREATE TABLE documents (
    node_key   INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    hole_id    TEXT NOT NULL,
    -- The address, or the file's name.
    name       TEXT,
    -- What the library calls this source, whether it holds it or not.
    source_key TEXT,
    -- The SHA-256 of the file as it was last read.
    digest     TEXT,
    in_library INTEGER NOT NULL DEFAULT 0,
    -- The rest is for a local file that can be followed.
    path       TEXT,
    following  INTEGER NOT NULL DEFAULT 0,
    stamp      TEXT NOT NULL DEFAULT '',
    problem    TEXT
) STRICT;
CREATE INDEX documents_by_hole ON documents (hole_id);
CREATE INDEX documents_by_source ON documents (source_key);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX followed_documents ON documents (path) WHERE following;

-- Trimming all but slashes from the end of a path leaves its folder. A stored file is named after its SHA-256.
INSERT INTO documents (node_key, hole_id, name, source_key, digest, path, following, stamp, problem)
SELECT n.key, h.id, substr(f.path, length(rtrim(f.path, replace(f.path, '/', ''))) + 1), f.path,
       substr(a.file, 1, 64), f.path, ifnull(f.following, 0), ifnull(f.stamp, ''), f.problem
FROM holes h JOIN nodes n ON n.hole_id = h.id AND n.id = h.root_id
LEFT JOIN source_files f ON f.hole_id = h.id
LEFT JOIN assets a ON a.hole_id = h.id AND a.name = n.pdf ->> 'asset';

DROP TABLE source_files;

ALTER TABLE asks ADD COLUMN kind TEXT NOT NULL DEFAULT 'question';
UPDATE asks SET kind = 'transcription' WHERE (SELECT kind FROM nodes WHERE key = node_key) = 'document';
