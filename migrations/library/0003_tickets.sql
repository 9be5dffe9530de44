-- Each ingest and each forgetting draws a ticket. Of two that meet at one source, the higher ticket wins.
ALTER TABLE corpus ADD COLUMN tickets INTEGER NOT NULL DEFAULT 0;
UPDATE corpus SET tickets = (SELECT coalesce(max(number), 0) FROM jobs);
ALTER TABLE documents ADD COLUMN ticket INTEGER NOT NULL DEFAULT 0;

-- By a hash of the origin, so that no name is kept.
CREATE TABLE forgotten (key TEXT PRIMARY KEY, ticket INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Set from a forgetting until the file has been rewritten without what was forgotten.
ALTER TABLE corpus ADD COLUMN awaits_scrub INTEGER NOT NULL DEFAULT 0;

-- For a local file: where it was, to tell an unplugged disk from a deletion.
ALTER TABLE documents ADD COLUMN disk TEXT;

-- Made anew, since a CHECK cannot be altered.
CREATE TABLE new_jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    request TEXT NOT NULL,
    phase TEXT NOT NULL CHECK (phase IN ('queued', 'working', 'embedding', 'completed', 'failed', 'cancelled')),
    -- Grows with each claim and each cancel, which shuts out the worker that held the job.
    attempt INTEGER NOT NULL DEFAULT 0,
    leased_until INTEGER NOT NULL DEFAULT 0,
    -- How many workers died holding the job.
    abandoned INTEGER NOT NULL DEFAULT 0,
    report TEXT NOT NULL DEFAULT '{}',
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- For a job from another machine: which private addresses its download may reach.
    reach TEXT,
    ticket INTEGER NOT NULL,
    -- As in documents, or the path of a folder.
    origin TEXT,
    -- The SHA-256 of an upload.
    digest TEXT
) STRICT;
INSERT INTO new_jobs
SELECT number, id, request, phase, attempt, leased_until, abandoned, report, created_at, updated_at, reach, number,
       coalesce(report ->> '$.origin', request ->> '$.source.path', request ->> '$.source.origin',
                request ->> '$.source.url'),
       NULL
FROM jobs;
DROP TABLE jobs;
ALTER TABLE new_jobs RENAME TO jobs;
CREATE INDEX jobs_by_phase ON jobs (phase);
CREATE INDEX jobs_by_origin ON jobs (origin);
