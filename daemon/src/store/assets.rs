use std::collections::HashSet;

use sqlx::{query, query_as, query_scalar};

use super::{journal::Alteration, rows::AssetRow, tx::Tx};
use crate::error::Result;

impl Tx {
    pub async fn put_assets(&mut self, hole_id: &str, assets: Vec<AssetRow>) -> Result<()> {
        for AssetRow { name, file } in &assets {
            let put = query("INSERT OR REPLACE INTO assets VALUES (?, ?, ?)");
            put.bind(hole_id).bind(name).bind(file).execute(self.db()).await?;
        }
        if !assets.is_empty() {
            self.journal.enter(hole_id, Alteration::Assets(assets));
        }
        Ok(())
    }

    pub async fn asset_file(&mut self, hole_id: &str, name: &str) -> Result<Option<String>> {
        let find = query_scalar("SELECT file FROM assets WHERE hole_id = ? AND name = ?");
        Ok(find.bind(hole_id).bind(name).fetch_optional(self.db()).await?)
    }

    /// The files that any hole names.
    pub async fn files_in_use(&mut self) -> Result<HashSet<String>> {
        Ok(query_scalar("SELECT DISTINCT file FROM assets").fetch_all(self.db()).await?.into_iter().collect())
    }

    pub async fn set_alias(
        &mut self,
        hole_id: &str,
        agent_id: &str,
        name: &str,
        stored_as: &str,
    ) -> Result<()> {
        let set = query("INSERT OR REPLACE INTO asset_aliases VALUES (?, ?, ?, ?)");
        set.bind(hole_id).bind(agent_id).bind(name).bind(stored_as).execute(self.db()).await?;
        Ok(())
    }

    /// The agent's names that differ from the hole's, each with the hole's.
    pub async fn aliases(&mut self, hole_id: &str, agent_id: &str) -> Result<Vec<(String, String)>> {
        let aliases = query_as(
            "SELECT name, stored_as FROM asset_aliases WHERE hole_id = ? AND agent_id = ? AND name != stored_as",
        );
        Ok(aliases.bind(hole_id).bind(agent_id).fetch_all(self.db()).await?)
    }

    pub async fn assets(&mut self, hole_id: &str) -> Result<Vec<AssetRow>> {
        Ok(query_as("SELECT name, file FROM assets WHERE hole_id = ?")
            .bind(hole_id)
            .fetch_all(self.db())
            .await?)
    }
}
