CREATE INDEX nodes_in_trash ON nodes (trashed_with) WHERE trashed_with IS NOT NULL;

-- One row.
CREATE TABLE erasing (
    -- An erased card's key is never given out again, since work under way may still hold it.
    last_node_key INTEGER NOT NULL,
    -- Rows are gone whose text may still be in files or unused pages.
    has_traces    INTEGER NOT NULL
) STRICT;
INSERT INTO erasing VALUES (0, 0);

-- Saves of a followed file that may be thinned out. Every other version stays for good.
CREATE TABLE passing_versions (
    node_key INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    saved_at INTEGER NOT NULL, -- Unix seconds
    PRIMARY KEY (node_key, number)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER keep_version_branched_from AFTER INSERT ON nodes
BEGIN
    DELETE FROM passing_versions
    WHERE node_key = new.parent_key AND number = (SELECT version FROM nodes WHERE key = new.parent_key);
END;

CREATE TRIGGER keep_restored_version AFTER UPDATE OF version ON nodes
WHEN new.version < new.version_count
BEGIN
    DELETE FROM passing_versions WHERE node_key = new.key AND number = new.version;
END;

-- Where an agent gave an asset a name that was taken, the name that it was stored under.
CREATE TABLE asset_aliases (
    hole_id   TEXT NOT NULL REFERENCES holes ON DELETE CASCADE,
    agent_id  TEXT NOT NULL,
    name      TEXT NOT NULL,
    stored_as TEXT NOT NULL,
    PRIMARY KEY (hole_id, agent_id, name)
) STRICT, WITHOUT ROWID;
