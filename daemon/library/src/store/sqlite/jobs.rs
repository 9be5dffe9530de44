//! The queue of ingest jobs.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use rabbithole_wire::library::NewJob;
use sqlx::{SqliteConnection, types::Json};

use super::{Durability, SqliteStore, now, uploads};
use crate::{
    Error,
    store::{
        Admission, JobFilter, JobRow, JobStore, Phase, Report, Result, Ticket, is_path, reach_to_text,
        to_word,
    },
};

#[async_trait]
impl JobStore for SqliteStore {
    async fn draw_ticket(&self) -> Result<Ticket> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let ticket = draw_ticket(&mut tx).await?;
        tx.commit().await?;
        Ok(ticket)
    }

    async fn enqueue(&self, request: &NewJob, admission: &Admission) -> Result<Option<i64>> {
        let earlier = self.job(&request.job_id).await?;
        let request = uploads::keep(request, &self.layout.uploads()).await?;
        let job = self.insert_job(&request, admission).await;
        let is_queued = matches!(&job, Ok(Some(job)) if job.request == request);
        if let Some(unused) = if is_queued { earlier.map(|job| job.request) } else { Some(request) } {
            self.discard_upload(&unused).await;
        }
        Ok(job?.map(|job| job.number))
    }

    async fn release_leases(&self) -> Result<()> {
        self.execute("UPDATE jobs SET leased_until = 0 WHERE phase = 'working'").await
    }

    async fn claim(&self, lease: Duration) -> Result<Option<JobRow>> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let job = sqlx::query_as(
            "UPDATE jobs SET abandoned = abandoned + (phase = 'working'), phase = 'working',
                             attempt = attempt + 1, leased_until = ?1 + ?2, updated_at = ?1
             WHERE number = (
                 SELECT min(number) FROM jobs
                 WHERE phase = 'queued' OR (phase = 'working' AND leased_until < ?1)
             )
             RETURNING *",
        )
        .bind(now())
        .bind(lease.as_millis() as i64)
        .fetch_optional(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(job)
    }

    async fn upload(&self, claim: &JobRow, _: &Path) -> Result<PathBuf> {
        Ok(self.upload_of(&claim.request).ok_or_else(|| Error::internal("the job has no upload"))?)
    }

    async fn renew(&self, claim: &JobRow, lease: Duration) -> Result<bool> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let renewed = sqlx::query("UPDATE jobs SET leased_until = ? WHERE number = ? AND attempt = ?")
            .bind(now() + lease.as_millis() as i64)
            .bind(claim.number)
            .bind(claim.attempt)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(renewed.rows_affected() > 0)
    }

    async fn report(&self, claim: &JobRow, phase: Phase, report: &Report) -> Result<()> {
        // An upload is deleted once its job lets go of it, so that step must not be undone.
        let durability = if phase == Phase::Working { Durability::Committed } else { Durability::Synced };
        let (mut tx, turn) = self.write(durability).await?;
        let reported = sqlx::query(
            "UPDATE jobs SET phase = ?, report = ?, updated_at = ?
             WHERE number = ? AND attempt = ? AND phase = 'working'",
        )
        .bind(to_word(phase))
        .bind(Json(report))
        .bind(now())
        .bind(claim.number)
        .bind(claim.attempt)
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        drop(turn);
        if reported.rows_affected() > 0 && !matches!(phase, Phase::Queued | Phase::Working) {
            self.discard_upload(&claim.request).await;
        }
        Ok(())
    }

    async fn cancel(&self, id: &str) -> Result<Option<JobRow>> {
        let (mut tx, turn) = self.write(Durability::Synced).await?;
        let cancel = sqlx::query_as::<_, JobRow>(
            "UPDATE jobs SET phase = 'cancelled', attempt = attempt + 1, updated_at = ?
             WHERE id = ? AND phase IN ('queued', 'working', 'embedding')
             RETURNING *",
        );
        let Some(job) = cancel.bind(now()).bind(id).fetch_optional(&mut *tx).await? else { return Ok(None) };
        for sql in [
            "UPDATE documents SET fingerprint = NULL
             WHERE job_id = ? AND EXISTS (SELECT 1 FROM unembedded WHERE document = number)",
            "DELETE FROM unembedded WHERE document IN (SELECT number FROM documents WHERE job_id = ?)",
        ] {
            sqlx::query(sql).bind(id).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        drop(turn);
        self.discard_upload(&job.request).await;
        Ok(Some(job))
    }

    async fn anonymize(&self, jobs: &[JobRow]) -> Result<()> {
        let (mut tx, turn) = self.write(Durability::Synced).await?;
        for job in jobs {
            let (request, report) = job.anonymous();
            let update = sqlx::query(
                "UPDATE jobs SET request = ?, report = ?, origin = NULL, digest = NULL
                 WHERE number = ? AND phase IN ('completed', 'failed', 'cancelled')",
            );
            update.bind(Json(request)).bind(Json(report)).bind(job.number).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        drop(turn);
        // The worker of one that has only just ended may not have got to this yet.
        for job in jobs.iter().filter(|job| job.phase.has_ended()) {
            self.discard_upload(&job.request).await;
        }
        Ok(())
    }

    async fn find_jobs(&self, filter: JobFilter<'_>) -> Result<Vec<JobRow>> {
        let query = match filter {
            JobFilter::Unfinished => {
                sqlx::query_as("SELECT * FROM jobs WHERE phase IN ('queued', 'working', 'embedding')")
            }
            JobFilter::Within(origin) => sqlx::query_as(
                "SELECT * FROM jobs WHERE origin = ?1 OR (origin > ?2 || '/' AND origin < ?2 || '0')",
            )
            .bind(origin)
            .bind(is_path(origin).then(|| origin.trim_end_matches('/'))),
        };
        Ok(query.fetch_all(&self.db.readers).await?)
    }

    async fn job(&self, id: &str) -> Result<Option<JobRow>> {
        Ok(sqlx::query_as("SELECT * FROM jobs WHERE id = ?")
            .bind(id)
            .fetch_optional(&self.db.readers)
            .await?)
    }

    async fn newest_jobs(&self, limit: usize) -> Result<Vec<JobRow>> {
        let query = sqlx::query_as("SELECT * FROM jobs ORDER BY number DESC LIMIT ?");
        Ok(query.bind(limit as i64).fetch_all(&self.db.readers).await?)
    }

    async fn tell_embedding_jobs(&self, notice: &str) -> Result<u64> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        add_notice(&mut tx, notice).await?;
        let waiting = sqlx::query_scalar("SELECT count(*) FROM jobs WHERE phase = 'embedding'")
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(waiting)
    }

    async fn complete_embedding_jobs(&self, excuse: Option<&str>) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        if let Some(excuse) = excuse {
            add_notice(&mut tx, excuse).await?;
        }
        sqlx::query(
            "UPDATE jobs SET phase = 'completed', updated_at = ?
             WHERE phase = 'embedding' AND (? OR NOT EXISTS (
                 SELECT 1 FROM documents JOIN unembedded ON document = documents.number WHERE job_id = jobs.id
             ))",
        )
        .bind(now())
        .bind(excuse.is_some())
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}

