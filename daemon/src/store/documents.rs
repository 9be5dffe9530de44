//! The cards that are a hole's documents, and where each came from.

use sqlx::{query, query_as};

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
            "INSERT INTO documents (node_key, hole_id, name, source_key, digest, in_library)
             SELECT key, hole_id, ?2, ?3, ?4, ?5 FROM nodes WHERE key = ?1
             ON CONFLICT DO UPDATE SET name = ?2, source_key = ?3, digest = ?4, in_library = ?5",
        )
        .bind(key)
        .bind(&document.name)
        .bind(&document.source_key)
        .bind(&document.digest)
        .bind(document.in_library)
        .execute(self.db())
        .await?;
        self.journal.cards.insert(key);
        Ok(())
    }

    /// The root, then those added later. None from the trash.
    pub async fn documents(&mut self, hole_id: &str) -> Result<Vec<CardRow>> {
        let documents = query_as(select_cards!(
            "WHERE n.key IN (SELECT node_key FROM documents WHERE hole_id = ?) AND n.trashed_with IS NULL
             ORDER BY n.key"
        ));
        Ok(documents.bind(hole_id).fetch_all(self.db()).await?)
    }
}
