//! Vector search in two passes: HNSW over each vector's signs, then the best few hundred in full.
//!
//! An index of signs is small enough to stay in memory, and takes any model: HNSW stops at 2,000
//! dimensions for whole vectors, and at 64,000 for bits.

use async_trait::async_trait;
use pgvector::Vector;
use rabbithole_wire::library::Progress;
use sqlx::{AssertSqlSafe, PgConnection};

use super::{PostgresStore, news::CHANNEL, text};
use crate::{
    Error,
    store::{ChunkId, OVERSAMPLING, Result, Space, VectorIndex},
};

/// What a `halfvec` holds.
const MOST_DIMENSIONS: usize = 16_000;
const SMALLEST_SHORTLIST: usize = 400;

#[async_trait]
impl VectorIndex for PostgresStore {
    async fn adopt_space(&self, space: &Space) -> Result<bool> {
        let mut db = self.pool.acquire().await?;
        if current_space(&mut db).await?.as_ref() == Some(space) {
            return Ok(true);
        }
        drop(db);
        self.change_space(space, Some(&self.daemon)).await
    }

    /// Leases them, so that daemons share the work. This daemon embeds one batch at a time, so what it
    /// held before is free again.
    async fn unembedded(&self, limit: usize) -> Result<Vec<ChunkId>> {
        let query = sqlx::query_scalar(
            "WITH able AS (
                 INSERT INTO embedders VALUES ($1, now() + make_interval(secs => $2))
                 ON CONFLICT (daemon) DO UPDATE SET leased_until = excluded.leased_until
             ), taken AS (
                 UPDATE unembedded SET worker = $1, leased_until = now() + make_interval(secs => $2)
                 WHERE chunk = ANY (ARRAY(
                     SELECT chunk FROM unembedded WHERE leased_until < now() OR worker = $1
                     ORDER BY chunk DESC LIMIT $3 FOR UPDATE SKIP LOCKED
                 ))
                 RETURNING chunk
             )
             SELECT chunk FROM taken ORDER BY chunk DESC",
        );
        let mut tx = self.begin_unsynced().await?;
        let query = query.bind(&self.daemon).bind(self.lease.as_secs_f64()).bind(limit as i64);
        let chunks = query.fetch_all(&mut *tx).await?;
        tx.commit().await?;
        Ok(chunks)
    }

    async fn embedding_progress(&self, job_id: &str) -> Result<Progress> {
        let query = sqlx::query_as(
            "SELECT coalesce(sum(chunk_count), 0)::bigint,
                    coalesce(sum((SELECT count(*) FROM unembedded WHERE document = number)), 0)::bigint
             FROM documents WHERE job_id = $1",
        );
        let (total, waiting): (i64, i64) = query.bind(text(job_id)).fetch_one(&self.pool).await?;
        Ok(Progress { done: (total - waiting) as u64, total: total as u64 })
    }

    async fn put_vectors(&self, space: &Space, vectors: &[(ChunkId, Option<Vec<f32>>)]) -> Result<()> {
        let mut tx = self.begin_unsynced().await?;
        put(&mut tx, space, vectors).await?;
        sqlx::query("SELECT pg_notify($1, 'progress')").bind(CHANNEL).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn nearest(&self, space: &Space, query: &[f32], limit: usize) -> Result<Vec<ChunkId>> {
        let sql = format!(
            "SELECT chunk FROM (
                 SELECT chunk, vector FROM vectors
                 WHERE (SELECT model = $2 AND dimensions = $3 FROM space)
                 ORDER BY {} <~> binary_quantize($1::vector) LIMIT $4
             ) AS shortlist
             ORDER BY vector <=> (SELECT $1::vector::halfvec) LIMIT $5",
            signs(space)
        );
        Ok(sqlx::query_scalar(AssertSqlSafe(sql))
            .bind(Vector::from(query.to_vec()))
            .bind(&space.model)
            .bind(space.dimensions as i32)
            .bind((limit * OVERSAMPLING).max(SMALLEST_SHORTLIST) as i64)
            .bind(limit as i64)
            .fetch_all(&self.pool)
            .await?)
    }
}

impl PostgresStore {
    /// Makes this the daemon whose model the library follows.
    pub async fn take_over_space(&self) -> Result<()> {
        sqlx::query("UPDATE space SET chosen_by = $1").bind(&self.daemon).execute(&self.pool).await?;
        Ok(())
    }