impl SqliteStore {
    async fn insert_job(&self, request: &NewJob, admission: &Admission) -> Result<Option<JobRow>> {
        let (mut tx, _turn) = self.write(Durability::Synced).await?;
        let queued = sqlx::query(
            "INSERT INTO jobs (id, request, phase, created_at, updated_at, reach, ticket, origin, digest)
             VALUES (?1, ?2, 'queued', ?3, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT (id) DO UPDATE
             SET request = ?2, phase = 'queued', attempt = attempt + 1, abandoned = 0, report = '{}',
                 updated_at = ?3, reach = ?4, ticket = ?5, origin = ?6, digest = ?7
             WHERE phase IN ('completed', 'failed', 'cancelled') OR ?8",
        )
        .bind(&request.job_id)
        .bind(Json(request))
        .bind(now())
        .bind(admission.reach.as_ref().map(reach_to_text))
        .bind(admission.arrival.ticket)
        .bind(&admission.arrival.origin)
        .bind(&admission.arrival.digest)
        .bind(admission.starts_over)
        .execute(&mut *tx)
        .await?;
        if let Some(most) = admission.most_unfinished.filter(|_| queued.rows_affected() > 0) {
            let is_over = sqlx::query_scalar(
                "SELECT count(*) > ? FROM jobs WHERE phase IN ('queued', 'working', 'embedding')",
            );
            if is_over.bind(most).fetch_one(&mut *tx).await? {
                tx.rollback().await?;
                return Ok(None);
            }
        }
        let job = sqlx::query_as("SELECT * FROM jobs WHERE id = ?")
            .bind(&request.job_id)
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(Some(job))
    }
}

pub(super) async fn draw_ticket(db: &mut SqliteConnection) -> sqlx::Result<Ticket> {
    sqlx::query_scalar("UPDATE corpus SET tickets = tickets + 1 RETURNING tickets").fetch_one(db).await
}

async fn add_notice(db: &mut SqliteConnection, notice: &str) -> sqlx::Result<()> {
    let query = sqlx::query(
        "UPDATE jobs SET report = json_insert(report, '$.notices[#]', ?1)
         WHERE phase = 'embedding' AND ?1 NOT IN (SELECT value FROM json_each(report, '$.notices'))",
    );
    query.bind(notice).execute(db).await.map(drop)
}
