-- Times are ISO 8601 UTC with milliseconds, so they sort as text.

CREATE TABLE holes (
    id           TEXT PRIMARY KEY,
    title        TEXT NOT NULL,
    folded_title TEXT NOT NULL,
    root_id      TEXT NOT NULL,
    seq          INTEGER NOT NULL DEFAULT 0,
    created_at   TEXT NOT NULL,
    updated_at   TEXT NOT NULL,
    deleted_at   TEXT
) STRICT;
CREATE INDEX holes_by_recency ON holes (updated_at, id);

CREATE TABLE views (
    hole_id TEXT PRIMARY KEY REFERENCES holes,
    view    TEXT NOT NULL
) STRICT;

-- Bodies are in `versions` and `chunks`, so that moving a card rewrites one small row.
CREATE TABLE nodes (
    key           INTEGER PRIMARY KEY,
    hole_id       TEXT NOT NULL REFERENCES holes,
    id            TEXT NOT NULL,
    parent_key    INTEGER REFERENCES nodes,
    kind          TEXT NOT NULL,
    title         TEXT NOT NULL,
    -- The person chose the title, so an answer does not replace it.
    renamed       INTEGER NOT NULL DEFAULT 0,
    origin        TEXT,
    author        TEXT,
    version       INTEGER NOT NULL DEFAULT 1,
    version_count INTEGER NOT NULL DEFAULT 1,
    revision      INTEGER NOT NULL DEFAULT 0,
    length        INTEGER NOT NULL DEFAULT 0,
    base_url      TEXT,
    rect          TEXT,
    collapsed     INTEGER NOT NULL DEFAULT 0,
    unread        INTEGER NOT NULL DEFAULT 0,
    docked        INTEGER NOT NULL DEFAULT 0,
    checks        TEXT,
    pdf           TEXT,
    notices       TEXT,
    created_at    TEXT NOT NULL,
    -- The card whose deletion took this one to the trash.
    trashed_with  INTEGER,
    UNIQUE (hole_id, id)
) STRICT;
CREATE INDEX nodes_by_hole ON nodes (hole_id, trashed_with);
CREATE INDEX nodes_by_parent ON nodes (parent_key);
CREATE INDEX notes_by_hole ON nodes (hole_id) WHERE kind = 'note';
CREATE INDEX pdfs_without_text ON nodes (key) WHERE pdf ->> 'text' = 'extracting';

-- A node's fields in the Node version's format, handed back on export.
CREATE TABLE kept_for_export (
    node_key INTEGER PRIMARY KEY REFERENCES nodes,
    fields   TEXT NOT NULL
) STRICT;

CREATE TABLE source_files (
    hole_id   TEXT PRIMARY KEY REFERENCES holes,
    path      TEXT NOT NULL,
    following INTEGER NOT NULL,
    stamp     TEXT NOT NULL,
    problem   TEXT
) STRICT;

CREATE TABLE versions (
    node_key    INTEGER NOT NULL REFERENCES nodes,
    number      INTEGER NOT NULL,
    title       TEXT NOT NULL,
    author      TEXT,
    interrupted INTEGER NOT NULL,
    created_at  TEXT NOT NULL,
    markdown    TEXT NOT NULL,
    PRIMARY KEY (node_key, number)
) STRICT;

-- The attempt now streaming. Its chunks become a version when it ends.
CREATE TABLE chunks (
    position INTEGER PRIMARY KEY,
    node_key INTEGER NOT NULL REFERENCES nodes,
    write_id TEXT NOT NULL,
    text     TEXT NOT NULL,
    UNIQUE (node_key, write_id)
) STRICT;

CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    -- A hole's id, or '*'.
    scope        TEXT NOT NULL,
    shim_id      TEXT NOT NULL,
    agent_id     TEXT NOT NULL,
    agent_name   TEXT NOT NULL,
    close_reason TEXT,
    -- The call that told the agent of the close.
    told_by      TEXT,
    created_at   TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_by_agent ON sessions (agent_id, scope);
CREATE INDEX open_sessions ON sessions (scope) WHERE close_reason IS NULL;

-- The holes that a session needs no rehydration for.
CREATE TABLE briefings (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    hole_id    TEXT NOT NULL,
    PRIMARY KEY (session_id, hole_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE asks (
    node_key     INTEGER PRIMARY KEY REFERENCES nodes,
    hole_id      TEXT NOT NULL REFERENCES holes,
    state        TEXT NOT NULL CHECK (state IN ('queued', 'claimed', 'answered', 'stopped')),
    request_id   TEXT NOT NULL,
    session_id   TEXT CHECK ((session_id IS NOT NULL) = (state = 'claimed')),
    call_id      TEXT,
    addressed_to TEXT,
    not_for      TEXT,
    saved        INTEGER NOT NULL,
    streamed     INTEGER NOT NULL DEFAULT 0,
    failures     INTEGER NOT NULL DEFAULT 0,
    problem      TEXT,
    asked_at     TEXT NOT NULL
) STRICT;
CREATE INDEX queue ON asks (asked_at, node_key) WHERE state = 'queued';
CREATE INDEX queue_by_hole ON asks (hole_id, asked_at, node_key) WHERE state = 'queued';
CREATE UNIQUE INDEX one_ask_a_session ON asks (session_id) WHERE state = 'claimed';

-- Every request id ever given out, so that a late write is told what became of its ask.
CREATE TABLE attempts (
    request_id  TEXT PRIMARY KEY,
    node_key    INTEGER NOT NULL REFERENCES nodes,
    finished_by TEXT
) STRICT;
CREATE INDEX attempts_by_node ON attempts (node_key);

CREATE TABLE assets (
    hole_id TEXT NOT NULL REFERENCES holes,
    name    TEXT NOT NULL,
    file    TEXT NOT NULL,
    PRIMARY KEY (hole_id, name)
) STRICT, WITHOUT ROWID;

-- Codes and credentials are kept as hashes.
CREATE TABLE sign_in_codes (hash TEXT PRIMARY KEY, expires_at TEXT NOT NULL) STRICT;
CREATE TABLE credentials (hash TEXT PRIMARY KEY, created_at TEXT NOT NULL) STRICT;
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Cards are indexed after the write that changed them, to keep that write short.
CREATE VIRTUAL TABLE search USING fts5 (title, body, content = '', contentless_delete = 1);
CREATE TABLE unindexed (node_key INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER index_new_node AFTER INSERT ON nodes
BEGIN
    INSERT INTO unindexed VALUES (new.key) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_changed_node AFTER UPDATE OF title, revision, length ON nodes
WHEN old.title != new.title OR old.revision != new.revision OR old.length != new.length
BEGIN
    INSERT INTO unindexed VALUES (new.key) ON CONFLICT DO NOTHING;
END;
