//! What is in the trash, and erasing it.

use std::collections::HashSet;

use sqlx::{query, query_as, query_scalar};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

/// A deleted card, with what was deleted along with it.
#[derive(sqlx_macros::FromRow)]
pub struct BranchRow {
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    pub title: String,
    pub cards: u32,
}

impl Tx {
    /// Newest first. Those of a hole that is itself in the trash are left out.
    pub async fn trashed_branches(&mut self) -> Result<Vec<BranchRow>> {
        let branches = query_as(
            "SELECT h.id AS hole_id, h.title AS hole_title, n.id AS node_id, n.title, cards
             FROM (SELECT trashed_with AS key, count(*) AS cards FROM nodes
                   WHERE trashed_with IS NOT NULL GROUP BY trashed_with) AS deletion
             CROSS JOIN nodes n ON n.key = deletion.key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE h.deleted_at IS NULL ORDER BY n.key DESC",
        );
        Ok(branches.fetch_all(self.db()).await?)
    }

    pub async fn trashed_holes(&mut self) -> Result<Vec<String>> {
        Ok(query_scalar("SELECT id FROM holes WHERE deleted_at IS NOT NULL AND NOT arriving")
            .fetch_all(self.db())
            .await?)
    }

    /// Its sessions stay, so that their agents can be told.
    pub async fn erase_hole(&mut self, hole_id: &str) -> Result<()> {
        query("UPDATE nodes SET trashed_with = key WHERE hole_id = ?")
            .bind(hole_id)
            .execute(self.db())
            .await?;
        self.erase_trashed_cards(hole_id).await?;
        self.delete_hole(hole_id).await
    }

    /// The assets that deleted branches name, and no other card.
    pub async fn assets_only_in_trash(&mut self, hole_id: &str) -> Result<HashSet<String>> {
        let names = query_scalar(
            "WITH texts (is_trashed, text) AS (
                 SELECT trashed_with IS NOT NULL, markdown FROM nodes JOIN versions ON node_key = key
                 WHERE hole_id = ?1
                 UNION ALL SELECT trashed_with IS NOT NULL, group_concat(text, '' ORDER BY position)
                 FROM nodes JOIN chunks ON node_key = key WHERE hole_id = ?1 GROUP BY key
                 UNION ALL SELECT trashed_with IS NOT NULL, concat(origin, pdf) FROM nodes WHERE hole_id = ?1)
             SELECT name FROM assets
             WHERE hole_id = ?1 AND EXISTS (SELECT 1 FROM nodes WHERE hole_id = ?1 AND trashed_with IS NOT NULL)
               AND (SELECT min(is_trashed) FROM texts
                    WHERE instr(text, 'asset:' || name) OR instr(text, json_quote(name)))",
        );
        Ok(names.bind(hole_id).fetch_all(self.db()).await?.into_iter().collect())
    }

    pub async fn erase_branches(&mut self, hole_id: &str) -> Result<()> {
        for name in self.assets_only_in_trash(hole_id).await? {
            let erase = query("DELETE FROM assets WHERE hole_id = ? AND name = ?");
            erase.bind(hole_id).bind(name).execute(self.db()).await?;
        }
        self.erase_trashed_cards(hole_id).await
    }

    async fn erase_trashed_cards(&mut self, hole_id: &str) -> Result<()> {
        query("UPDATE erasing SET has_traces = 1, last_node_key = max(last_node_key, (SELECT ifnull(max(key), 0) FROM nodes))")
            .execute(self.db())
            .await?;
        let trashed = query_scalar("SELECT key FROM nodes WHERE hole_id = ? AND trashed_with IS NOT NULL");
        let keys: Vec<CardKey> = trashed.bind(hole_id).fetch_all(self.db()).await?;
        self.delete_cards(&keys).await
    }

    /// An index keeps a deleted card's words until its segments are merged.
    pub async fn drop_erased_words(&mut self) -> Result<()> {
        let optimize = query(
            "INSERT INTO search (search) VALUES ('optimize');
             INSERT INTO passage_terms (passage_terms) VALUES ('optimize')",
        );
        optimize.execute(self.db()).await?;
        Ok(())
    }

    pub async fn has_traces(&mut self) -> Result<bool> {
        Ok(query_scalar("SELECT has_traces FROM erasing").fetch_one(self.db()).await?)
    }

    pub async fn mark_traces_gone(&mut self) -> Result<()> {
        query("UPDATE erasing SET has_traces = 0").execute(self.db()).await?;
        Ok(())
    }
}
