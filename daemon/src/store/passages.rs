//! Reading the index of passages. No query here takes longer because a word is common or a card is long.

use std::{collections::HashSet, ops::RangeInclusive};

use sqlx::{query_as, query_scalar, types::Json};

use super::{
    passage_ids::{self, PassageId},
    rows::{CardKey, CardRow},
    tx::Tx,
};
use crate::error::Result;

/// A text beyond this is not loaded to answer an ask.
pub const LONG_TEXT_BYTES: usize = 128 << 10;
/// How much of such a text's start is kept apart.
pub const OPENING_BYTES: usize = 24_000;

#[derive(Debug, Clone, sqlx_macros::FromRow)]
pub struct PassageRow {
    pub id: PassageId,
    pub card_key: CardKey,
    pub hole_id: String,
    pub node_id: String,
    pub title: String,
    pub is_note: bool,
    /// A byte of the card's markdown.
    pub start: u32,
    pub page: Option<u32>,
    pub heading: Option<String>,
    /// In a file of code, as `path:line`.
    pub location: Option<String>,
    pub text: String,
    pub terms: String,
    pub digest: i64,
    pub vector: Option<Vec<u8>>,
}

/// One hole's part of the index, or all of it.
pub struct Corpus {
    pub ids: RangeInclusive<PassageId>,
    pub passages: u64,
    pub terms: u64,
}

/// One of a hole's documents, and where its passages are.
#[derive(sqlx_macros::FromRow)]
pub struct DocumentSpan {
    pub key: CardKey,
    pub node_id: String,
    pub title: String,
    pub first_id: PassageId,
    pub passages: i64,
}

impl Tx {
    pub async fn corpus(&mut self, hole_id: Option<&str>) -> Result<Corpus> {
        let totals = match hole_id {
            Some(id) => query_as("SELECT key, passages, terms FROM passage_holes WHERE hole_id = ?").bind(id),
            None => query_as("SELECT 0, ifnull(sum(passages), 0), ifnull(sum(terms), 0) FROM passage_holes"),
        };
        let totals: Option<(i64, u64, u64)> = totals.fetch_optional(self.db()).await?;
        let (key, passages, terms) = totals.unwrap_or_default();
        let ids = if hole_id.is_some() { passage_ids::of_hole(key) } else { 0..=PassageId::MAX };
        Ok(Corpus { ids, passages, terms })
    }

