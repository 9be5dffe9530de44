//! The index of cards. A short card is the row with its key, and a long one has a negative row for each part.

use std::collections::HashMap;

use sqlx::{query, query_as, query_scalar, types::Json};

use super::{
    rows::{CardKey, CardRow},
    tx::Tx,
};
use crate::error::Result;

/// The trigger `unindex_erased_node` knows this too.
const PARTS_PER_CARD: i64 = 1 << 16;

#[derive(Clone, Copy)]
pub enum Index {
    Cards,
    Passages,
}

fn part_row(key: CardKey, part: i64) -> i64 {
    -(key * PARTS_PER_CARD + part)
}

/// A score, where lower is better, with the card and its hole's title.
type Match = (f64, CardKey, String);

/// The rows of `search` that match `?1`, with their cards as `$key` finds them, in the hole `?2` or in any.
macro_rules! matching {
    ($key:literal, $rest:literal) => {
        concat!(
            "SELECT bm25(search, 4.0, 1.0) AS score, n.key, h.title
             FROM search CROSS JOIN nodes n ON n.key = ",
            $key,
            " CROSS JOIN holes h ON h.id = n.hole_id
             WHERE search MATCH ?1 AND h.id = coalesce(?2, h.id) AND n.trashed_with IS NULL AND h.deleted_at IS NULL ",
            $rest
        )
    };
}

impl Tx {
    pub async fn unindexed(&mut self, limit: u32) -> Result<Vec<CardKey>> {
        let waiting = query_scalar(
            "SELECT key FROM unindexed CROSS JOIN nodes ON key = node_key
             WHERE hole_id NOT IN (SELECT id FROM holes WHERE arriving) LIMIT ?",
        );
        Ok(waiting.bind(limit).fetch_all(self.db()).await?)
    }

    /// The keys of those cards that are still there, and say what they said when they were read.
    pub async fn unchanged(&mut self, read: &[&CardRow]) -> Result<Vec<CardKey>> {
        let read: Vec<_> =
            read.iter().map(|card| (card.key, card.revision, card.length, &card.title)).collect();
        let same = query_scalar(
            "SELECT n.key FROM json_each(?) j CROSS JOIN nodes n ON n.key = j.value ->> 0
             WHERE (n.revision, n.length, n.title) = (j.value ->> 1, j.value ->> 2, j.value ->> 3)",
        );
        Ok(same.bind(Json(read)).fetch_all(self.db()).await?)
    }

