//! The queue of ingest jobs. Leases run on the database's clock, so the daemons' own need not agree.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use rabbithole_wire::library::{NewJob, Source};
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow};

use super::{PostgresStore, text, to_json, uploads};
use crate::store::{
    Admission, Arrival, JobFilter, JobRow, JobStore, Phase, Report, Result, Ticket, is_path, reach_to_text,
    to_word,
};

#[async_trait]
impl JobStore for PostgresStore {
    async fn draw_ticket(&self) -> Result<Ticket> {
        Ok(sqlx::query_scalar("SELECT nextval('tickets')").fetch_one(&self.pool).await?)
    }

    async fn enqueue(&self, request: &NewJob, admission: &Admission) -> Result<Option<i64>> {
        let id = text(&request.job_id);
        let mut tx = self.pool.begin().await?;
        let queued: Option<i64> = sqlx::query_scalar(
            "INSERT INTO jobs (id, request, reach, only_for, ticket, origin, digest)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE
             SET request = $2, reach = $3, only_for = $4, phase = 'queued', abandoned = 0, report = '{}',
                 later_notices = '{}', updated_at = DEFAULT, attempt = jobs.attempt + 1,
                 ticket = $5, origin = $6, digest = $7
             WHERE jobs.phase IN ('completed', 'failed', 'cancelled') OR $8
             RETURNING number",
        )
        .bind(&*id)
        .bind(to_json(&self.portable(request))?)
        .bind(admission.reach.as_ref().map(reach_to_text))
        .bind(is_only_seen_here(request, admission).then_some(&self.daemon))
        .bind(admission.arrival.ticket)
        .bind(self.origin_of(&admission.arrival))
        .bind(&admission.arrival.digest)
        .bind(admission.starts_over)
        .fetch_optional(&mut *tx)
        .await?;
        let Some(number) = queued else {
            let unfinished = sqlx::query_scalar("SELECT number FROM jobs WHERE id = $1").bind(&*id);
            let number = unfinished.fetch_one(&mut *tx).await?;
            tx.rollback().await?;
            return Ok(Some(number));
        };
        if let Source::Upload { spooled, .. } = &request.source {
            uploads::discard(&mut tx, number).await?;
            uploads::put(&mut tx, number, spooled).await?;
        }
        if let Some(most) = admission.most_unfinished
            && count_unfinished(&mut tx).await? > most.into()
        {
            tx.rollback().await?;
            return Ok(None);
        }
        tx.commit().await?;
        Ok(Some(number))
    }

