//! The cards that are a hole's documents, and where each came from.

use sqlx::{query, query_as, query_scalar, types::Json};

use super::{
    cards::select_cards,
    rows::{CardKey, CardRow, DocumentRow},
    tx::Tx,
};
use crate::error::Result;

impl Tx {
    /// Makes the card a document. Its file is saved by `save_file`.
    pub async fn save_document(&mut self, key: CardKey, document: &DocumentRow) -> Result<()> {
        query(
            "INSERT INTO documents (node_key, hole_id, name, source_key, digest, in_library, is_folder, paper, is_code)
             SELECT key, hole_id, ?2, ?3, ?4, ?5, ?6, ?7, NOT ?6 AND ifnull(?2 NOT LIKE '%.md', 0) AND EXISTS (
                 SELECT 1 FROM versions WHERE node_key = key AND number = version AND substr(markdown, 1, 3) = '```')
             FROM nodes WHERE key = ?1
             ON CONFLICT DO UPDATE SET name = ?2, source_key = ?3, digest = ?4, in_library = ?5",
        )
        .bind(key)
        .bind(&document.name)
        .bind(&document.source_key)
        .bind(&document.digest)
        .bind(document.in_library)
        .bind(document.is_folder)
        .bind(document.paper.as_ref().map(Json))
        .execute(self.db())
        .await?;
        self.journal.cards.insert(key);
        Ok(())
    }

    /// Does nothing to a card that has been erased meanwhile.
    pub async fn mark_in_library(&mut self, key: CardKey, source_key: &str, is_held: bool) -> Result<()> {
        let mark = query_scalar(
            "UPDATE documents SET source_key = ?2, in_library = ?3
             WHERE node_key = ?1 AND (source_key IS NOT ?2 OR in_library != ?3) RETURNING node_key",
        );
        let marked: Vec<CardKey> = mark.bind(key).bind(source_key).bind(is_held).fetch_all(self.db()).await?;
        self.journal.cards.extend(marked);
        Ok(())
    }

    /// Each with its card and whether it is marked as in the library: one hole's, or else all that are so marked.
    pub async fn document_sources(&mut self, hole_id: Option<&str>) -> Result<Vec<(CardKey, String, bool)>> {
        let sources = query_as(
            "SELECT node_key, source_key, in_library FROM documents WHERE hole_id = ?1 AND source_key IS NOT NULL
             UNION ALL SELECT node_key, source_key, in_library FROM documents WHERE ?1 IS NULL AND in_library",
        );
        Ok(sources.bind(hole_id).fetch_all(self.db()).await?)
    }

    /// The root, then those added later. None from the trash, and no folder's files.
    pub async fn documents(&mut self, hole_id: &str) -> Result<Vec<CardRow>> {
        let documents = query_as(select_cards!(
            "WHERE n.key IN (SELECT node_key FROM documents WHERE hole_id = ?) AND n.trashed_with IS NULL
               AND n.parent_key IS NULL ORDER BY n.key"
        ));
        Ok(documents.bind(hole_id).fetch_all(self.db()).await?)
    }

    /// Those outside the trash that came from that source or from the same bytes, in the hole or in any.
    /// PDFs come first, then those of the hole that was last used.
    pub async fn documents_like(
        &mut self,
        source_key: &str,
        digest: Option<&str>,
        hole_id: Option<&str>,
    ) -> Result<Vec<CardKey>> {
        let keys = query_scalar(
            "SELECT n.key FROM documents d CROSS JOIN nodes n ON n.key = d.node_key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE (d.source_key = ?1 OR d.digest = ?2) AND h.id = coalesce(?3, h.id)
               AND n.trashed_with IS NULL AND NOT n.shelved AND h.deleted_at IS NULL
             ORDER BY n.pdf IS NULL, h.updated_at DESC, n.key",
        );
        Ok(keys.bind(source_key).bind(digest).bind(hole_id).fetch_all(self.db()).await?)
    }
}