    /// Indexes short cards by key, title and body, or the same `part` of long ones. It is one statement,
    /// because FTS5 writes a segment for each.
    pub async fn index(&mut self, cards: &[(CardKey, &str, &str)], part: Option<usize>) -> Result<()> {
        let row = |key| part.map_or(key, |part| part_row(key, part as i64));
        let rows: Vec<_> = cards.iter().map(|(key, title, body)| (row(*key), title, body)).collect();
        let index = query(
            "INSERT OR REPLACE INTO search (rowid, title, body)
             SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)",
        );
        index.bind(Json(rows)).execute(self.db()).await?;
        Ok(())
    }

    /// Takes cards off the list, and drops the rows of their earlier texts. A short card has no `parts`.
    pub async fn finish_indexing(&mut self, keys: &[CardKey], parts: usize) -> Result<()> {
        let finish = query(
            "DELETE FROM search WHERE rowid IN (
                 SELECT s.rowid FROM json_each(?1) j CROSS JOIN search s
                 WHERE s.rowid > -(j.value + 1) * ?3 AND s.rowid <= -(j.value * ?3 + ?2)
                 UNION ALL SELECT value FROM json_each(?1) WHERE ?2 > 0);
             DELETE FROM unindexed WHERE node_key IN (SELECT value FROM json_each(?1))",
        );
        finish.bind(Json(keys)).bind(parts as i64).bind(PARTS_PER_CARD).execute(self.db()).await?;
        Ok(())
    }

    /// Merges about that many pages of the index's segments. False when there was nothing to merge.
    pub async fn merge_index(&mut self, index: Index, pages: u32) -> Result<bool> {
        let merge = match index {
            Index::Cards => "INSERT INTO search (search, rank) VALUES ('merge', ?)",
            Index::Passages => "INSERT INTO passage_terms (passage_terms, rank) VALUES ('merge', ?)",
        };
        let changes = || query_scalar::<_, i64>("SELECT total_changes()");
        let before = changes().fetch_one(self.db()).await?;
        query(merge).bind(pages).execute(self.db()).await?;
        // The command itself counts as one change.
        Ok(changes().fetch_one(self.db()).await? - before > 1)
    }

    /// The best cards that hold every phrase, each with its hole's title. A phrase may end mid-word.
    pub async fn search(
        &mut self,
        phrases: &[String],
        hole_id: Option<&str>,
        only_titles: bool,
        limit: usize,
    ) -> Result<Vec<(CardKey, String)>> {
        let column = if only_titles { "title: " } else { "" };
        let quoted: Vec<String> =
            phrases.iter().map(|phrase| format!("{column}\"{}\"*", phrase.replace('"', " "))).collect();
        let short = query_as(matching!("search.rowid", "AND search.rowid > 0 ORDER BY score LIMIT ?3"));
        let short = short.bind(quoted.join(" AND ")).bind(hole_id);
        let mut matches: Vec<Match> = short.bind(limit as i64).fetch_all(self.db()).await?;
        // A card that has just become long is both for a moment.
        let mut long = self.search_long_cards(&quoted, hole_id).await?;
        long.retain(|(_, key, _)| matches.iter().all(|(_, other, _)| other != key));
        matches.extend(long);
        matches.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(matches.into_iter().take(limit).map(|(_, key, hole_title)| (key, hole_title)).collect())
    }

    /// The phrases may be in different parts, so each is looked for alone and counts with its best part.
    async fn search_long_cards(&mut self, phrases: &[String], hole_id: Option<&str>) -> Result<Vec<Match>> {
        if query("SELECT 1 FROM search WHERE rowid < 0 LIMIT 1").fetch_optional(self.db()).await?.is_none() {
            return Ok(Vec::new());
        }
        let mut cards: HashMap<CardKey, (String, HashMap<usize, f64>)> = HashMap::new();
        for (number, phrase) in phrases.iter().enumerate() {
            let parts = query_as(matching!("-search.rowid / ?3", "AND search.rowid < 0"));
            let parts: Vec<Match> =
                parts.bind(phrase).bind(hole_id).bind(PARTS_PER_CARD).fetch_all(self.db()).await?;
            for (score, key, hole_title) in parts {
                let (_, scores) = cards.entry(key).or_insert((hole_title, HashMap::new()));
                scores.entry(number).and_modify(|best| *best = best.min(score)).or_insert(score);
            }
        }
        cards.retain(|_, (_, scores)| scores.len() == phrases.len());
        Ok(cards
            .into_iter()
            .map(|(key, (hole_title, scores))| (scores.values().sum(), key, hole_title))
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use rabbithole_home::Home;
    use rabbithole_sqlite::Durability;

    use super::*;
    use crate::store::{open::Store, rows::HoleRow};

    #[tokio::test]
    async fn merging_comes_to_an_end_and_an_erased_card_leaves_no_row() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(&Home::locate(Some(dir.path().into())).unwrap()).await.unwrap();
        let mut keys = Vec::new();
        for number in 0..8 {
            let (mut tx, _turn) = store.write(Durability::Committed).await.unwrap();
            let id = number.to_string();
            tx.insert_hole(&HoleRow { id: id.clone(), ..HoleRow::default() }).await.unwrap();
            let mut card = CardRow { hole_id: id, ..CardRow::default() };
            tx.insert_card(&mut card).await.unwrap();
            for part in [None, Some(0), Some(1)] {
                tx.index(&[(card.key, "title", "some words")], part).await.unwrap();
            }
            tx.commit().await.unwrap();
            keys.push(card.key);
        }
        let (mut tx, _turn) = store.write(Durability::Committed).await.unwrap();
        assert!(tx.merge_index(Index::Cards, 100).await.unwrap());
        assert!(!tx.merge_index(Index::Cards, 100).await.unwrap());

        query("DELETE FROM nodes WHERE key != ?").bind(keys[3]).execute(tx.db()).await.unwrap();
        let rows: Vec<i64> =
            query_scalar("SELECT rowid FROM search('words')").fetch_all(tx.db()).await.unwrap();
        assert_eq!(rows, [part_row(keys[3], 1), part_row(keys[3], 0), keys[3]]);
        assert_eq!(tx.unindexed(10).await.unwrap(), [keys[3]]);
    }
}
