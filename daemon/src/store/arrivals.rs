//! Holes that an import is still writing, which no other query finds.

use sqlx::{query, query_scalar};

use super::{
    rows::{CardKey, HoleRow},
    tx::Tx,
};
use crate::error::Result;

impl Tx {
    pub async fn insert_arriving_hole(&mut self, hole: &HoleRow) -> Result<()> {
        self.insert_hole(hole).await?;
        let hide = query("UPDATE holes SET arriving = 1, deleted_at = created_at WHERE id = ?");
        hide.bind(&hole.id).execute(self.db()).await?;
        Ok(())
    }

    pub async fn mark_arrived(&mut self, hole_id: &str) -> Result<()> {
        let show = query("UPDATE holes SET arriving = 0, deleted_at = NULL WHERE id = ?");
        show.bind(hole_id).execute(self.db()).await?;
        self.journal.holes.insert(hole_id.into());
        Ok(())
    }

    pub async fn arriving_holes(&mut self) -> Result<Vec<String>> {
        Ok(query_scalar("SELECT id FROM holes WHERE arriving").fetch_all(self.db()).await?)
    }

    /// Deletes its newest cards, so never a parent before its child. False when it had none left.
    pub async fn discard_arriving_cards(&mut self, hole_id: &str, most: u32) -> Result<bool> {
        let newest = query_scalar(
            "SELECT key FROM nodes WHERE hole_id = ? AND trashed_with IS NULL ORDER BY key DESC LIMIT ?",
        );
        let keys: Vec<CardKey> = newest.bind(hole_id).bind(most).fetch_all(self.db()).await?;
        self.delete_cards(&keys).await?;
        Ok(!keys.is_empty())
    }

    /// Deletes one that has no cards left. Returns the files that only it named.
    pub async fn discard_arriving_hole(&mut self, hole_id: &str) -> Result<Vec<String>> {
        let files = query_scalar(
            "SELECT file FROM assets WHERE hole_id = ?1 EXCEPT SELECT file FROM assets WHERE hole_id != ?1",
        );
        let files = files.bind(hole_id).fetch_all(self.db()).await?;
        self.delete_hole(hole_id).await?;
        Ok(files)
    }
}
