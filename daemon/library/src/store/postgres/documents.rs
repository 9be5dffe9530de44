//! Documents, their chunks, and the folders they come from.

use async_trait::async_trait;
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow};

use super::{PostgresStore, keywords, text, to_json};
use crate::store::{
    Body, CHUNKS_PER_STATEMENT, Chunk, ChunkId, Counts, DocumentRow, DocumentStore, Filter, Identity, JobRow,
    NewDocument, Passage, Result, forgotten_key, forgotten_keys, from_json, lease_lost, to_word,
};

#[async_trait]
impl DocumentStore for PostgresStore {
    async fn put_document(&self, document: &NewDocument, claim: Option<&JobRow>) -> Result<bool> {
        let mut tx = self.begin_unsynced().await?;
        if let Some(claim) = claim {
            // This lock lets the lease be renewed, and keeps the job from being claimed or cancelled.
            let held = sqlx::query("SELECT FROM jobs WHERE number = $1 AND attempt = $2 FOR KEY SHARE");
            let held = held.bind(claim.number).bind(claim.attempt).fetch_optional(&mut *tx).await?;
            held.ok_or_else(lease_lost)?;
        }
        self.lock_source(&mut tx, &document.identity).await?;
        let origin = self.qualified(&document.identity.origin);
        let is_outdated = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM documents WHERE origin = $2 AND ticket > $1)
                 OR EXISTS (SELECT FROM forgotten WHERE key = ANY ($3) AND ticket > $1)",
        );
        let is_outdated =
            is_outdated.bind(document.identity.ticket).bind(&origin).bind(forgotten_keys(&origin));
        if is_outdated.fetch_one(&mut *tx).await? {
            return Ok(false);
        }
        let (_, counts) = self.replace(&mut tx, document, None).await?;
        keywords::apply(&mut tx, &counts).await?;
        tx.commit().await?;
        Ok(true)
    }

    async fn mark_forgotten(&self, origin: &str) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        // Waits for the documents that are being stored, so that each is either refused or there to delete.
        sqlx::query("SELECT pg_advisory_xact_lock(0, 0)").execute(&mut *tx).await?;
        let mark = sqlx::query(
            "INSERT INTO forgotten VALUES ($1, nextval('tickets'))
             ON CONFLICT (key) DO UPDATE SET ticket = excluded.ticket",
        );
        mark.bind(forgotten_key(&self.qualified(origin))).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    async fn set_disk(&self, numbers: &[i64], disk: &str) -> Result<()> {
        let update = sqlx::query("UPDATE documents SET disk = $1 WHERE number = ANY ($2)");
        update.bind(disk).bind(numbers).execute(&self.pool).await?;
        Ok(())
    }

    async fn find_documents(&self, filter: Filter<'_>) -> Result<Vec<DocumentRow>> {
        let (sql, value) = match filter {
            Filter::Id(id) => ("SELECT * FROM documents WHERE id = $1", text(id).into()),
            Filter::Origin(origin) => ("SELECT * FROM documents WHERE origin = $1", self.qualified(origin)),
            Filter::Source(source) => {
                ("SELECT * FROM documents WHERE md5(source) = md5($1) AND source = $1", text(source).into())
            }
            // '0' is the character after '/'.
            Filter::Under(folder) => (
                "SELECT * FROM documents
                 WHERE left(origin, 600) BETWEEN left($1 || '/', 600) AND left($1 || '0', 600)
                   AND starts_with(origin, $1 || '/')
                 ORDER BY origin",
                self.qualified(folder).trim_end_matches('/').to_owned(),
            ),
        };
        Ok(sqlx::query(sql).bind(value).try_map(|row| self.document_row(&row)).fetch_all(&self.pool).await?)
    }

    async fn chunks_of(&self, documents: &[i64]) -> Result<Vec<ChunkId>> {
        let chunks = sqlx::query_scalar("SELECT id FROM chunks WHERE document = ANY($1)");
        Ok(chunks.bind(documents).fetch_all(&self.pool).await?)
    }

    async fn document_page(&self, before: i64, limit: usize) -> Result<(Vec<DocumentRow>, u64)> {
        let page = sqlx::query("SELECT * FROM documents WHERE number < $1 ORDER BY number DESC LIMIT $2")
            .bind(before)
            .bind(limit as i64)
            .try_map(|row| self.document_row(&row))
            .fetch_all(&self.pool)
            .await?;
        let total: i64 = sqlx::query_scalar("SELECT count(*) FROM documents").fetch_one(&self.pool).await?;
        Ok((page, total as u64))
    }

    async fn body(&self, document: &DocumentRow) -> Result<Option<Body>> {
        let query = sqlx::query("SELECT body FROM bodies WHERE document = $1").bind(document.number);
        Ok(query.try_map(|row: PgRow| from_json(row.try_get("body")?)).fetch_optional(&self.pool).await?)
    }

    async fn delete_documents(&self, numbers: &[i64]) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        let counts = delete(&mut tx, numbers).await?;
        keywords::apply(&mut tx, &counts).await?;
        Ok(tx.commit().await?)
    }

    async fn assign_folder(&self, folder: &str, job_id: &str) -> Result<()> {
        let mut files = self.find_documents(Filter::Under(folder)).await?;
        files.retain(|file| file.identity.folder.as_deref() == Some(folder));
        sqlx::query("UPDATE documents SET job_id = $1 WHERE number = ANY ($2)")
            .bind(text(job_id))
            .bind(files.iter().map(|file| file.number).collect::<Vec<_>>())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    async fn watched_folders(&self) -> Result<Vec<String>> {
        let query =
            sqlx::query_scalar("SELECT path FROM watched_folders WHERE starts_with(path, $1) ORDER BY path");
        let folders = query.bind(&self.own_paths).fetch_all(&self.pool).await?;
        Ok(folders.into_iter().map(|folder| self.unqualified(folder)).collect())
    }

    async fn set_watched(&self, folder: &str, watched: bool) -> Result<()> {
        let sql = match watched {
            true => "INSERT INTO watched_folders VALUES ($1) ON CONFLICT DO NOTHING",
            false => "DELETE FROM watched_folders WHERE path = $1",
        };
        sqlx::query(sql).bind(self.qualified(folder)).execute(&self.pool).await?;
        Ok(())
    }

    async fn passages(&self, chunks: &[ChunkId]) -> Result<Vec<Passage>> {
        let query = sqlx::query(
            "SELECT chunk, position, line, page, seconds, heading, terms, content, documents.*
             FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (chunk, place)
             JOIN chunks ON chunks.id = chunk
             JOIN documents ON number = document
             ORDER BY place",
        );
        Ok(query.bind(chunks).try_map(|row| self.passage(&row)).fetch_all(&self.pool).await?)
    }
}

