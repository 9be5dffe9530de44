use sqlx::{query, query_as, query_scalar};

use super::Tx;
use crate::error::Result;

impl Tx {
    pub async fn put_asset(&mut self, hole_id: &str, name: &str, file: &str) -> Result<()> {
        let put = query("INSERT OR REPLACE INTO assets VALUES (?, ?, ?)");
        put.bind(hole_id).bind(name).bind(file).execute(self.db()).await?;
        Ok(())
    }

    pub async fn asset_file(&mut self, hole_id: &str, name: &str) -> Result<Option<String>> {
        let find = query_scalar("SELECT file FROM assets WHERE hole_id = ? AND name = ?");
        Ok(find.bind(hole_id).bind(name).fetch_optional(self.db()).await?)
    }

    /// Names and their files.
    pub async fn assets(&mut self, hole_id: &str) -> Result<Vec<(String, String)>> {
        Ok(query_as("SELECT name, file FROM assets WHERE hole_id = ?")
            .bind(hole_id)
            .fetch_all(self.db())
            .await?)
    }
}
