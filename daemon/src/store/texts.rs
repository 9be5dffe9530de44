//! Bodies: settled versions, and the chunks of an answer still streaming.

use std::collections::BTreeMap;

use sqlx::{query, query_as, query_scalar, types::Json};

use super::{
    journal::Alteration,
    rows::{CardKey, CardRow, VersionRow},
    tx::Tx,
};
use crate::{error::Result, stamps};

/// The body of the node `n`.
macro_rules! body {
    () => {
        "coalesce(
             (SELECT markdown FROM versions WHERE node_key = n.key AND number = n.version),
             (SELECT group_concat(text, '' ORDER BY position) FROM chunks WHERE node_key = n.key),
             '')"
    };
}

/// Among a node's versions: the whole one that it last showed, else the newest whole one, else the newest.
macro_rules! best_first {
    () => {
        " ORDER BY interrupted,
              NOT interrupted AND number IS (SELECT shown_before FROM asks WHERE node_key = ?1) DESC, number DESC
          LIMIT 1"
    };
}

impl Tx {
    pub async fn body(&mut self, key: CardKey) -> Result<String> {
        let body = query_scalar(concat!("SELECT ", body!(), " FROM nodes n WHERE key = ?"));
        Ok(body.bind(key).fetch_one(self.db()).await?)
    }