impl PostgresStore {
    /// Two daemons with one new source would each find nothing to replace.
    pub(super) async fn lock_source(&self, db: &mut PgConnection, identity: &Identity) -> sqlx::Result<()> {
        let lock = sqlx::query(
            "SELECT pg_advisory_xact_lock_shared(0, 0),
                    pg_advisory_xact_lock(1, hashtext($1)), pg_advisory_xact_lock(2, hashtext($2))",
        );
        lock.bind(text(&identity.id)).bind(self.qualified(&identity.origin)).execute(db).await.map(drop)
    }

    /// Call after [`Self::lock_source`]. Returns the new chunks in order, and the change to the counts,
    /// which the caller must apply.
    pub(super) async fn replace(
        &self,
        db: &mut PgConnection,
        document: &NewDocument,
        updated_at: Option<i64>,
    ) -> sqlx::Result<(Vec<ChunkId>, Counts)> {
        let identity = &document.identity;
        let (id, origin) = (text(&identity.id), self.qualified(&identity.origin));
        let replaced = sqlx::query_scalar("SELECT number FROM documents WHERE id = $1 OR origin = $2");
        let replaced = replaced.bind(&*id).bind(&origin).fetch_all(&mut *db).await?;
        let mut counts = delete(db, &replaced).await?;
        let number = sqlx::query_scalar(
            "WITH added AS (
                 INSERT INTO documents (id, origin, source, job_id, folder, fingerprint,
                                        title, category, metadata, chunk_count, updated_at, disk, ticket)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, coalesce($11, milliseconds(now())), $13, $14)
                 RETURNING number
             )
             INSERT INTO bodies SELECT number, $12 FROM added RETURNING document",
        )
        .bind(&*id)
        .bind(&origin)
        .bind(text(&identity.source))
        .bind(identity.job_id.as_deref().map(text))
        .bind(identity.folder.as_deref().map(|folder| self.qualified(folder)))
        .bind(&identity.fingerprint)
        .bind(document.title.as_deref().map(text))
        .bind(to_word(document.category))
        .bind(to_json(&document.metadata)?)
        .bind(document.chunks.len() as i64)
        .bind(updated_at)
        .bind(to_json(&document.body)?)
        .bind(&identity.disk)
        .bind(identity.ticket)
        .fetch_one(&mut *db)
        .await?;
        let mut ids = Vec::new();
        for batch in document.chunks.chunks(CHUNKS_PER_STATEMENT) {
            let added = insert_chunks(db, number, ids.len(), batch).await?;
            keywords::index(db, &added, batch).await?;
            ids.extend(added);
        }
        document.chunks.iter().for_each(|chunk| counts.add(&chunk.terms, 1));
        Ok((ids, counts))
    }

    fn document_row(&self, row: &PgRow) -> sqlx::Result<DocumentRow> {
        DocumentRow::from_row(row).map(|document| self.localized(document))
    }

    fn passage(&self, row: &PgRow) -> sqlx::Result<Passage> {
        Passage::from_row(row)
            .map(|passage| Passage { document: self.localized(passage.document), ..passage })
    }

    fn localized(&self, mut document: DocumentRow) -> DocumentRow {
        document.identity.origin = self.unqualified(document.identity.origin);
        document.identity.folder = document.identity.folder.map(|folder| self.unqualified(folder));
        document
    }
}

