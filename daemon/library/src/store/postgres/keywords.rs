//! The keyword index: GIN finds the chunks, and BM25 is worked out from the counts kept beside them.

use std::collections::{BTreeMap, HashMap};

use async_trait::async_trait;
use pgvector::Vector;
use sqlx::{PgConnection, types::Json};

use super::{PostgresStore, vectors};
use crate::{
    store::{Candidate, Chunk, ChunkId, Corpus, Counts, KeywordIndex, Result, Space, TermChange},
    vector::normalized,
};

/// Reading this many of the newest chunks is quicker than the index, when the terms are common.
const NEWEST_READ_FIRST: i64 = 1_000;

#[async_trait]
impl KeywordIndex for PostgresStore {
    async fn corpus(&self) -> Result<Corpus> {
        let query = sqlx::query_as(
            "SELECT chunks, terms, EXISTS (SELECT FROM unembedded), model, dimensions,
                    model IS NULL OR chosen_by IS NOT DISTINCT FROM $1
             FROM corpus, space",
        );
        let (chunks, terms, awaits_embedding, model, dimensions, may_change_space): (i64, i64, _, _, _, _) =
            query.bind(&self.daemon).fetch_one(&self.pool).await?;
        let space = vectors::space(model, dimensions);
        Ok(Corpus { chunks: chunks as u64, terms: terms as u64, space, may_change_space, awaits_embedding })
    }

    async fn chunk_counts(&self, terms: &[String]) -> Result<HashMap<String, u64>> {
        let query =
            sqlx::query_as::<_, (String, i64)>("SELECT term, chunks FROM terms WHERE term = ANY ($1)");
        let counts = query.bind(terms).fetch_all(&self.pool).await?;
        Ok(counts.into_iter().map(|(term, chunks)| (term, chunks as u64)).collect())
    }

    /// One index scan for each term, so the time goes with the entries that match. 1.2 and 0.75 are BM25's usual values.
    async fn best_with_any(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>> {
        let query = sqlx::query_scalar(
            "WITH wanted AS MATERIALIZED (
                 SELECT term, corpus.terms::float8 / greatest(corpus.chunks, 1) AS average_length,
                        ln(1 + (corpus.chunks - terms.chunks + 0.5::float8) / (terms.chunks + 0.5::float8)) AS rarity
                 FROM terms, corpus WHERE term = ANY ($1)
             )
             SELECT chunk FROM wanted, LATERAL (
                 SELECT chunk, length, (counts -> term)::int AS count FROM keywords WHERE counts ? term OFFSET 0
             ) AS found
             GROUP BY chunk
             ORDER BY sum(rarity * count / (count + 1.2 * (0.25 + 0.75 * (length / average_length)))) DESC, chunk
             LIMIT $2",
        );
        Ok(query.bind(terms).bind(limit as i64).fetch_all(&self.pool).await?)
    }