    /// For each group of terms, the first passages that hold all of it.
    pub async fn postings(
        &mut self,
        corpus: &Corpus,
        groups: &[Vec<String>],
        limit: usize,
    ) -> Result<Vec<Vec<PassageId>>> {
        let quoted = |term: &String| format!("\"{}\"", term.replace('"', "\"\""));
        let queries: Vec<_> =
            groups.iter().map(|terms| terms.iter().map(quoted).collect::<Vec<_>>().join(" AND ")).collect();
        let lists: Vec<Json<Vec<PassageId>>> = query_scalar(
            "SELECT (SELECT json_group_array(id) FROM (
                 SELECT rowid AS id FROM passage_terms
                 WHERE passage_terms MATCH j.value AND rowid >= ?2 AND rowid <= ?3 LIMIT ?4))
             FROM json_each(?1) j",
        )
        .bind(Json(queries))
        .bind(*corpus.ids.start())
        .bind(*corpus.ids.end())
        .bind(limit as i64)
        .fetch_all(self.db())
        .await?;
        Ok(lists.into_iter().map(|list| list.0).collect())
    }

    /// In the order asked for, without those that are not there. Their vectors come only if they are `model`'s.
    pub async fn passages(&mut self, ids: &[PassageId], model: Option<&str>) -> Result<Vec<PassageRow>> {
        let passages = query_as(
            "SELECT p.id, n.key AS card_key, n.hole_id, n.id AS node_id, n.title, n.kind = 'note' AS is_note,
                 p.start, p.page, p.heading, p.text, p.terms, p.digest,
                 (SELECT name || ':' || max(p.line - 1, 1) FROM documents WHERE node_key = n.key AND is_code) AS location,
                 CASE WHEN ?2 IS NOT NULL THEN
                     (SELECT vector FROM passage_vectors WHERE node_key = n.key AND digest = p.digest AND model = ?2)
                 END AS vector
             FROM json_each(?1) j CROSS JOIN passages p ON p.id = j.value CROSS JOIN nodes n ON n.key = p.node_key
             WHERE n.trashed_with IS NULL",
        );
        Ok(passages.bind(Json(ids)).bind(model).fetch_all(self.db()).await?)
    }

    /// Those from the one that holds the line onwards. Lines count from 1.
    pub async fn passages_from_line(
        &mut self,
        key: CardKey,
        line: usize,
        limit: u32,
    ) -> Result<Vec<PassageRow>> {
        let ids = query_scalar(
            "SELECT id FROM passages WHERE node_key = ?1
                 AND line >= (SELECT ifnull(max(line), 0) FROM passages WHERE node_key = ?1 AND line <= ?2)
             ORDER BY line, id LIMIT ?3",
        );
        let ids: Vec<PassageId> = ids.bind(key).bind(line as i64).bind(limit).fetch_all(self.db()).await?;
        self.passages(&ids, None).await
    }

    /// The oldest of a hole's documents, but for those left out.
    pub async fn document_spans(
        &mut self,
        hole_id: &str,
        left_out: &[String],
        limit: u32,
    ) -> Result<Vec<DocumentSpan>> {
        let spans = query_as(
            "SELECT n.key, n.id AS node_id, n.title,
                 ifnull(c.first_id, 0) AS first_id, ifnull(c.passages, 0) AS passages
             FROM documents d CROSS JOIN nodes n ON n.key = d.node_key LEFT JOIN passage_cards c ON c.node_key = n.key
             WHERE d.hole_id = ? AND n.trashed_with IS NULL AND n.parent_key IS NULL
               AND n.id NOT IN (SELECT value FROM json_each(?))
             ORDER BY d.node_key LIMIT ?",
        );
        Ok(spans.bind(hole_id).bind(Json(left_out)).bind(limit).fetch_all(self.db()).await?)
    }

    /// The cards with those ids, and all that branch from them.
    pub async fn branches(&mut self, hole_id: &str, ids: &[String]) -> Result<HashSet<CardKey>> {
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let keys = query_scalar(
            "WITH RECURSIVE down (key) AS (
                 SELECT n.key FROM json_each(?2) j CROSS JOIN nodes n ON n.hole_id = ?1 AND n.id = j.value
                 UNION SELECT n.key FROM nodes n JOIN down ON n.parent_key = down.key)
             SELECT key FROM down",
        );
        Ok(keys.bind(hole_id).bind(Json(ids)).fetch_all(self.db()).await?.into_iter().collect())
    }

    /// Their passages stay in the index, so that restoring them takes no time.
    pub async fn cards_in_trash(&mut self, hole_id: Option<&str>) -> Result<HashSet<CardKey>> {
        let keys = match hole_id {
            Some(id) => query_scalar("SELECT key FROM nodes WHERE hole_id = ? AND trashed_with IS NOT NULL").bind(id),
            None => query_scalar(
                "SELECT key FROM nodes WHERE trashed_with IS NOT NULL
                 UNION ALL SELECT key FROM nodes WHERE hole_id IN (SELECT id FROM holes WHERE deleted_at IS NOT NULL)",
            ),
        };
        Ok(keys.fetch_all(self.db()).await?.into_iter().collect())
    }

    pub async fn has_vectors(&mut self, corpus: &Corpus) -> Result<bool> {
        let any = query_scalar(
            "SELECT EXISTS (SELECT 1 FROM passage_cards INDEXED BY passage_documents
                            WHERE is_document AND first_id BETWEEN ? AND ? AND model != '')",
        );
        Ok(any.bind(*corpus.ids.start()).bind(*corpus.ids.end()).fetch_one(self.db()).await?)
    }

    /// Of each document that `model` has embedded, after the id of its first passage.
    pub async fn signs(&mut self, corpus: &Corpus, model: &str) -> Result<Vec<(PassageId, Vec<u8>)>> {
        let signs = query_as(
            "SELECT first_id, signs FROM passage_cards INDEXED BY passage_documents
             WHERE is_document AND first_id BETWEEN ? AND ? AND model = ?",
        );
        Ok(signs.bind(*corpus.ids.start()).bind(*corpus.ids.end()).bind(model).fetch_all(self.db()).await?)
    }

    /// The start of a long card's text, which is quick to get. None for any other card.
    pub async fn opening(&mut self, card: &CardRow) -> Result<Option<String>> {
        if card.length <= LONG_TEXT_BYTES {
            return Ok(None);
        }
        let opening = query_scalar::<_, Option<String>>(
            "SELECT opening FROM passage_cards
             WHERE node_key = ?1 AND NOT EXISTS (SELECT 1 FROM stale_passages WHERE node_key = ?1)",
        );
        Ok(opening.bind(card.key).fetch_optional(self.db()).await?.flatten())
    }
}
