//! Writing the index of passages.

use std::ops::Range;

use serde::Serialize;
use sqlx::{query, query_as, query_scalar, types::Json};

use super::{passage_ids::PassageId, rows::CardKey, tx::Tx};
use crate::error::Result;

/// A card whose passages are out of date.
#[derive(sqlx_macros::FromRow)]
pub struct StaleCard {
    pub key: CardKey,
    pub title: String,
    pub is_document: bool,
    /// False for a PDF whose text is only a notice.
    pub has_words: bool,
    pub changes: i64,
}

/// What a hole's index is waiting for.
#[derive(sqlx_macros::FromRow)]
pub struct Backlog {
    pub has_documents: bool,
    /// Counted no further than was asked.
    pub other_cards: u32,
    pub has_unread_pdf: bool,
}

#[derive(Serialize)]
pub struct NewPassage {
    pub id: PassageId,
    pub node_key: CardKey,
    pub start: usize,
    pub line: u32,
    pub page: Option<u32>,
    pub digest: i64,
    pub term_count: usize,
    pub heading: Option<String>,
    pub text: String,
    pub terms: String,
}

/// A document whose passages lack vectors.
#[derive(sqlx_macros::FromRow)]
pub struct Unembedded {
    pub key: CardKey,
    pub first_id: PassageId,
    pub passages: i64,
    pub generation: i64,
}

impl Tx {
    /// The one with the newest such card.
    pub async fn hole_with_stale_passages(&mut self) -> Result<Option<String>> {
        let hole = query_scalar(
            "SELECT hole_id FROM stale_passages WHERE hole_id NOT IN (SELECT id FROM holes WHERE arriving)
             ORDER BY node_key DESC LIMIT 1",
        );
        Ok(hole.fetch_optional(self.db()).await?)
    }

    /// Only the PDFs that were added after `pdfs_since` count.
    pub async fn backlog(&mut self, hole_id: &str, count_to: u32, pdfs_since: &str) -> Result<Backlog> {
        let backlog = query_as(
            "SELECT EXISTS (SELECT 1 FROM stale_passages WHERE hole_id = ?1 AND is_document = 1) AS has_documents,
                 (SELECT count(*) FROM (SELECT 1 FROM stale_passages WHERE hole_id = ?1 AND is_document = 0 LIMIT ?2))
                     AS other_cards,
                 EXISTS (SELECT 1 FROM nodes INDEXED BY pdfs_without_text
                         WHERE pdf ->> 'text' = 'extracting' AND hole_id = ?1 AND created_at > ?3) AS has_unread_pdf",
        );
        Ok(backlog.bind(hole_id).bind(count_to).bind(pdfs_since).fetch_one(self.db()).await?)
    }

    /// Documents first, and the newest first.
    pub async fn stale_cards(&mut self, hole_id: &str, limit: u32) -> Result<Vec<StaleCard>> {
        let cards = query_as(
            "SELECT n.key, n.title, s.is_document, s.changes,
                 ifnull(n.pdf ->> 'text', '') NOT IN ('extracting', 'missing') AS has_words
             FROM stale_passages s CROSS JOIN nodes n ON n.key = s.node_key
             WHERE s.hole_id = ? ORDER BY s.is_document DESC, s.node_key DESC LIMIT ?",
        );
        Ok(cards.bind(hole_id).bind(limit).fetch_all(self.db()).await?)
    }

    /// None when the hole has been erased.
    pub async fn enrol_hole(&mut self, hole_id: &str) -> Result<Option<i64>> {
        let enrol = query_scalar(
            "INSERT INTO passage_holes (hole_id) SELECT id FROM holes WHERE id = ?
             ON CONFLICT DO UPDATE SET passages = passages RETURNING key",
        );
        Ok(enrol.bind(hole_id).fetch_all(self.db()).await?.pop())
    }

