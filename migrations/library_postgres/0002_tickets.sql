-- Each ingest and each forgetting draws a ticket. Of two that meet at one source, the higher ticket wins.
CREATE SEQUENCE tickets;
ALTER TABLE documents ADD COLUMN ticket bigint NOT NULL DEFAULT 0;

-- By a hash of the origin, so that no name is kept.
CREATE TABLE forgotten (key text PRIMARY KEY, ticket bigint NOT NULL);

-- For a local file: where it was, to tell an unplugged disk from a deletion.
ALTER TABLE documents ADD COLUMN disk text;

ALTER TABLE jobs
    DROP CONSTRAINT jobs_phase_check,
    ADD CHECK (phase IN ('queued', 'working', 'embedding', 'completed', 'failed', 'cancelled')),
    ADD COLUMN ticket bigint,
    -- As in documents, or the path of a folder.
    ADD COLUMN origin text COLLATE "C",
    -- The SHA-256 of an upload.
    ADD COLUMN digest text;

UPDATE jobs SET ticket = number, origin = (
    SELECT coalesce(said ->> 'origin', 'machine:' || only_for || ':' || (source ->> 'path'),
                    source ->> 'origin', source ->> 'url')
    FROM (SELECT replace(report, '\u0000', '\ufffd')::jsonb AS said,
                 replace(request, '\u0000', '\ufffd')::jsonb -> 'source' AS source) AS parsed
);
SELECT setval('tickets', coalesce(max(number), 1)) FROM jobs;

-- The default is for daemons of the earlier version that are still running.
ALTER TABLE jobs ALTER ticket SET DEFAULT nextval('tickets'), ALTER ticket SET NOT NULL;
CREATE INDEX jobs_by_origin ON jobs (left(origin, 600));