    /// False when the library has another space, which `chooser` did not choose.
    pub(super) async fn change_space(&self, space: &Space, chooser: Option<&str>) -> Result<bool> {
        if space.dimensions > MOST_DIMENSIONS {
            return Err(Error::invalid(format!(
                "The model gives {} dimensions, and pgvector holds {MOST_DIMENSIONS}. Choose a smaller model.",
                space.dimensions
            )).into());
        }
        let mut tx = self.pool.begin().await?;
        let chosen_by: Option<String> =
            sqlx::query_scalar("SELECT chosen_by FROM space FOR UPDATE").fetch_one(&mut *tx).await?;
        match current_space(&mut tx).await? {
            Some(current) if current == *space => return Ok(true),
            Some(_) if chooser.is_none() || chooser != chosen_by.as_deref() => return Ok(false),
            _ => {}
        }
        let rebuild = format!(
            "INSERT INTO unembedded SELECT id, document FROM chunks WHERE (SELECT model IS NOT NULL FROM space)
                 FOR KEY SHARE ON CONFLICT DO NOTHING;
             DROP INDEX IF EXISTS vectors_by_signs;
             TRUNCATE vectors;
             CREATE INDEX vectors_by_signs ON vectors USING hnsw (({}) bit_hamming_ops)",
            signs(space)
        );
        sqlx::raw_sql(AssertSqlSafe(rebuild)).execute(&mut *tx).await?;
        sqlx::query("UPDATE space SET model = $1, dimensions = $2, chosen_by = $3")
            .bind(&space.model)
            .bind(space.dimensions as i32)
            .bind(chooser)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(true)
    }

    /// Leaves this daemon's chunks to the others.
    pub(super) async fn stop_embedding(&self) -> sqlx::Result<()> {
        let query = sqlx::query(
            "WITH gone AS (DELETE FROM embedders WHERE daemon = $1 RETURNING daemon)
             UPDATE unembedded SET worker = NULL, leased_until = '-infinity' WHERE chunk = ANY (ARRAY(
                 SELECT chunk FROM unembedded WHERE worker = $1 AND EXISTS (SELECT FROM gone) FOR UPDATE SKIP LOCKED
             ))",
        );
        query.bind(&self.daemon).execute(&self.pool).await.map(drop)
    }
}

pub(super) async fn put(
    db: &mut PgConnection,
    space: &Space,
    vectors: &[(ChunkId, Option<Vec<f32>>)],
) -> sqlx::Result<()> {
    let is_current = sqlx::query("SELECT FROM space WHERE model = $1 AND dimensions = $2 FOR SHARE");
    if is_current.bind(&space.model).bind(space.dimensions as i32).fetch_optional(&mut *db).await?.is_none() {
        return Ok(());
    }
    let (chunks, vectors): (Vec<ChunkId>, Vec<Option<Vector>>) =
        vectors.iter().map(|(chunk, vector)| (*chunk, vector.clone().map(Vector::from))).unzip();
    // Leaves out the chunks that are being forgotten, and those that another daemon got to first.
    let insert = sqlx::query(
        "WITH awaited AS (
             DELETE FROM unembedded
             WHERE chunk = ANY (ARRAY(SELECT id FROM chunks WHERE id = ANY ($1) FOR KEY SHARE SKIP LOCKED))
             RETURNING chunk
         )
         INSERT INTO vectors
         SELECT chunk, vector::halfvec FROM unnest($1::bigint[], $2::vector[]) AS given (chunk, vector)
         WHERE vector IS NOT NULL AND chunk IN (SELECT chunk FROM awaited)",
    );
    insert.bind(chunks).bind(vectors).execute(db).await.map(drop)
}

/// The indexed expression, which a query must repeat exactly.
fn signs(space: &Space) -> String {
    format!("binary_quantize(vector)::bit({})", space.dimensions)
}

async fn current_space(db: &mut PgConnection) -> sqlx::Result<Option<Space>> {
    let (model, dimensions) = sqlx::query_as("SELECT model, dimensions FROM space").fetch_one(db).await?;
    Ok(space(model, dimensions))
}

pub(super) fn space(model: Option<String>, dimensions: Option<i32>) -> Option<Space> {
    Some(Space { model: model?, dimensions: dimensions? as usize })
}
