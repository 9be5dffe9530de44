//! The local files that documents were read from.

use sqlx::{query_as, query_scalar};

use super::{
    rows::{CardKey, FileRow},
    tx::Tx,
};
use crate::error::Result;

impl Tx {
    pub async fn save_file(&mut self, file: &FileRow) -> Result<()> {
        let save = query_scalar(
            "UPDATE documents SET path = ?2, following = ?3, stamp = ?4, problem = ?5 WHERE node_key = ?1;
             SELECT h.id FROM nodes n JOIN holes h ON h.id = n.hole_id AND h.root_id = n.id WHERE n.key = ?1",
        );
        let save = save.bind(file.card_key).bind(&file.path).bind(file.following).bind(&file.stamp);
        // A hole shows the file of its root.
        let holes: Vec<String> = save.bind(&file.problem).fetch_all(self.db()).await?;
        self.journal.holes.extend(holes);
        self.journal.cards.insert(file.card_key);
        self.journal.followed_files = true;
        Ok(())
    }

    pub async fn file(&mut self, key: CardKey) -> Result<Option<FileRow>> {
        let file = query_as("SELECT * FROM documents WHERE node_key = ? AND path IS NOT NULL");
        Ok(file.bind(key).fetch_optional(self.db()).await?)
    }

    /// With a path, the documents that follow it, those in the trash too. Without, all that are to be watched.
    pub async fn followed_files(&mut self, path: Option<&str>) -> Result<Vec<FileRow>> {
        let files = query_as(
            "SELECT d.* FROM documents d CROSS JOIN nodes n ON n.key = d.node_key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE following AND coalesce(path = ?, h.deleted_at IS NULL AND n.trashed_with IS NULL)",
        );
        Ok(files.bind(path).fetch_all(self.db()).await?)
    }

    /// Whether this transaction may have changed which files are followed.
    pub fn alters_followed_files(&self) -> bool {
        self.journal.followed_files
    }
}
