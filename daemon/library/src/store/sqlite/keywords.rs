//! The keyword index: FTS5, and the counts that it is slow to give.

use std::collections::HashMap;

use async_trait::async_trait;
use sqlx::{SqliteConnection, types::Json};

use super::{Durability, SqliteStore, vectors};
use crate::store::{Candidate, Chunk, ChunkId, Corpus, Counts, KeywordIndex, Result, Space, TermChange};

#[async_trait]
impl KeywordIndex for SqliteStore {
    async fn corpus(&self) -> Result<Corpus> {
        let mut tx = self.db.readers.begin().await?;
        let query = sqlx::query_as("SELECT chunks, terms, EXISTS (SELECT 1 FROM unembedded) FROM corpus");
        let (chunks, terms, awaits_embedding) = query.fetch_one(&mut *tx).await?;
        let space = vectors::current_space(&mut tx).await?;
        Ok(Corpus { chunks, terms, space, may_change_space: true, awaits_embedding })
    }

    async fn chunk_counts(&self, terms: &[String]) -> Result<HashMap<String, u64>> {
        let query = sqlx::query_as("SELECT term, chunks FROM json_each(?) JOIN terms ON term = value");
        Ok(query.bind(Json(terms)).fetch_all(&self.db.readers).await?.into_iter().collect())
    }

    async fn best_with_any(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>> {
        let sql = "SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY bm25(keywords) LIMIT ?";
        self.matching(sql, terms, " OR ", limit).await
    }

    async fn newest_with_all(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>> {
        let sql = "SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY rowid DESC LIMIT ?";
        self.matching(sql, terms, " AND ", limit).await
    }

    async fn with_stale_terms(&self) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT max(document) FROM stale_terms").fetch_one(&self.db.readers).await?)
    }

    async fn renew_terms(&self, document: i64, changes: &[TermChange]) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let taken = sqlx::query("DELETE FROM stale_terms WHERE document = ?").bind(document);
        if taken.execute(&mut *tx).await?.rows_affected() > 0 && !changes.is_empty() {
            unindex(&mut tx, document).await?;
            for TermChange { chunk, new, .. } in changes {
                let update = sqlx::query("UPDATE chunks SET terms = ? WHERE id = ?");
                update.bind(new).bind(chunk).execute(&mut *tx).await?;
            }
            let all = sqlx::query_as("SELECT * FROM chunks WHERE document = ?").bind(document);
            let chunks: Vec<Chunk> = all.fetch_all(&mut *tx).await?;
            index(&mut tx, document, &chunks).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn candidates(&self, chunks: &[ChunkId], space: Option<&Space>) -> Result<Vec<Candidate>> {
        let mut tx = self.db.readers.begin().await?;
        let comparable = space.is_some() && vectors::current_space(&mut tx).await?.as_ref() == space;
        let rows: Vec<(ChunkId, String, Option<Vec<u8>>)> = sqlx::query_as(
            "SELECT id, terms, vector FROM chunks LEFT JOIN vectors ON chunk = id AND ?
             WHERE id IN (SELECT value FROM json_each(?))",
        )
        .bind(comparable)
        .bind(Json(chunks))
        .fetch_all(&mut *tx)
        .await?;
        let candidate = |(id, terms, bytes): (_, _, Option<Vec<u8>>)| Candidate {
            id,
            terms,
            vector: bytes.as_deref().map(crate::vector::decode),
        };
        Ok(rows.into_iter().map(candidate).collect())
    }
}

impl SqliteStore {
    async fn matching(
        &self,
        sql: &'static str,
        terms: &[String],
        operator: &str,
        limit: usize,
    ) -> Result<Vec<ChunkId>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let quoted: Vec<_> = terms.iter().map(|term| format!("\"{}\"", term.replace('"', "\"\""))).collect();
        Ok(sqlx::query_scalar(sql)
            .bind(quoted.join(operator))
            .bind(limit as i64)
            .fetch_all(&self.db.readers)
            .await?)
    }
}

pub(super) async fn index(db: &mut SqliteConnection, document: i64, chunks: &[Chunk]) -> sqlx::Result<()> {
    sqlx::query("INSERT INTO keywords (rowid, terms) SELECT id, terms FROM chunks WHERE document = ?")
        .bind(document)
        .execute(&mut *db)
        .await?;
    let terms: Vec<_> = chunks.iter().map(|chunk| chunk.terms.as_str()).collect();
    adjust_counts(db, &terms, 1).await
}

/// Call before the document's chunks are deleted. Returns their ids.
pub(super) async fn unindex(db: &mut SqliteConnection, document: i64) -> sqlx::Result<Vec<ChunkId>> {
    sqlx::query(
        "INSERT INTO keywords (keywords, rowid, terms)
         SELECT 'delete', id, terms FROM chunks WHERE document = ?",
    )
    .bind(document)
    .execute(&mut *db)
    .await?;
    let chunks: Vec<(ChunkId, String)> = sqlx::query_as("SELECT id, terms FROM chunks WHERE document = ?")
        .bind(document)
        .fetch_all(&mut *db)
        .await?;
    let (ids, terms): (Vec<_>, Vec<_>) = chunks.iter().map(|(id, terms)| (*id, terms.as_str())).unzip();
    adjust_counts(db, &terms, -1).await?;
    Ok(ids)
}

async fn adjust_counts(db: &mut SqliteConnection, chunks: &[&str], step: i64) -> sqlx::Result<()> {
    let mut counts = Counts::default();
    chunks.iter().for_each(|terms| counts.add(terms, step));
    sqlx::query(
        "INSERT INTO terms SELECT key, value FROM json_each(?) WHERE true
         ON CONFLICT DO UPDATE SET chunks = chunks + excluded.chunks",
    )
    .bind(Json(&counts.terms))
    .execute(&mut *db)
    .await?;
    if step < 0 {
        let unused =
            sqlx::query("DELETE FROM terms WHERE term IN (SELECT key FROM json_each(?)) AND chunks <= 0");
        unused.bind(Json(&counts.terms)).execute(&mut *db).await?;
    }
    let totals = sqlx::query("UPDATE corpus SET chunks = chunks + ?, terms = terms + ?");
    totals.bind(counts.chunks).bind(counts.length).execute(db).await.map(drop)
}
