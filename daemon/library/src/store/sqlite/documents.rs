//! Documents, their chunks, and the folders they come from.

use async_trait::async_trait;
use sqlx::{FromRow, QueryBuilder, Row, SqliteConnection, sqlite::SqliteRow, types::Json};

use super::{Durability, SqliteStore, jobs, keywords, now, vectors};
use crate::store::{
    Body, CHUNKS_PER_STATEMENT, Chunk, ChunkId, DocumentRow, DocumentStore, Filter, Identity, JobRow,
    NewDocument, Passage, Result, Space, forgotten_key, forgotten_keys, lease_lost, to_word,
};

#[async_trait]
impl DocumentStore for SqliteStore {
    async fn put_document(&self, document: &NewDocument, claim: Option<&JobRow>) -> Result<bool> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        if let Some(claim) = claim {
            let held = sqlx::query("SELECT 1 FROM jobs WHERE number = ? AND attempt = ?");
            let held = held.bind(claim.number).bind(claim.attempt).fetch_optional(&mut *tx).await?;
            held.ok_or_else(lease_lost)?;
        }
        let is_outdated = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM documents WHERE origin = ?2 AND ticket > ?1)
                 OR EXISTS (SELECT 1 FROM json_each(?3) JOIN forgotten ON forgotten.key = value WHERE ticket > ?1)",
        );
        let Identity { ticket, origin, .. } = &document.identity;
        if is_outdated
            .bind(ticket)
            .bind(origin)
            .bind(Json(forgotten_keys(origin)))
            .fetch_one(&mut *tx)
            .await?
        {
            return Ok(false);
        }
        let replaced: Vec<i64> =
            sqlx::query_scalar("SELECT number FROM documents WHERE id = ? OR origin = ?")
                .bind(&document.identity.id)
                .bind(&document.identity.origin)
                .fetch_all(&mut *tx)
                .await?;
        let deleted = delete(&mut tx, &replaced).await?;
        let number = insert_document(&mut tx, document).await?;
        insert_chunks(&mut tx, number, &document.chunks).await?;
        keywords::index(&mut tx, number, &document.chunks).await?;
        tx.commit().await?;
        self.drop_signs(deleted).await;
        Ok(true)
    }

    async fn mark_forgotten(&self, origin: &str) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let ticket = jobs::draw_ticket(&mut tx).await?;
        let mark = sqlx::query("REPLACE INTO forgotten VALUES (?, ?); UPDATE corpus SET awaits_scrub = 1");
        mark.bind(forgotten_key(origin)).bind(ticket).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn set_disk(&self, numbers: &[i64], disk: &str) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let update =
            sqlx::query("UPDATE documents SET disk = ? WHERE number IN (SELECT value FROM json_each(?))");
        update.bind(disk).bind(Json(numbers)).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn find_documents(&self, filter: Filter<'_>) -> Result<Vec<DocumentRow>> {
        let (sql, value) = match filter {
            Filter::Id(id) => ("SELECT * FROM documents WHERE id = ?", id),
            Filter::Origin(origin) => ("SELECT * FROM documents WHERE origin = ?", origin),
            Filter::Source(source) => ("SELECT * FROM documents WHERE source = ?", source),
            // '0' is the character after '/'.
            Filter::Under(folder) => (
                "SELECT * FROM documents WHERE origin > ?1 || '/' AND origin < ?1 || '0' ORDER BY origin",
                folder.trim_end_matches('/'),
            ),
        };
        Ok(sqlx::query_as(sql).bind(value).fetch_all(&self.db.readers).await?)
    }

    async fn chunks_of(&self, documents: &[i64]) -> Result<Vec<ChunkId>> {
        let chunks =
            sqlx::query_scalar("SELECT id FROM chunks WHERE document IN (SELECT value FROM json_each(?))");
        Ok(chunks.bind(Json(documents)).fetch_all(&self.db.readers).await?)
    }

    async fn document_page(&self, before: i64, limit: usize) -> Result<(Vec<DocumentRow>, u64)> {
        let page = sqlx::query_as("SELECT * FROM documents WHERE number < ? ORDER BY number DESC LIMIT ?")
            .bind(before)
            .bind(limit as i64)
            .fetch_all(&self.db.readers)
            .await?;
        Ok((page, sqlx::query_scalar("SELECT count(*) FROM documents").fetch_one(&self.db.readers).await?))
    }

    async fn body(&self, document: &DocumentRow) -> Result<Option<Body>> {
        let query = sqlx::query_scalar("SELECT body FROM bodies WHERE document = ?").bind(document.number);
        Ok(query.fetch_optional(&self.db.readers).await?.map(|Json(body)| body))
    }

    async fn delete_documents(&self, numbers: &[i64]) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Synced).await?;
        let deleted = delete(&mut tx, numbers).await?;
        tx.commit().await?;
        self.drop_signs(deleted).await;
        Ok(())
    }

    async fn assign_folder(&self, folder: &str, job_id: &str) -> Result<()> {
        let (mut tx, _turn) = self.write(Durability::Committed).await?;
        let query = sqlx::query("UPDATE documents SET job_id = ? WHERE folder = ?");
        query.bind(job_id).bind(folder).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn watched_folders(&self) -> Result<Vec<String>> {
        Ok(sqlx::query_scalar("SELECT path FROM watched_folders").fetch_all(&self.db.readers).await?)
    }

    async fn set_watched(&self, folder: &str, watched: bool) -> Result<()> {
        let sql = match watched {
            true => "INSERT OR IGNORE INTO watched_folders VALUES (?)",
            false => "DELETE FROM watched_folders WHERE path = ?",
        };
        let (mut tx, _turn) = self.write(Durability::Synced).await?;
        sqlx::query(sql).bind(folder).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn passages(&self, chunks: &[ChunkId]) -> Result<Vec<Passage>> {
        let query = sqlx::query_as(
            "SELECT chunks.id AS chunk, position, line, page, seconds, heading, terms, content, documents.*
             FROM json_each(?) AS wanted
             JOIN chunks ON chunks.id = wanted.value
             JOIN documents ON number = document
             ORDER BY wanted.key",
        );
        Ok(query.bind(Json(chunks)).fetch_all(&self.db.readers).await?)
    }
}

impl SqliteStore {
    /// A document's chunks in order, each with its vector if it has one in `space`.
    pub async fn chunks_of(
        &self,
        document: &DocumentRow,
        space: Option<&Space>,
    ) -> Result<Vec<(Chunk, Option<Vec<f32>>)>> {
        let mut tx = self.db.readers.begin().await?;
        let comparable = vectors::current_space(&mut tx).await?.as_ref() == space;
        let query = sqlx::query(
            "SELECT * FROM chunks LEFT JOIN vectors ON chunk = id AND ? WHERE document = ? ORDER BY position",
        );
        let read = |row: SqliteRow| {
            Ok((
                Chunk::from_row(&row)?,
                row.try_get::<Option<&[u8]>, _>("vector")?.map(crate::vector::decode),
            ))
        };
        Ok(query.bind(comparable).bind(document.number).try_map(read).fetch_all(&mut *tx).await?)
    }
}

async fn insert_document(db: &mut SqliteConnection, document: &NewDocument) -> sqlx::Result<i64> {
    let identity = &document.identity;
    let number = sqlx::query(
        "INSERT INTO documents (id, origin, source, job_id, folder, fingerprint, disk, ticket,
                                title, category, metadata, chunk_count, updated_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(&identity.id)
    .bind(&identity.origin)
    .bind(&identity.source)
    .bind(&identity.job_id)
    .bind(&identity.folder)
    .bind(&identity.fingerprint)
    .bind(&identity.disk)
    .bind(identity.ticket)
    .bind(&document.title)
    .bind(to_word(document.category))
    .bind(Json(&document.metadata))
    .bind(document.chunks.len() as i64)
    .bind(now())
    .execute(&mut *db)
    .await?
    .last_insert_rowid();
    sqlx::query("INSERT INTO bodies VALUES (?, ?)")
        .bind(number)
        .bind(Json(&document.body))
        .execute(db)
        .await?;
    Ok(number)
}

async fn insert_chunks(db: &mut SqliteConnection, document: i64, chunks: &[Chunk]) -> sqlx::Result<()> {
    for (batch, first) in chunks.chunks(CHUNKS_PER_STATEMENT).zip((0..).step_by(CHUNKS_PER_STATEMENT)) {
        let mut insert = QueryBuilder::new(
            "INSERT INTO chunks (document, position, line, page, seconds, heading, terms, content)",
        );
        insert.push_values(batch.iter().zip(first..), |mut row, (chunk, position): (&Chunk, u32)| {
            row.push_bind(document).push_bind(position).push_bind(chunk.line);
            row.push_bind(chunk.page).push_bind(chunk.seconds).push_bind(&chunk.heading);
            row.push_bind(&chunk.terms).push_bind(&chunk.content);
        });
        insert.build().persistent(false).execute(&mut *db).await?;
    }
    let queue = sqlx::query("INSERT INTO unembedded SELECT id, document FROM chunks WHERE document = ?");
    queue.bind(document).execute(db).await.map(drop)
}

/// Returns the chunks that went with the documents.
async fn delete(db: &mut SqliteConnection, numbers: &[i64]) -> sqlx::Result<Vec<ChunkId>> {
    let mut chunks = Vec::new();
    for &number in numbers {
        chunks.extend(keywords::unindex(db, number).await?);
        sqlx::query("DELETE FROM documents WHERE number = ?").bind(number).execute(&mut *db).await?;
    }
    Ok(chunks)
}