    /// Puts `passages` in place of all in those ranges, but none of a card that has been erased.
    /// It is one statement for the index, because FTS5 writes a segment for each.
    pub async fn replace_passages(
        &mut self,
        ranges: &[Range<PassageId>],
        passages: &[NewPassage],
    ) -> Result<()> {
        let replace = query(
            "DELETE FROM passages WHERE id IN (
                 SELECT p.id FROM json_each(?1) j CROSS JOIN passages p
                 WHERE p.id >= j.value ->> 'start' AND p.id < j.value ->> 'end');
             INSERT INTO passages
             SELECT value ->> 'id', value ->> 'node_key', value ->> 'start', value ->> 'line', value ->> 'page',
                 value ->> 'digest', value ->> 'term_count', value ->> 'heading', value ->> 'text', value ->> 'terms'
             FROM json_each(?2) WHERE EXISTS (SELECT 1 FROM nodes n WHERE n.key = value ->> 'node_key');
             INSERT INTO passage_terms (rowid, terms)
             SELECT p.id, p.terms FROM json_each(?1) j CROSS JOIN passages p
             WHERE p.id >= j.value ->> 'start' AND p.id < j.value ->> 'end' ORDER BY p.id",
        );
        replace.bind(Json(ranges)).bind(Json(passages)).execute(self.db()).await?;
        Ok(())
    }

    /// A card that has changed since it was read stays out of date.
    pub async fn finish_passages(
        &mut self,
        card: &StaleCard,
        ids: Range<PassageId>,
        opening: Option<&str>,
    ) -> Result<()> {
        query(
            "INSERT INTO passage_cards (node_key, first_id, passages, is_document, opening)
             SELECT node_key, ?3, ?4, is_document, ?5 FROM stale_passages WHERE node_key = ?1
             ON CONFLICT DO UPDATE SET first_id = ?3, passages = ?4, opening = ?5,
                 generation = generation + 1, model = '', signs = NULL;
             DELETE FROM stale_passages WHERE node_key = ?1 AND changes = ?2",
        )
        .bind(card.key)
        .bind(card.changes)
        .bind(ids.start)
        .bind(ids.end - ids.start)
        .bind(opening)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// The newest outside the trash.
    pub async fn unembedded(&mut self, model: &str) -> Result<Option<Unembedded>> {
        let next = query_as(
            "SELECT n.key, first_id, passages, generation
             FROM passage_cards INDEXED BY passage_documents_by_model
             CROSS JOIN nodes n ON n.key = node_key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE is_document AND model != ? AND n.trashed_with IS NULL AND h.deleted_at IS NULL
             ORDER BY n.key DESC LIMIT 1",
        );
        Ok(next.bind(model).fetch_optional(self.db()).await?)
    }

    /// For the passage's text as `digest` names it. Does nothing if that has changed or gone.
    pub async fn put_vector(&mut self, id: PassageId, digest: i64, model: &str, vector: &[u8]) -> Result<()> {
        let put = query(
            "INSERT OR REPLACE INTO passage_vectors
             SELECT node_key, digest, ?3, ?4 FROM passages WHERE id = ?1 AND digest = ?2",
        );
        put.bind(id).bind(digest).bind(model).bind(vector).execute(self.db()).await?;
        Ok(())
    }

    /// Drops the vectors of earlier texts. A card that was indexed again meanwhile still lacks its own.
    pub async fn finish_embedding(&mut self, card: &Unembedded, model: &str, signs: &[u8]) -> Result<()> {
        let finish = query(
            "UPDATE passage_cards SET model = ?3, signs = ?4 WHERE node_key = ?1 AND generation = ?2;
             DELETE FROM passage_vectors
             WHERE node_key = ?1 AND digest NOT IN (SELECT digest FROM passages WHERE node_key = ?1)",
        );
        finish.bind(card.key).bind(card.generation).bind(model).bind(signs).execute(self.db()).await?;
        Ok(())
    }
}