async fn insert_chunks(
    db: &mut PgConnection,
    document: i64,
    first_position: usize,
    chunks: &[Chunk],
) -> sqlx::Result<Vec<ChunkId>> {
    let numbers = |of: fn(&Chunk) -> Option<u32>| {
        chunks.iter().map(|chunk| of(chunk).map(i64::from)).collect::<Vec<_>>()
    };
    let texts = |of: fn(&Chunk) -> Option<&str>| {
        chunks.iter().map(|chunk| Some(text(of(chunk)?).into_owned())).collect::<Vec<_>>()
    };
    sqlx::query_scalar(
        "WITH added AS (
             INSERT INTO chunks (document, position, line, page, seconds, heading, terms, content)
             SELECT $1, $2 + place - 1, line, page, seconds, heading, terms, content
             FROM unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::text[], $8::text[])
                 WITH ORDINALITY AS given (line, page, seconds, heading, terms, content, place)
             RETURNING id, position
         ), queued AS (INSERT INTO unembedded SELECT id, $1 FROM added)
         SELECT id FROM added ORDER BY position",
    )
    .bind(document)
    .bind(first_position as i64)
    .bind(numbers(|chunk| Some(chunk.line)))
    .bind(numbers(|chunk| chunk.page))
    .bind(numbers(|chunk| chunk.seconds))
    .bind(texts(|chunk| chunk.heading.as_deref()))
    .bind(texts(|chunk| Some(&chunk.terms)))
    .bind(texts(|chunk| Some(&chunk.content)))
    .fetch_all(db)
    .await
}

/// Counts only what this transaction removed, since another daemon may be deleting the same.
async fn delete(db: &mut PgConnection, numbers: &[i64]) -> sqlx::Result<Counts> {
    let mut counts = Counts::default();
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    for number in numbers {
        sqlx::query("SELECT FROM documents WHERE number = $1 FOR UPDATE")
            .bind(number)
            .execute(&mut *db)
            .await?;
        let chunks =
            sqlx::query_scalar::<_, String>("DELETE FROM chunks WHERE document = $1 RETURNING terms");
        chunks.bind(number).fetch_all(&mut *db).await?.iter().for_each(|terms| counts.add(terms, -1));
        sqlx::query("DELETE FROM documents WHERE number = $1").bind(number).execute(&mut *db).await?;
    }
    Ok(counts)
}
