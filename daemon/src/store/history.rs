//! Which versions a card has, and which of them may go.

use sqlx::{query, query_as, query_scalar};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

impl Tx {
    /// Newest first.
    pub async fn version_numbers(&mut self, key: CardKey, before: u32, limit: u32) -> Result<Vec<u32>> {
        let numbers = query_scalar(
            "SELECT number FROM versions WHERE node_key = ? AND number < ? ORDER BY number DESC LIMIT ?",
        );
        Ok(numbers.bind(key).bind(before).bind(limit).fetch_all(self.db()).await?)
    }

    /// The table of versions that may be thinned out is called `passing_versions`.
    pub async fn mark_thinnable(&mut self, key: CardKey, number: u32, saved_at: i64) -> Result<()> {
        let mark = query("INSERT OR REPLACE INTO passing_versions VALUES (?, ?, ?)");
        mark.bind(key).bind(number).bind(saved_at).execute(self.db()).await?;
        Ok(())
    }

    /// Numbers, and when each was saved. Newest first.
    pub async fn thinnable_versions(&mut self, key: CardKey) -> Result<Vec<(u32, i64)>> {
        let saves =
            query_as("SELECT number, saved_at FROM passing_versions WHERE node_key = ? ORDER BY number DESC");
        Ok(saves.bind(key).fetch_all(self.db()).await?)
    }

    pub async fn drop_thinnable_version(&mut self, key: CardKey, number: u32) -> Result<()> {
        for statement in [
            "DELETE FROM passing_versions WHERE node_key = ? AND number = ?",
            "DELETE FROM versions WHERE node_key = ? AND number = ?",
        ] {
            query(statement).bind(key).bind(number).execute(self.db()).await?;
        }
        Ok(())
    }
}