    async fn release_leases(&self) -> Result<()> {
        sqlx::query("UPDATE jobs SET leased_until = '-infinity' WHERE phase = 'working' AND worker = $1")
            .bind(&self.daemon)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    async fn claim(&self, lease: Duration) -> Result<Option<JobRow>> {
        let claim = sqlx::query(
            "UPDATE jobs SET abandoned = abandoned + (phase = 'working')::int, phase = 'working',
                             attempt = attempt + 1, worker = $1, updated_at = DEFAULT,
                             leased_until = now() + make_interval(secs => $2)
             WHERE number = (
                 SELECT number FROM jobs
                 WHERE phase IN ('queued', 'working') AND (phase = 'queued' OR leased_until < now())
                   AND (only_for IS NULL OR only_for = $1)
                 ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED
             )
             RETURNING *",
        );
        let claim = claim.bind(&self.daemon).bind(lease.as_secs_f64()).try_map(|row| self.job_row(&row));
        Ok(claim.fetch_optional(&self.pool).await?)
    }

    async fn upload(&self, claim: &JobRow, scratch: &Path) -> Result<PathBuf> {
        let file = scratch.join("upload");
        uploads::get(&self.pool, claim.number, &file).await.map(|()| file)
    }

    async fn renew(&self, claim: &JobRow, lease: Duration) -> Result<bool> {
        let renewed = sqlx::query(
            "UPDATE jobs SET leased_until = now() + make_interval(secs => $3) WHERE number = $1 AND attempt = $2",
        )
        .bind(claim.number)
        .bind(claim.attempt)
        .bind(lease.as_secs_f64())
        .execute(&self.pool)
        .await?;
        Ok(renewed.rows_affected() > 0)
    }

    async fn report(&self, claim: &JobRow, phase: Phase, report: &Report) -> Result<()> {
        sqlx::query(
            "WITH reported AS (
                 UPDATE jobs SET phase = $3, report = $4, updated_at = DEFAULT
                 WHERE number = $1 AND attempt = $2 AND phase = 'working'
                 RETURNING number
             )
             DELETE FROM uploads WHERE job = (SELECT number FROM reported) AND $3 NOT IN ('queued', 'working')",
        )
        .bind(claim.number)
        .bind(claim.attempt)
        .bind(to_word(phase))
        .bind(self.report_json(report)?)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    async fn cancel(&self, id: &str) -> Result<Option<JobRow>> {
        let mut tx = self.pool.begin().await?;
        // `FOR UPDATE` waits for the documents that the job is storing.
        let cancel = sqlx::query(
            "UPDATE jobs SET phase = 'cancelled', attempt = attempt + 1, updated_at = DEFAULT
             WHERE number = (
                 SELECT number FROM jobs WHERE id = $1 AND phase IN ('queued', 'working', 'embedding') FOR UPDATE
             )
             RETURNING *",
        );
        let cancel = cancel.bind(text(id)).try_map(|row| self.job_row(&row));
        let Some(job) = cancel.fetch_optional(&mut *tx).await? else { return Ok(None) };
        uploads::discard(&mut tx, job.number).await?;
        let stop_embedding = sqlx::query(
            "WITH dropped AS (
                 DELETE FROM unembedded WHERE document IN (SELECT number FROM documents WHERE job_id = $1)
                 RETURNING document
             )
             UPDATE documents SET fingerprint = NULL WHERE number IN (SELECT document FROM dropped)",
        );
        stop_embedding.bind(text(id)).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(Some(job))
    }

