-- The person lets the session's agent have the asks of every hole.
ALTER TABLE sessions ADD COLUMN following INTEGER NOT NULL DEFAULT 0;
