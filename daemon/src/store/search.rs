use sqlx::{query, query_as, query_scalar};

use super::{NodeKey, Tx};
use crate::error::Result;

impl Tx {
    pub async fn unindexed(&mut self, limit: u32) -> Result<Vec<NodeKey>> {
        Ok(query_scalar("SELECT node_key FROM unindexed LIMIT ?").bind(limit).fetch_all(self.db()).await?)
    }

    pub async fn index(&mut self, key: NodeKey, title: &str, body: &str) -> Result<()> {
        let index = query("INSERT OR REPLACE INTO search (rowid, title, body) VALUES (?, ?, ?)");
        index.bind(key).bind(title).bind(body).execute(self.db()).await?;
        query("DELETE FROM unindexed WHERE node_key = ?").bind(key).execute(self.db()).await?;
        Ok(())
    }

    /// The best cards that hold every phrase or any, each with its hole's title. A phrase may end mid-word.
    pub async fn search(
        &mut self,
        phrases: &[String],
        needs_all: bool,
        hole_id: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(NodeKey, String)>> {
        let quoted: Vec<String> =
            phrases.iter().map(|phrase| format!("\"{}\"*", phrase.replace('"', " "))).collect();
        let search = query_as(
            "SELECT n.key, h.title
             FROM search CROSS JOIN nodes n ON n.key = search.rowid CROSS JOIN holes h ON h.id = n.hole_id
             WHERE search MATCH ?1 AND h.id = coalesce(?2, h.id) AND n.trashed_with IS NULL AND h.deleted_at IS NULL
             ORDER BY bm25(search, 4.0, 1.0) LIMIT ?3",
        );
        Ok(search
            .bind(quoted.join(if needs_all { " AND " } else { " OR " }))
            .bind(hole_id)
            .bind(limit as i64)
            .fetch_all(self.db())
            .await?)
    }
}
