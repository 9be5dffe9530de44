use sqlx::{query, query_as};

use super::tx::Tx;
use crate::error::Result;

/// The local file that a hole was opened from.
#[derive(Debug, Clone, Default, sqlx_macros::FromRow)]
pub struct FileRow {
    pub hole_id: String,
    pub path: String,
    pub following: bool,
    /// How the file looked when it was last read.
    pub stamp: String,
    pub problem: Option<String>,
}

impl Tx {
    pub async fn save_file(&mut self, file: &FileRow) -> Result<()> {
        query("INSERT OR REPLACE INTO source_files VALUES (?, ?, ?, ?, ?)")
            .bind(&file.hole_id)
            .bind(&file.path)
            .bind(file.following)
            .bind(&file.stamp)
            .bind(&file.problem)
            .execute(self.db())
            .await?;
        self.journal.holes.insert(file.hole_id.clone());
        Ok(())
    }

    pub async fn file(&mut self, hole_id: &str) -> Result<Option<FileRow>> {
        Ok(query_as("SELECT * FROM source_files WHERE hole_id = ?")
            .bind(hole_id)
            .fetch_optional(self.db())
            .await?)
    }

    /// With a path, the holes that follow it, those in the trash too. Without, all that are to be watched.
    pub async fn followed_files(&mut self, path: Option<&str>) -> Result<Vec<FileRow>> {
        let files = query_as(
            "SELECT f.* FROM source_files f CROSS JOIN holes h ON h.id = f.hole_id
             WHERE following AND coalesce(path = ?, h.deleted_at IS NULL)",
        );
        Ok(files.bind(path).fetch_all(self.db()).await?)
    }
}
