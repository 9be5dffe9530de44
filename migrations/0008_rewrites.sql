-- The version that each rewrite made, so that sending it again makes no other.
CREATE TABLE rewrites (
    node_key INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    write_id TEXT NOT NULL,
    number   INTEGER NOT NULL,
    PRIMARY KEY (node_key, write_id)
) STRICT, WITHOUT ROWID;
