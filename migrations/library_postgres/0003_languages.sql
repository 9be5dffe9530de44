-- Documents whose chunks need their terms made again. They are found by the old ones meanwhile.
CREATE TABLE stale_terms (document bigint PRIMARY KEY REFERENCES documents ON DELETE CASCADE);
INSERT INTO stale_terms SELECT number FROM documents;
