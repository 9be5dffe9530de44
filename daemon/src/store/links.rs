//! Citations, links between cards, and the list of cards that are still to be checked for them.

use std::collections::BTreeSet;

use rabbithole_wire::{Anchor, Citation};
use sqlx::{FromRow, Row, query, query_as, query_scalar, sqlite::SqliteRow, types::Json};

use super::{columns::json_column, rows::CardKey, tx::Tx};
use crate::error::Result;

/// The ids of a hole and of a card in it, which need not exist.
pub type LinkTarget = (String, String);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CitationRow {
    /// Without its anchor.
    pub citation: Citation,
    pub anchor: Option<Anchor>,
    pub source_key: Option<CardKey>,
    /// How the source stood when it was searched.
    pub source_stamp: Option<String>,
    /// The version of the source in which the words were last found.
    pub found_in: Option<u32>,
}

impl FromRow<'_, SqliteRow> for CitationRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            citation: json_column(row, "citation")?.unwrap_or_default(),
            anchor: json_column(row, "anchor")?,
            source_key: row.try_get("source_key")?,
            source_stamp: row.try_get("source_stamp")?,
            found_in: row.try_get("found_in")?,
        })
    }
}

#[derive(sqlx_macros::FromRow)]
pub struct BacklinkRow {
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    pub title: String,
}

impl Tx {
    /// The holes that have unchecked cards: that one, or all.
    pub async fn unchecked_holes(&mut self, hole_id: Option<&str>) -> Result<Vec<String>> {
        let holes = match hole_id {
            Some(id) => query_scalar("SELECT hole_id FROM unchecked WHERE hole_id = ? LIMIT 1").bind(id),
            None => query_scalar("SELECT DISTINCT hole_id FROM unchecked"),
        };
        Ok(holes.fetch_all(self.db()).await?)
    }

    /// Keys in order, each with how often its card has changed.
    pub async fn unchecked(
        &mut self,
        hole_id: &str,
        after: CardKey,
        limit: u32,
    ) -> Result<Vec<(CardKey, i64)>> {
        let cards = query_as(
            "SELECT node_key, changes FROM unchecked WHERE hole_id = ? AND node_key > ? ORDER BY node_key LIMIT ?",
        );
        Ok(cards.bind(hole_id).bind(after).bind(limit).fetch_all(self.db()).await?)
    }

    /// Takes off the list those that have not changed since `unchecked` named them.
    pub async fn mark_checked(&mut self, cards: &[(CardKey, i64)]) -> Result<()> {
        let mark = query(
            "DELETE FROM unchecked WHERE node_key IN (
                 SELECT u.node_key FROM json_each(?) j CROSS JOIN unchecked u
                 ON u.node_key = j.value ->> 0 AND u.changes = j.value ->> 1)",
        );
        mark.bind(Json(cards)).execute(self.db()).await?;
        Ok(())
    }

    /// The keys and ids of a hole's cards, with those in the trash. Oldest first.
    pub async fn card_ids(&mut self, hole_id: &str) -> Result<Vec<(CardKey, String)>> {
        let ids = query_as("SELECT key, id FROM nodes WHERE hole_id = ? ORDER BY key");
        Ok(ids.bind(hole_id).fetch_all(self.db()).await?)
    }

    pub async fn none_erased(&mut self, keys: &[CardKey]) -> Result<bool> {
        let find =
            query("SELECT 1 FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM nodes n WHERE n.key = value)");
        Ok(find.bind(Json(keys)).fetch_optional(self.db()).await?.is_none())
    }

    /// The cards that cite any of these.
    pub async fn citing(&mut self, sources: &[CardKey]) -> Result<Vec<CardKey>> {
        let keys = query_scalar(
            "SELECT DISTINCT node_key FROM citations WHERE source_key IN (SELECT value FROM json_each(?))",
        );
        Ok(keys.bind(Json(sources)).fetch_all(self.db()).await?)
    }

    /// The refs of a hole's unverified citations, each with the card that has it.
    pub async fn unverified_refs(&mut self, hole_id: &str) -> Result<Vec<(CardKey, String)>> {
        let refs = query_as(
            "SELECT node_key, citation ->> 'ref' FROM citations WHERE hole_id = ? AND NOT citation ->> 'verified'",
        );
        Ok(refs.bind(hole_id).fetch_all(self.db()).await?)
    }

    pub async fn citations(&mut self, key: CardKey) -> Result<Vec<CitationRow>> {
        let rows = query_as("SELECT * FROM citations WHERE node_key = ? ORDER BY position");
        Ok(rows.bind(key).fetch_all(self.db()).await?)
    }

    pub async fn save_citations(&mut self, key: CardKey, rows: &[CitationRow]) -> Result<()> {
        let rows: Vec<_> = rows
            .iter()
            .map(|row| (&row.citation, &row.anchor, row.source_key, &row.source_stamp, row.found_in))
            .collect();
        let save = query(
            "DELETE FROM citations WHERE node_key = ?1;
             INSERT INTO citations
             SELECT n.key, j.key, n.hole_id, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4
             FROM nodes n CROSS JOIN json_each(?2) j WHERE n.key = ?1",
        );
        save.bind(key).bind(Json(rows)).execute(self.db()).await?;
        self.journal.cards.insert(key);
        Ok(())
    }

    pub async fn links(&mut self, key: CardKey) -> Result<BTreeSet<LinkTarget>> {
        let links = query_as("SELECT hole_id, node_id FROM links WHERE from_key = ?");
        Ok(links.bind(key).fetch_all(self.db()).await?.into_iter().collect())
    }

    /// This alters each card that gains or loses a link, in whatever hole.
    pub async fn save_links(&mut self, key: CardKey, targets: &BTreeSet<LinkTarget>) -> Result<()> {
        let before = self.links(key).await?;
        let save = query_scalar(
            "DELETE FROM links WHERE from_key = ?1;
             INSERT INTO links SELECT value ->> 0, value ->> 1, ?1 FROM json_each(?2);
             SELECT n.key FROM json_each(?3) j
             CROSS JOIN nodes n ON n.hole_id = j.value ->> 0 AND n.id = j.value ->> 1
             CROSS JOIN holes h ON h.id = n.hole_id WHERE h.deleted_at IS NULL",
        );
        let differing: Vec<_> = before.symmetric_difference(targets).collect();
        let altered: Vec<CardKey> =
            save.bind(key).bind(Json(targets)).bind(Json(differing)).fetch_all(self.db()).await?;
        self.journal.cards.extend(altered);
        Ok(())
    }

    /// Those of the same hole first, then oldest first.
    pub async fn backlinks(&mut self, hole_id: &str, node_id: &str) -> Result<Vec<BacklinkRow>> {
        let rows = query_as(
            "SELECT h.id AS hole_id, h.title AS hole_title, n.id AS node_id, n.title
             FROM links l CROSS JOIN nodes n ON n.key = l.from_key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE l.hole_id = ?1 AND l.node_id = ?2 ORDER BY h.id != ?1, n.key",
        );
        Ok(rows.bind(hole_id).bind(node_id).fetch_all(self.db()).await?)
    }
}
