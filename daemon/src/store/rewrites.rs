//! The rewrites that have been stored, by the ids that their senders gave them.

use sqlx::{query, query_scalar};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

impl Tx {
    pub async fn version_made_by(&mut self, key: CardKey, write_id: &str) -> Result<Option<u32>> {
        let find = query_scalar("SELECT number FROM rewrites WHERE node_key = ? AND write_id = ?");
        Ok(find.bind(key).bind(write_id).fetch_optional(self.db()).await?)
    }

    pub async fn record_rewrite(&mut self, key: CardKey, write_id: &str, number: u32) -> Result<()> {
        let record = query("INSERT INTO rewrites VALUES (?, ?, ?)");
        record.bind(key).bind(write_id).bind(number).execute(self.db()).await?;
        Ok(())
    }
}