    async fn anonymize(&self, jobs: &[JobRow]) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        for job in jobs {
            let (request, report) = job.anonymous();
            let update = sqlx::query(
                "UPDATE jobs SET request = $1, report = $2, later_notices = '{}', origin = NULL, digest = NULL
                 WHERE number = $3 AND phase IN ('completed', 'failed', 'cancelled')",
            );
            update
                .bind(to_json(&request)?)
                .bind(to_json(&report)?)
                .bind(job.number)
                .execute(&mut *tx)
                .await?;
        }
        Ok(tx.commit().await?)
    }

    async fn find_jobs(&self, filter: JobFilter<'_>) -> Result<Vec<JobRow>> {
        let query = match filter {
            JobFilter::Unfinished => {
                sqlx::query("SELECT * FROM jobs WHERE phase IN ('queued', 'working') OR phase = 'embedding'")
            }
            JobFilter::Within(origin) => sqlx::query(
                "SELECT * FROM jobs
                 WHERE (left(origin, 600) = left($1, 600) AND origin = $1)
                    OR (left(origin, 600) BETWEEN left($2 || '/', 600) AND left($2 || '0', 600)
                        AND starts_with(origin, $2 || '/'))",
            )
            .bind(self.qualified(origin))
            .bind(is_path(origin).then(|| self.qualified(origin).trim_end_matches('/').to_owned())),
        };
        Ok(query.try_map(|row| self.job_row(&row)).fetch_all(&self.pool).await?)
    }

    async fn job(&self, id: &str) -> Result<Option<JobRow>> {
        let query = sqlx::query("SELECT * FROM jobs WHERE id = $1").bind(text(id));
        Ok(query.try_map(|row| self.job_row(&row)).fetch_optional(&self.pool).await?)
    }

    async fn newest_jobs(&self, limit: usize) -> Result<Vec<JobRow>> {
        let query = sqlx::query("SELECT * FROM jobs ORDER BY number DESC LIMIT $1").bind(limit as i64);
        Ok(query.try_map(|row| self.job_row(&row)).fetch_all(&self.pool).await?)
    }

    async fn tell_embedding_jobs(&self, notice: &str) -> Result<u64> {
        let tell = sqlx::query_scalar(
            "WITH told AS (
                 UPDATE jobs SET later_notices = later_notices || $1::text WHERE number IN (
                     SELECT number FROM jobs WHERE phase = 'embedding' AND $1 <> ALL (later_notices)
                     FOR NO KEY UPDATE SKIP LOCKED
                 )
             )
             SELECT count(*) FROM jobs WHERE phase = 'embedding'",
        );
        let waiting: i64 = tell.bind(text(notice)).fetch_one(&self.pool).await?;
        Ok(waiting as u64)
    }

    async fn complete_embedding_jobs(&self, excuse: Option<&str>) -> Result<()> {
        sqlx::query(
            "UPDATE jobs SET phase = 'completed', updated_at = DEFAULT WHERE number IN (
                 SELECT number FROM jobs WHERE phase = 'embedding' AND NOT EXISTS (
                     SELECT FROM documents JOIN unembedded ON document = documents.number
                     WHERE job_id = jobs.id OFFSET 0
                 )
                 ORDER BY number FOR NO KEY UPDATE
             )",
        )
        .execute(&self.pool)
        .await?;
        let Some(excuse) = excuse else { return Ok(()) };
        self.stop_embedding().await?;
        sqlx::query(
            "UPDATE jobs SET phase = 'completed', later_notices = later_notices || $1::text, updated_at = DEFAULT
             WHERE number IN (SELECT number FROM jobs WHERE phase = 'embedding' ORDER BY number FOR NO KEY UPDATE)
               AND NOT EXISTS (SELECT FROM embedders WHERE leased_until > now())",
        )
        .bind(text(excuse))
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}

impl PostgresStore {
    /// The request as another daemon should read it.
    pub(super) fn portable(&self, request: &NewJob) -> NewJob {
        let mut request = request.clone();
        if let Source::Upload { spooled, origin, .. } = &mut request.source {
            (*spooled, *origin) = (PathBuf::new(), origin.as_deref().map(|origin| self.qualified(origin)));
        }
        request
    }

    pub(super) fn origin_of(&self, arrival: &Arrival) -> Option<String> {
        arrival.origin.as_deref().map(|origin| self.qualified(origin))
    }

    pub(super) fn report_json(&self, report: &Report) -> sqlx::Result<String> {
        to_json(&Report {
            origin: report.origin.as_deref().map(|origin| self.qualified(origin)),
            ..report.clone()
        })
    }

    fn job_row(&self, row: &PgRow) -> sqlx::Result<JobRow> {
        let mut job = JobRow::from_row(row)?;
        job.arrival.origin = job.arrival.origin.map(|origin| self.unqualified(origin));
        job.report.origin = job.report.origin.map(|origin| self.unqualified(origin));
        job.report.notices.extend(row.try_get::<Vec<String>, _>("later_notices")?);
        Ok(job)
    }
}

/// A URL from this machine's own user is unguarded, and may well mean something else on another network.
fn is_only_seen_here(request: &NewJob, admission: &Admission) -> bool {
    match request.source {
        Source::Path { .. } => true,
        Source::Url { .. } => admission.reach.is_none(),
        Source::Upload { .. } => false,
    }
}

/// Senders take turns from here to their commit, so that the count is exact.
async fn count_unfinished(db: &mut PgConnection) -> sqlx::Result<i64> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('rabbithole queue'))").execute(&mut *db).await?;
    let count = sqlx::query_scalar(
        "SELECT (SELECT count(*) FROM jobs WHERE phase IN ('queued', 'working'))
              + (SELECT count(*) FROM jobs WHERE phase = 'embedding')",
    );
    count.fetch_one(db).await
}
