-- Times are milliseconds since the Unix epoch.

CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    request TEXT NOT NULL,
    phase TEXT NOT NULL CHECK (phase IN ('queued', 'working', 'embedding', 'completed', 'failed')),
    -- Grows with each claim, which shuts out a worker whose lease ran out.
    attempt INTEGER NOT NULL DEFAULT 0,
    leased_until INTEGER NOT NULL DEFAULT 0,
    -- How many workers died holding the job.
    abandoned INTEGER NOT NULL DEFAULT 0,
    report TEXT NOT NULL DEFAULT '{}',
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX jobs_by_phase ON jobs (phase);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    -- What makes two ingests the same source: an absolute path, a URL, or `upload:` and a key.
    origin TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    title TEXT,
    category TEXT NOT NULL,
    metadata TEXT NOT NULL,
    -- The job that waits for these chunks to be embedded.
    job_id TEXT,
    -- For a file found in a folder: that folder, and the file's size and time when it was read.
    folder TEXT,
    fingerprint TEXT,
    chunk_count INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX documents_by_job ON documents (job_id);
CREATE INDEX documents_by_source ON documents (source);

CREATE TABLE bodies (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE watched_folders (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- An id is never used twice, so a vector that arrives late cannot land on another text.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    page INTEGER,
    seconds INTEGER,
    heading TEXT,
    terms TEXT NOT NULL,
    content TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_by_document ON chunks (document);

-- Terms arrive folded and stemmed, so the tokenizer only splits at spaces.
CREATE VIRTUAL TABLE keywords USING fts5 (
    terms, content = 'chunks', content_rowid = 'id', tokenize = "ascii tokenchars '+'"
);

-- FTS5 can only count a term's chunks by visiting them all.
CREATE TABLE terms (term TEXT PRIMARY KEY, chunks INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE corpus (
    chunks INTEGER NOT NULL,
    terms INTEGER NOT NULL,
    -- What made every stored vector.
    model TEXT,
    dimensions INTEGER
) STRICT;
INSERT INTO corpus (chunks, terms) VALUES (0, 0);

CREATE TABLE unembedded (
    chunk INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE,
    document INTEGER NOT NULL
) STRICT;
CREATE INDEX unembedded_by_document ON unembedded (document);

-- One signed byte a dimension.
CREATE TABLE vectors (
    chunk INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE,
    vector BLOB NOT NULL
) STRICT;

-- One bit a dimension. A table of its own, so that loading them all reads few pages.
CREATE TABLE signs (
    chunk INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE,
    bits BLOB NOT NULL
) STRICT;
