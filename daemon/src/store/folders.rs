//! The files of a folder, which are documents that hang from it.

use sqlx::{query, query_as, query_scalar};

use super::{
    cards::select_cards,
    rows::{CardKey, CardRow},
    tx::Tx,
};
use crate::error::Result;

#[derive(sqlx_macros::FromRow)]
pub struct FolderFile {
    pub key: CardKey,
    /// Within the folder.
    pub name: String,
    pub stamp: String,
    pub shelved: bool,
}

impl Tx {
    /// Those outside the trash that are on this machine: one hole's, or all that were never read to their end.
    pub async fn folders(&mut self, hole_id: Option<&str>) -> Result<Vec<CardRow>> {
        let folders = query_as(select_cards!(
            "WHERE n.key IN (SELECT node_key FROM documents INDEXED BY folders
                             WHERE is_folder AND source_key IS NOT NULL AND coalesce(hole_id = ?, digest IS NULL))
               AND n.trashed_with IS NULL AND (SELECT deleted_at IS NULL FROM holes WHERE id = n.hole_id)
             ORDER BY n.key"
        ));
        Ok(folders.bind(hole_id).fetch_all(self.db()).await?)
    }

    /// With those in the trash.
    pub async fn folder_files(&mut self, folder: CardKey) -> Result<Vec<FolderFile>> {
        let files = query_as(
            "SELECT n.key, d.name, d.stamp, n.shelved FROM nodes n CROSS JOIN documents d ON d.node_key = n.key
             WHERE n.parent_key = ?",
        );
        Ok(files.bind(folder).fetch_all(self.db()).await?)
    }

    pub async fn unshelve(&mut self, key: CardKey) -> Result<()> {
        let unshelve = query(
            "UPDATE nodes SET shelved = 0 WHERE key = ?1;
             UPDATE documents SET following = 1
             WHERE node_key = ?1 AND path IS NOT NULL AND (SELECT pdf IS NULL FROM nodes WHERE key = ?1)",
        );
        unshelve.bind(key).execute(self.db()).await?;
        self.journal.cards.insert(key);
        self.journal.followed_files = true;
        Ok(())
    }

    /// For a file that has gone. One that was opened or is cited stays.
    pub async fn drop_from_shelf(&mut self, key: CardKey) -> Result<()> {
        let unused = query_scalar(
            "SELECT key FROM nodes n WHERE key = ? AND shelved
                 AND NOT EXISTS (SELECT 1 FROM links WHERE hole_id = n.hole_id AND node_id = n.id)
                 AND NOT EXISTS (SELECT 1 FROM citations WHERE source_key = n.key)",
        );
        let keys: Vec<CardKey> = unused.bind(key).fetch_all(self.db()).await?;
        self.retire_keys().await?;
        self.delete_cards(&keys).await
    }

    /// A key is never given twice, as work in the background may still hold it.
    async fn retire_keys(&mut self) -> Result<()> {
        let retire =
            query("UPDATE erasing SET last_node_key = max(last_node_key, (SELECT max(key) FROM nodes))");
        retire.execute(self.db()).await?;
        Ok(())
    }

    /// The files that nobody has opened, but that a card cites.
    pub async fn cited_from_shelf(&mut self, hole_id: &str) -> Result<Vec<CardRow>> {
        let cited = query_as(select_cards!(
            "WHERE n.hole_id = ?1 AND n.id IN (SELECT node_id FROM links WHERE hole_id = ?1)
               AND n.shelved AND n.trashed_with IS NULL ORDER BY n.key"
        ));
        Ok(cited.bind(hole_id).fetch_all(self.db()).await?)
    }
}