    /// The body, unless that is unfinished and the card has a whole text. For search, and for agents to read.
    pub async fn whole_text(&mut self, key: CardKey) -> Result<String> {
        let text = query_scalar(concat!(
            "SELECT coalesce(
                 (SELECT markdown FROM versions WHERE node_key = ?1 AND number = n.version AND NOT interrupted),
                 (SELECT markdown FROM versions WHERE node_key = ?1 AND NOT interrupted",
            best_first!(),
            "), ",
            body!(),
            ") FROM nodes n WHERE key = ?1"
        ));
        Ok(text.bind(key).fetch_one(self.db()).await?)
    }

    /// Like `whole_text`, but empty for a card that has only unfinished text.
    pub async fn finished_text(&mut self, key: CardKey) -> Result<String> {
        let any = query("SELECT 1 FROM versions WHERE node_key = ? AND NOT interrupted LIMIT 1");
        match any.bind(key).fetch_optional(self.db()).await? {
            Some(_) => self.whole_text(key).await,
            None => Ok(String::new()),
        }
    }

    /// What the attempt under way has sent so far.
    pub async fn streamed(&mut self, key: CardKey) -> Result<String> {
        let text = query_scalar(
            "SELECT coalesce(group_concat(text, '' ORDER BY position), '') FROM chunks WHERE node_key = ?",
        );
        Ok(text.bind(key).fetch_one(self.db()).await?)
    }

    pub async fn best_version(&mut self, key: CardKey) -> Result<Option<u32>> {
        let best = query_scalar(concat!("SELECT number FROM versions WHERE node_key = ?1", best_first!()));
        Ok(best.bind(key).fetch_optional(self.db()).await?)
    }

    /// Whether that version is settled and was not cut short.
    pub async fn is_whole(&mut self, key: CardKey, number: u32) -> Result<bool> {
        let find = query("SELECT 1 FROM versions WHERE node_key = ? AND number = ? AND NOT interrupted");
        Ok(find.bind(key).bind(number).fetch_optional(self.db()).await?.is_some())
    }

    pub async fn bodies(&mut self, hole_id: &str, ids: &[String]) -> Result<BTreeMap<String, String>> {
        let bodies = query_as(concat!(
            "SELECT n.id, ",
            body!(),
            " FROM json_each(?2) j CROSS JOIN nodes n ON n.hole_id = ?1 AND n.id = j.value
              WHERE n.trashed_with IS NULL"
        ));
        Ok(bodies.bind(hole_id).bind(Json(ids)).fetch_all(self.db()).await?.into_iter().collect())
    }

    /// False when that write was stored before.
    pub async fn add_chunk(&mut self, card: &CardRow, write_id: &str, text: &str) -> Result<bool> {
        let add = query("INSERT OR IGNORE INTO chunks (node_key, write_id, text) VALUES (?, ?, ?)");
        let is_new =
            add.bind(card.key).bind(write_id).bind(text).execute(self.db()).await?.rows_affected() == 1;
        if is_new {
            // A tab must learn of a new version before it is given text for it.
            self.enter_altered_cards().await?;
            self.journal
                .enter(&card.hole_id, Alteration::Chunk { node_id: card.id.clone(), text: text.into() });
        }
        Ok(is_new)
    }

    pub async fn forget_chunks(&mut self, key: CardKey) -> Result<()> {
        query("DELETE FROM chunks WHERE node_key = ?").bind(key).execute(self.db()).await?;
        self.raise_revision(key).await
    }

    async fn raise_revision(&mut self, key: CardKey) -> Result<()> {
        query("UPDATE nodes SET revision = revision + 1 WHERE key = ?").bind(key).execute(self.db()).await?;
        self.journal.cards.insert(key);
        Ok(())
    }

    /// Inserts a card that has its text from the start. Sets the node's key.
    pub async fn insert_with_text(&mut self, card: &mut CardRow, markdown: &str) -> Result<()> {
        card.length = markdown.len();
        self.insert_card(card).await?;
        self.save_version(card.key, &current_version(card, markdown, false)).await
    }

    /// Stores the text of the node's current version in place of its chunks, and saves the node. The
    /// revision rises unless that text is just what was streamed.
    pub async fn settle(&mut self, card: &mut CardRow, markdown: &str, interrupted: bool) -> Result<()> {
        let replace_chunks = query(
            "UPDATE nodes SET revision = revision + 1 WHERE key = ?1
                 AND ?2 IS NOT (SELECT group_concat(text, '' ORDER BY position) FROM chunks WHERE node_key = ?1);
             DELETE FROM chunks WHERE node_key = ?1",
        );
        replace_chunks.bind(card.key).bind(markdown).execute(self.db()).await?;
        self.save_version(card.key, &current_version(card, markdown, interrupted)).await?;
        card.length = markdown.len();
        self.save_card(card).await
    }

    /// For a version that no tab has seen. Others change through `settle` or `rewrite_version`.
    pub async fn save_version(&mut self, key: CardKey, version: &VersionRow) -> Result<()> {
        query("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)")
            .bind(key)
            .bind(version.number)
            .bind(&version.title)
            .bind(version.author.as_ref().map(Json))
            .bind(version.interrupted)
            .bind(&version.created_at)
            .bind(&version.markdown)
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn rewrite_version(&mut self, key: CardKey, number: u32, markdown: &str) -> Result<()> {
        let rewrite = query("UPDATE versions SET markdown = ? WHERE node_key = ? AND number = ?");
        rewrite.bind(markdown).bind(key).bind(number).execute(self.db()).await?;
        let if_shown =
            query("UPDATE nodes SET length = ?, revision = revision + 1 WHERE key = ? AND version = ?");
        if_shown.bind(markdown.len() as i64).bind(key).bind(number).execute(self.db()).await?;
        self.journal.cards.insert(key);
        Ok(())
    }

    pub async fn forget_versions(&mut self, key: CardKey) -> Result<()> {
        query("DELETE FROM versions WHERE node_key = ?").bind(key).execute(self.db()).await?;
        self.raise_revision(key).await
    }

    /// The number of the newest settled version, or 0.
    pub async fn last_version(&mut self, key: CardKey) -> Result<u32> {
        let last = query_scalar("SELECT coalesce(max(number), 0) FROM versions WHERE node_key = ?");
        Ok(last.bind(key).fetch_one(self.db()).await?)
    }

    pub async fn version(&mut self, key: CardKey, number: u32) -> Result<Option<VersionRow>> {
        let find = query_as("SELECT * FROM versions WHERE node_key = ? AND number = ?");
        Ok(find.bind(key).bind(number).fetch_optional(self.db()).await?)
    }

    pub async fn versions(&mut self, key: CardKey) -> Result<Vec<VersionRow>> {
        let all = query_as("SELECT * FROM versions WHERE node_key = ? ORDER BY number");
        Ok(all.bind(key).fetch_all(self.db()).await?)
    }
}

fn current_version(card: &CardRow, markdown: &str, interrupted: bool) -> VersionRow {
    let (title, author, created_at) = (card.title.clone(), card.author.clone(), stamps::now());
    VersionRow { number: card.version, title, markdown: markdown.into(), author, interrupted, created_at }
}

#[cfg(test)]
mod tests {
    use sqlx::{Connection, SqliteConnection, raw_sql};

    use super::*;

    #[tokio::test]
    async fn a_card_that_the_first_release_left_waiting_on_an_empty_version_shows_its_best_text() {
        let mut db = SqliteConnection::connect("sqlite::memory:").await.unwrap();
        let waiting = "
            INSERT INTO holes VALUES ('h', '', '', '', 0, '', '', NULL);
            INSERT INTO nodes (key, hole_id, id, kind, title, created_at, version, version_count)
            VALUES (1, 'h', 'again', 'answer', '', '', 3, 3), (2, 'h', 'new', 'answer', '', '', 1, 1);
            INSERT INTO versions VALUES (1, 1, '', NULL, 0, '', 'Wholé'), (1, 2, '', NULL, 1, '', 'Half');
            INSERT INTO asks (node_key, hole_id, state, request_id, saved, asked_at)
            SELECT key, 'h', 'queued', id, 0, '' FROM nodes";
        let migrations = [
            include_str!("../../../migrations/0001_holes.sql"),
            include_str!("../../../migrations/0003_asks.sql"),
        ];
        for sql in [migrations[0], waiting, migrations[1]] {
            raw_sql(sql).execute(&mut db).await.unwrap();
        }
        let cards = query_as(concat!(
            "SELECT version, version_count, length, ",
            body!(),
            " FROM nodes n ORDER BY key"
        ));
        let cards: Vec<(u32, u32, u32, String)> = cards.fetch_all(&mut db).await.unwrap();
        assert_eq!(cards, [(1, 2, 6, "Wholé".into()), (1, 1, 0, String::new())]);
    }
}
