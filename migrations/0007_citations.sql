-- Both tables are worked out from the cards' texts, after the write that changed them.

-- The citations in the text that a card shows.
CREATE TABLE citations (
    node_key     INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    hole_id      TEXT NOT NULL,
    citation     TEXT NOT NULL,
    -- The source's words around the quote.
    anchor       TEXT,
    source_key   INTEGER REFERENCES nodes,
    -- How the source stood when it was searched.
    source_stamp TEXT,
    -- The version of the source in which the words were last found.
    found_in     INTEGER,
    PRIMARY KEY (node_key, position)
) STRICT;
CREATE INDEX citations_by_source ON citations (source_key);
CREATE INDEX unverified_citations ON citations (hole_id) WHERE NOT citation ->> 'verified';

-- What each card outside the trash cites or links to. A target goes by its ids, since it may come later.
CREATE TABLE links (
    hole_id  TEXT NOT NULL,
    node_id  TEXT NOT NULL,
    from_key INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    PRIMARY KEY (hole_id, node_id, from_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_card ON links (from_key);

-- Cards whose links, and the citations of whose words, are still to be checked.
CREATE TABLE unchecked (
    node_key INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    hole_id  TEXT NOT NULL,
    -- A card that changes during its check stays on the list.
    changes  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX unchecked_by_hole ON unchecked (hole_id);

INSERT INTO unchecked (node_key, hole_id)
SELECT key, hole_id FROM nodes JOIN versions ON node_key = key AND number = version
WHERE instr(markdown, 'card=') OR instr(markdown, 'card:') OR instr(markdown, 'cite:');

CREATE TRIGGER check_new_node AFTER INSERT ON nodes
BEGIN
    INSERT INTO unchecked (node_key, hole_id) VALUES (new.key, new.hole_id);
END;

CREATE TRIGGER check_changed_node AFTER UPDATE OF revision, length, trashed_with ON nodes
WHEN (old.revision, old.length, old.trashed_with) IS NOT (new.revision, new.length, new.trashed_with)
BEGIN
    INSERT INTO unchecked (node_key, hole_id) VALUES (new.key, new.hole_id)
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

-- However a link is split, it ends in a parenthesis.
CREATE TRIGGER check_streamed_link AFTER INSERT ON chunks WHEN instr(new.text, ')')
BEGIN
    INSERT INTO unchecked (node_key, hole_id) SELECT key, hole_id FROM nodes WHERE key = new.node_key
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER check_deleted_or_restored_hole AFTER UPDATE OF deleted_at ON holes
WHEN old.deleted_at IS NOT new.deleted_at AND NOT old.arriving
BEGIN
    INSERT INTO unchecked (node_key, hole_id)
    SELECT key, hole_id FROM nodes
    WHERE hole_id = new.id AND (new.deleted_at IS NULL OR EXISTS (SELECT 1 FROM links WHERE from_key = key))
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER forget_erased_source BEFORE DELETE ON nodes
BEGIN
    INSERT INTO unchecked (node_key, hole_id) SELECT node_key, hole_id FROM citations WHERE source_key = old.key
    ON CONFLICT DO UPDATE SET changes = changes + 1;
    UPDATE citations SET anchor = NULL, source_key = NULL, source_stamp = NULL, found_in = NULL
    WHERE source_key = old.key;
END;

CREATE TRIGGER keep_cited_version AFTER INSERT ON citations WHEN new.citation ->> 'version' IS NOT NULL
BEGIN
    DELETE FROM passing_versions WHERE node_key = new.source_key AND number = new.found_in;
END;
