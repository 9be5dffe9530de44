-- The version that was on show when the attempt now streaming began. The card returns to it if that is cut short.
ALTER TABLE asks ADD COLUMN shown_before INTEGER;

CREATE INDEX unsaved_asks ON asks (asked_at, node_key) WHERE state = 'queued' AND NOT saved;
CREATE INDEX asks_naming_an_agent ON asks (hole_id) WHERE coalesce(addressed_to, not_for) IS NOT NULL;

-- A version begins with its first text. Cards that were waiting on an empty one show their best text.
UPDATE nodes SET
    version = best.number,
    version_count = (SELECT max(number) FROM versions WHERE node_key = nodes.key),
    author = best.author,
    length = length(CAST(best.markdown AS BLOB)),
    revision = revision + 1
FROM asks a JOIN versions best ON best.node_key = a.node_key AND best.number =
    (SELECT number FROM versions WHERE node_key = a.node_key ORDER BY interrupted, number DESC LIMIT 1)
WHERE a.node_key = nodes.key AND a.state IN ('queued', 'claimed') AND a.streamed = 0;

-- One row: the responders as they last were, so that a change made while the daemon was down is noticed.
CREATE TABLE responder_lineup (id INTEGER PRIMARY KEY CHECK (id = 1), responders TEXT NOT NULL) STRICT;

-- The indexer merges segments in turns of its own, as FTS5 would do megabytes of it inside an insert.
INSERT INTO search (search, rank) VALUES ('automerge', 0);

-- A short card is the row `key` of `search`. Part p of a long one is the row -(key * 65536 + p).
CREATE TRIGGER unindex_erased_node AFTER DELETE ON nodes
BEGIN
    DELETE FROM search WHERE rowid = old.key;
    DELETE FROM search WHERE rowid BETWEEN -(old.key * 65536 + 65535) AND -(old.key * 65536);
    DELETE FROM unindexed WHERE node_key = old.key;
END;
