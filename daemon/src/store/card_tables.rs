//! The tables whose rows belong to a card or to a hole, and go when it does.

use sqlx::{query, types::Json};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

macro_rules! delete_from {
    ($($table:literal),* ; $condition:literal) => {
        concat!($("DELETE FROM ", $table, " WHERE ", $condition, ";"),*)
    };
}

// The first migration's tables. Every later one says ON DELETE CASCADE, which a test holds it to.
const DELETE_OF_CARDS: &str = concat!(
    delete_from!("attempts", "asks", "chunks", "versions", "kept_for_export"; "node_key IN (SELECT value FROM json_each(?1))"),
    "DELETE FROM nodes WHERE key IN (SELECT value FROM json_each(?1))"
);
const DELETE_OF_HOLE: &str =
    concat!(delete_from!("assets", "briefings", "views"; "hole_id = ?1"), "DELETE FROM holes WHERE id = ?1");

impl Tx {
    /// For good, with all their rows.
    pub(super) async fn delete_cards(&mut self, keys: &[CardKey]) -> Result<()> {
        query(DELETE_OF_CARDS).bind(Json(keys)).execute(self.db()).await?;
        Ok(())
    }

    /// For good, once it has no cards.
    pub(super) async fn delete_hole(&mut self, hole_id: &str) -> Result<()> {
        query(DELETE_OF_HOLE).bind(hole_id).execute(self.db()).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rabbithole_home::Home;
    use sqlx::query_scalar;

    use super::*;
    use crate::store::Store;

    #[tokio::test]
    async fn no_table_outlives_the_card_or_hole_that_it_names() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(&Home::locate(Some(dir.path().into())).unwrap()).await.unwrap();
        let mut tx = store.read().await.unwrap();
        let forgotten = query_scalar(
            "SELECT DISTINCT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND t.name != 'nodes'
               AND (c.name IN ('node_key', 'card_key', 'hole_id')
                    OR c.name IN (SELECT \"from\" FROM pragma_foreign_key_list(t.name) WHERE \"table\" IN ('nodes', 'holes')))
               AND NOT EXISTS (SELECT 1 FROM pragma_foreign_key_list(t.name) WHERE on_delete = 'CASCADE')
               AND NOT instr(?, 'DELETE FROM ' || t.name || ' ')
               AND NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'trigger'
                   AND instr(sql, 'DELETE ON nodes') AND instr(sql, 'DELETE FROM ' || t.name || ' '))",
        );
        let deletions = [DELETE_OF_CARDS, DELETE_OF_HOLE].concat();
        let forgotten: Vec<String> = forgotten.bind(deletions).fetch_all(tx.db()).await.unwrap();
        assert!(forgotten.is_empty(), "give {forgotten:?} a REFERENCES with ON DELETE CASCADE");
    }
}
