//! The queue of ingest jobs.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use rabbithole_wire::library::{NewJob, Source};
use sqlx::{FromRow, Row, SqliteConnection, sqlite::SqliteRow, types::Json};

use super::{Durability, SqliteStore, json_column, now, uploads};
use crate::{
    Error, Result,
    store::{
        Admission, JobRow, JobStore, Phase, Report, discard_upload, from_word, reach_from_text,
        reach_to_text, to_word,
    },
};

#[async_trait]
impl JobStore for SqliteStore {
    async fn enqueue(&self, request: &NewJob, admission: &Admission) -> Result<Option<i64>> {
        let request = uploads::keep(request, &self.uploads).await?;
        let job = self.insert_job(&request, admission).await;
        if !matches!(&job, Ok(Some(job)) if job.request == request) {
            discard_upload(&request);
        }
        Ok(job?.map(|job| job.number))
    }

    async fn claim(&self, lease: Duration) -> Result<Option<JobRow>> {
        let (mut tx, _turn) = self.db.write(Durability::Committed).await?;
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
        match &claim.request.source {
            Source::Upload { spooled, .. } => Ok(spooled.clone()),
            _ => Err(Error::internal("the job has no upload")),
        }
    }

    async fn renew(&self, claim: &JobRow, lease: Duration) -> Result<bool> {
        let (mut tx, _turn) = self.db.write(Durability::Committed).await?;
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
        let (mut tx, _turn) = self.db.write(durability).await?;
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
        if reported.rows_affected() > 0 && !matches!(phase, Phase::Queued | Phase::Working) {
            discard_upload(&claim.request);
        }
        Ok(())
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
        let (mut tx, _turn) = self.db.write(Durability::Committed).await?;
        add_notice(&mut tx, notice).await?;
        let waiting = sqlx::query_scalar("SELECT count(*) FROM jobs WHERE phase = 'embedding'")
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(waiting)
    }

    async fn complete_embedding_jobs(&self, excuse: Option<&str>) -> Result<()> {
        let (mut tx, _turn) = self.db.write(Durability::Committed).await?;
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
        let (mut tx, _turn) = self.db.write(Durability::Synced).await?;
        let queued = sqlx::query(
            "INSERT INTO jobs (id, request, phase, created_at, updated_at, reach)
             VALUES (?1, ?2, 'queued', ?3, ?3, ?4)
             ON CONFLICT (id) DO UPDATE
             SET request = ?2, phase = 'queued', abandoned = 0, report = '{}', updated_at = ?3, reach = ?4
             WHERE phase IN ('completed', 'failed')",
        )
        .bind(&request.job_id)
        .bind(Json(request))
        .bind(now())
        .bind(admission.reach.as_ref().map(reach_to_text))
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

async fn add_notice(db: &mut SqliteConnection, notice: &str) -> sqlx::Result<()> {
    let query = sqlx::query(
        "UPDATE jobs SET report = json_insert(report, '$.notices[#]', ?1)
         WHERE phase = 'embedding' AND ?1 NOT IN (SELECT value FROM json_each(report, '$.notices'))",
    );
    query.bind(notice).execute(db).await.map(drop)
}

impl FromRow<'_, SqliteRow> for JobRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            number: row.try_get("number")?,
            request: json_column(row, "request")?,
            reach: row.try_get::<Option<&str>, _>("reach")?.map(reach_from_text),
            phase: from_word(row.try_get("phase")?)?,
            attempt: row.try_get("attempt")?,
            abandoned: row.try_get("abandoned")?,
            report: json_column(row, "report")?,
            created_at: row.try_get("created_at")?,
            updated_at: row.try_get("updated_at")?,
        })
    }
}
