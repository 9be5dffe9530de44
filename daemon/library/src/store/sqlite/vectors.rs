//! Vector search in two passes: every vector's signs in memory, then the best few hundred in full.

use async_trait::async_trait;
use rabbithole_wire::library::Progress;
use sqlx::{QueryBuilder, SqliteConnection, SqlitePool, types::Json};

use super::{Durability, SqliteStore};
use crate::{
    signs::{self, Signs},
    store::{ChunkId, OVERSAMPLING, Result, Space, VectorIndex},
    vector::{decode, dot, encode},
};

const SIGNS_PER_READ: i64 = 50_000;

#[async_trait]
impl VectorIndex for SqliteStore {
    async fn adopt_space(&self, space: &Space) -> Result<bool> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        if current_space(&mut tx).await?.as_ref() == Some(space) {
            return Ok(true);
        }
        sqlx::query(
            "DELETE FROM vectors;
             DELETE FROM signs;
             INSERT OR IGNORE INTO unembedded SELECT id, document FROM chunks, corpus WHERE model IS NOT NULL;
             UPDATE corpus SET model = ?, dimensions = ?",
        )
        .bind(&space.model)
        .bind(space.dimensions as i64)
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
        *self.signs.write().await = None;
        Ok(true)
    }

    async fn unembedded(&self, limit: usize) -> Result<Vec<ChunkId>> {
        let query = sqlx::query_scalar("SELECT chunk FROM unembedded ORDER BY chunk DESC LIMIT ?");
        Ok(query.bind(limit as i64).fetch_all(&self.db.readers).await?)
    }

    async fn embedding_progress(&self, job_id: &str) -> Result<Progress> {
        let query = sqlx::query_as(
            "SELECT coalesce(sum(chunk_count), 0),
                    coalesce(sum((SELECT count(*) FROM unembedded WHERE document = number)), 0)
             FROM documents WHERE job_id = ?",
        );
        let (total, waiting): (u64, u64) = query.bind(job_id).fetch_one(&self.db.readers).await?;
        Ok(Progress { done: total - waiting, total })
    }

    async fn put_vectors(&self, space: &Space, vectors: &[(ChunkId, Option<Vec<f32>>)]) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        if current_space(&mut tx).await?.as_ref() != Some(space) {
            return Ok(());
        }
        // Leaves out the chunks that were forgotten in the meantime.
        let awaited: Vec<ChunkId> = sqlx::query_scalar(
            "DELETE FROM unembedded WHERE chunk IN (SELECT value FROM json_each(?)) RETURNING chunk",
        )
        .bind(Json(vectors.iter().map(|(id, _)| id).collect::<Vec<_>>()))
        .fetch_all(&mut *tx)
        .await?;
        let added: Vec<_> = (vectors.iter().filter(|(id, _)| awaited.contains(id)))
            .filter_map(|(id, vector)| Some((*id, vector.as_deref()?)))
            .collect();
        insert(&mut tx, "vectors", &added, encode).await?;
        insert(&mut tx, "signs", &added, signs::of).await?;
        tx.commit().await?;
        if let Some(cached) = self.signs.write().await.as_mut().filter(|cached| cached.space() == space) {
            added.iter().for_each(|(id, vector)| cached.extend(&[*id], &signs::of(vector)));
        }
        Ok(())
    }

    async fn nearest(&self, space: &Space, query: &[f32], limit: usize) -> Result<Vec<ChunkId>> {
        let shortlist = self.shortlist(space, query, limit * OVERSAMPLING).await?;
        let rows: Vec<(ChunkId, Vec<u8>)> = sqlx::query_as(
            "SELECT chunk, vector FROM vectors
             WHERE chunk IN (SELECT value FROM json_each(?))
               AND (SELECT model = ? AND dimensions = ? FROM corpus)",
        )
        .bind(Json(shortlist))
        .bind(&space.model)
        .bind(space.dimensions as i64)
        .fetch_all(&self.db.readers)
        .await?;
        let mut scored: Vec<_> = rows.iter().map(|(id, bytes)| (dot(query, &decode(bytes)), *id)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(scored.into_iter().take(limit).map(|(_, id)| id).collect())
    }
}

impl SqliteStore {
    async fn shortlist(&self, space: &Space, query: &[f32], limit: usize) -> Result<Vec<ChunkId>> {
        let (cache, readers) = (self.signs.clone(), self.db.readers.clone());
        let (space, query) = (space.clone(), query.to_vec());
        // A task of its own, so that a caller who gives up still leaves the cache filled for the next.
        let search = tokio::spawn(async move {
            let mut signs = cache.clone().read_owned().await;
            if signs.is_none() {
                drop(signs);
                let mut empty = cache.write_owned().await;
                if empty.is_none() {
                    *empty = load_signs(&readers).await?;
                }
                signs = empty.downgrade();
            }
            let scan = move || {
                let signs = signs.as_ref().filter(|signs| *signs.space() == space);
                signs.map(|signs| signs.nearest(&query, limit)).unwrap_or_default()
            };
            Ok(tokio::task::spawn_blocking(scan).await?)
        });
        search.await?
    }

    pub(super) async fn drop_signs(&self, chunks: Vec<ChunkId>) {
        if !chunks.is_empty()
            && let Some(signs) = self.signs.write().await.as_mut()
        {
            signs.remove(chunks);
        }
    }
}

async fn insert(
    db: &mut SqliteConnection,
    table: &str,
    vectors: &[(ChunkId, &[f32])],
    encode: fn(&[f32]) -> Vec<u8>,
) -> sqlx::Result<()> {
    if vectors.is_empty() {
        return Ok(());
    }
    let mut insert = QueryBuilder::new(format!("INSERT INTO {table} "));
    insert.push_values(vectors, |mut row, (id, vector)| {
        row.push_bind(id).push_bind(encode(vector));
    });
    insert.build().execute(db).await.map(drop)
}

async fn load_signs(readers: &SqlitePool) -> Result<Option<Signs>> {
    let mut tx = readers.begin().await?;
    let Some(space) = current_space(&mut tx).await? else { return Ok(None) };
    let mut signs = Signs::new(space);
    let mut after = 0;
    loop {
        // Rows are joined inside SQLite, since handing over each one would cost more than reading it.
        let (Json(ids), bits): (Json<Vec<ChunkId>>, Option<Vec<u8>>) = sqlx::query_as(
            "SELECT json_group_array(chunk), CAST(group_concat(bits, '') AS BLOB)
             FROM (SELECT chunk, bits FROM signs WHERE chunk > ? ORDER BY chunk LIMIT ?)",
        )
        .bind(after)
        .bind(SIGNS_PER_READ)
        .fetch_one(&mut *tx)
        .await?;
        let Some((last, bits)) = ids.last().zip(bits) else { return Ok(Some(signs)) };
        signs.extend(&ids, &bits);
        after = *last;
    }
}

pub(super) async fn current_space(db: &mut SqliteConnection) -> sqlx::Result<Option<Space>> {
    let query = sqlx::query_as("SELECT model, dimensions FROM corpus WHERE model IS NOT NULL");
    let row: Option<(String, u32)> = query.fetch_optional(db).await?;
    Ok(row.map(|(model, dimensions)| Space { model, dimensions: dimensions as usize }))
}
