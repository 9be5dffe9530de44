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
