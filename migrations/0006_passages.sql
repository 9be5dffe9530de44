-- The texts of PDFs that may lack page markers. They get them in the background.
CREATE TABLE unnumbered_versions (
    node_key INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    PRIMARY KEY (node_key, number)
) STRICT, WITHOUT ROWID;

INSERT INTO unnumbered_versions
SELECT key, number FROM nodes CROSS JOIN versions ON node_key = key
WHERE pdf IS NOT NULL AND NOT interrupted AND markdown != '';

CREATE TRIGGER number_new_version AFTER INSERT ON versions
WHEN (SELECT pdf FROM nodes WHERE key = new.node_key) IS NOT NULL AND NOT new.interrupted AND new.markdown != ''
BEGIN
    INSERT INTO unnumbered_versions VALUES (new.node_key, new.number) ON CONFLICT DO NOTHING;
END;

-- Each hole's share of the passage index, with the totals that ranking needs.
CREATE TABLE passage_holes (
    key      INTEGER PRIMARY KEY,
    hole_id  TEXT NOT NULL UNIQUE REFERENCES holes ON DELETE CASCADE,
    passages INTEGER NOT NULL DEFAULT 0,
    terms    INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE passage_cards (
    node_key    INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    first_id    INTEGER NOT NULL,
    passages    INTEGER NOT NULL,
    is_document INTEGER NOT NULL,
    -- Rises each time that the card is indexed.
    generation  INTEGER NOT NULL DEFAULT 0,
    -- Set once every passage has a vector, with a bit for each of their dimensions.
    model       TEXT NOT NULL DEFAULT '',
    signs       BLOB,
    -- The start of a long text, since SQLite reads no part of a value without the rest.
    opening     TEXT
) STRICT;
CREATE INDEX passage_documents ON passage_cards (first_id) WHERE is_document;
CREATE INDEX passage_documents_by_model ON passage_cards (model) WHERE is_document;

-- From its high bits down, an id holds the hole's key (from bit 44), whether the card is no document,
-- the card's key and the passage's position. So a hole is one range of the index.
CREATE TABLE passages (
    id         INTEGER PRIMARY KEY,
    node_key   INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    start      INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    page       INTEGER,
    -- Of what a model reads, so that a vector outlasts edits elsewhere in the card.
    digest     INTEGER NOT NULL,
    term_count INTEGER NOT NULL,
    heading    TEXT,
    text       TEXT NOT NULL,
    terms      TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_line ON passages (node_key, line);

CREATE VIRTUAL TABLE passage_terms USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+'"
);
INSERT INTO passage_terms (passage_terms, rank) VALUES ('automerge', 0);

CREATE TRIGGER count_passage AFTER INSERT ON passages
BEGIN
    UPDATE passage_holes SET passages = passages + 1, terms = terms + new.term_count WHERE key = new.id >> 44;
END;

CREATE TRIGGER unindex_passage AFTER DELETE ON passages
BEGIN
    UPDATE passage_holes SET passages = passages - 1, terms = terms - old.term_count WHERE key = old.id >> 44;
    DELETE FROM passage_terms WHERE rowid = old.id;
END;

CREATE TABLE passage_vectors (
    node_key INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    digest   INTEGER NOT NULL,
    model    TEXT NOT NULL,
    vector   BLOB NOT NULL,
    UNIQUE (node_key, digest)
) STRICT;

-- The cards whose passages are out of date.
CREATE TABLE stale_passages (
    node_key    INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    hole_id     TEXT NOT NULL,
    is_document INTEGER NOT NULL,
    changes     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX stale_passages_by_hole ON stale_passages (hole_id, is_document);

INSERT INTO stale_passages SELECT key, hole_id, kind = 'document', 0 FROM nodes;

CREATE TRIGGER passages_of_new_version AFTER INSERT ON versions
BEGIN
    INSERT INTO stale_passages SELECT key, hole_id, kind = 'document', 0 FROM nodes WHERE key = new.node_key
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER passages_of_changed_node AFTER UPDATE OF title, revision ON nodes
WHEN (old.title != new.title OR old.revision != new.revision)
    AND (EXISTS (SELECT 1 FROM passage_cards WHERE node_key = new.key)
        OR EXISTS (SELECT 1 FROM stale_passages WHERE node_key = new.key))
BEGIN
    INSERT INTO stale_passages VALUES (new.key, new.hole_id, new.kind = 'document', 0)
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;
