//! Taking in what another store made, with its times and its vectors.

use super::{PostgresStore, keywords, text, to_json, vectors};
use crate::store::{JobRow, NewDocument, Result, Space, to_word};

impl PostgresStore {
    /// False when the library already has another space. No daemon becomes the one that may change it.
    pub async fn import_space(&self, space: &Space) -> Result<bool> {
        self.change_space(space, None).await
    }

    /// There is a vector, or none, for each chunk. A chunk without one awaits embedding.
    pub async fn import_document(
        &self,
        document: &NewDocument,
        updated_at: i64,
        embedded: Option<(&Space, Vec<Option<Vec<f32>>>)>,
    ) -> Result<()> {
        let mut tx = self.begin_unsynced().await?;
        self.lock_source(&mut tx, &document.identity).await?;
        let (chunks, counts) = self.replace(&mut tx, document, Some(updated_at)).await?;
        if let Some((space, given)) = embedded {
            let given: Vec<_> =
                chunks.into_iter().zip(given).filter(|(_, vector)| vector.is_some()).collect();
            vectors::put(&mut tx, space, &given).await?;
        }
        keywords::apply(&mut tx, &counts).await?;
        Ok(tx.commit().await?)
    }

    /// For a job that no worker has to run again. One whose id is taken is left out.
    pub async fn import_job(&self, job: &JobRow) -> Result<()> {
        let mut tx = self.begin_unsynced().await?;
        sqlx::query(
            "INSERT INTO jobs (id, request, phase, report, created_at, updated_at, origin)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        )
        .bind(text(&job.request.job_id))
        .bind(to_json(&self.portable(&job.request))?)
        .bind(to_word(job.phase))
        .bind(self.report_json(&job.report)?)
        .bind(job.created_at)
        .bind(job.updated_at)
        .bind(self.origin_of(&job.arrival))
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// Puts all that was imported on disk, and lets the planner know the tables' new sizes.
    pub async fn finish_import(&self) -> Result<()> {
        let finish = "ANALYZE jobs, documents, chunks, terms, vectors; UPDATE corpus SET chunks = chunks";
        sqlx::raw_sql(finish).execute(&self.pool).await?;
        Ok(())
    }
}