    async fn newest_with_all(&self, terms: &[String], limit: usize) -> Result<Vec<ChunkId>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let recent = sqlx::query_scalar(
            "SELECT chunk FROM (SELECT chunk, counts FROM keywords ORDER BY chunk DESC LIMIT $3) AS newest
             WHERE counts ?& $1 LIMIT $2",
        );
        let recent =
            recent.bind(terms).bind(limit as i64).bind(NEWEST_READ_FIRST).fetch_all(&self.pool).await?;
        if recent.len() == limit {
            return Ok(recent);
        }
        // `OFFSET 0` keeps the planner from walking every chunk in order instead.
        let indexed = sqlx::query_scalar(
            "SELECT chunk FROM (SELECT chunk FROM keywords WHERE counts ?& $1 OFFSET 0) AS found
             ORDER BY chunk DESC LIMIT $2",
        );
        Ok(indexed.bind(terms).bind(limit as i64).fetch_all(&self.pool).await?)
    }

    async fn with_stale_terms(&self) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT max(document) FROM stale_terms").fetch_one(&self.pool).await?)
    }

    async fn renew_terms(&self, document: i64, changes: &[TermChange]) -> Result<()> {
        let mut tx = self.begin_unsynced().await?;
        // The lock that a deletion takes first, so that each counts what the other left.
        sqlx::query("SELECT FROM documents WHERE number = $1 FOR UPDATE")
            .bind(document)
            .execute(&mut *tx)
            .await?;
        let taken = sqlx::query("DELETE FROM stale_terms WHERE document = $1").bind(document);
        if taken.execute(&mut *tx).await?.rows_affected() > 0 && !changes.is_empty() {
            let (mut counts, mut ids, mut chunks) = (Counts::default(), Vec::new(), Vec::new());
            for TermChange { chunk, old, new } in changes {
                counts.add(old, -1);
                counts.add(new, 1);
                ids.push(*chunk);
                chunks.push(Chunk { terms: new.clone(), ..Chunk::default() });
            }
            let update = sqlx::query(
                "WITH unindexed AS (DELETE FROM keywords WHERE chunk = ANY ($1))
                 UPDATE chunks SET terms = fresh FROM unnest($1::bigint[], $2::text[]) AS given (chunk, fresh)
                 WHERE id = given.chunk",
            );
            let terms: Vec<_> = changes.iter().map(|change| change.new.as_str()).collect();
            update.bind(&ids).bind(terms).execute(&mut *tx).await?;
            index(&mut tx, &ids, &chunks).await?;
            apply(&mut tx, &counts).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn candidates(&self, chunks: &[ChunkId], space: Option<&Space>) -> Result<Vec<Candidate>> {
        let rows: Vec<(ChunkId, String, Option<Vector>)> = sqlx::query_as(
            "SELECT id, terms, (
                 SELECT vector::vector FROM vectors
                 WHERE chunk = id AND (SELECT model = $2 AND dimensions = $3 FROM space)
             )
             FROM chunks WHERE id = ANY ($1) ORDER BY id",
        )
        .bind(chunks)
        .bind(space.map(|space| &space.model))
        .bind(space.map(|space| space.dimensions as i32))
        .fetch_all(&self.pool)
        .await?;
        let candidate = |(id, terms, vector): (_, _, Option<Vector>)| Candidate {
            id,
            terms,
            vector: vector.map(|vector| normalized(vector.into())),
        };
        Ok(rows.into_iter().map(candidate).collect())
    }
}

pub(super) async fn index(db: &mut PgConnection, ids: &[ChunkId], chunks: &[Chunk]) -> sqlx::Result<()> {
    let (mut lengths, mut counts) = (Vec::<i32>::new(), Vec::new());
    for chunk in chunks {
        let mut of_chunk = BTreeMap::<&str, i32>::new();
        chunk.terms.split_ascii_whitespace().for_each(|term| *of_chunk.entry(term).or_default() += 1);
        lengths.push(of_chunk.values().sum());
        counts.push(Json(of_chunk));
    }
    let insert =
        sqlx::query("INSERT INTO keywords SELECT * FROM unnest($1::bigint[], $2::int[], $3::jsonb[])");
    insert.bind(ids).bind(lengths).bind(counts).execute(db).await.map(drop)
}

/// Writers take turns from here to their commit, so this should be a transaction's last step.
pub(super) async fn apply(db: &mut PgConnection, counts: &Counts) -> sqlx::Result<()> {
    let totals = sqlx::query("UPDATE corpus SET chunks = chunks + $1, terms = terms + $2");
    totals.bind(counts.chunks).bind(counts.length).execute(&mut *db).await?;
    let (terms, steps): (Vec<&str>, Vec<i64>) = counts
        .terms
        .iter()
        .filter(|(_, step)| **step != 0)
        .map(|(term, step)| (term.as_str(), *step))
        .unzip();
    sqlx::query(
        "INSERT INTO terms SELECT * FROM unnest($1::text[], $2::bigint[])
         ON CONFLICT (term) DO UPDATE SET chunks = terms.chunks + excluded.chunks",
    )
    .bind(&terms)
    .bind(&steps)
    .execute(&mut *db)
    .await?;
    if steps.iter().any(|step| *step < 0) {
        sqlx::query("DELETE FROM terms WHERE term = ANY ($1) AND chunks <= 0")
            .bind(terms)
            .execute(db)
            .await?;
    }
    Ok(())
}
