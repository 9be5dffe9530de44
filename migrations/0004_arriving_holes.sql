-- An import is written in many transactions. Until the last, its hole is arriving and has `deleted_at` set,
-- so that whatever skips the trash skips it too.
ALTER TABLE holes ADD COLUMN arriving INTEGER NOT NULL DEFAULT 0;
CREATE INDEX arriving_holes ON holes (id) WHERE arriving;
