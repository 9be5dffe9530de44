use std::collections::BTreeMap;

use rabbithole_wire::{
    AgentRef, Ask, AskState, CheckResult, Node, NodeKind, NodeStatus, Origin, Pdf, Placement, Rect,
};
use serde_json::Value;
use sqlx::{FromRow, Row, query, query_as, query_scalar, sqlite::SqliteRow, types::Json};

use super::{Tx, from_word, json_column, to_word};
use crate::{error::Result, stamps};

/// A node's row id. Unlike its `id`, it is unique across holes and never leaves the daemon.
pub type NodeKey = i64;

#[derive(Debug, Clone, Default)]
pub struct NodeRow {
    pub key: NodeKey,
    pub hole_id: String,
    pub id: String,
    pub parent_key: Option<NodeKey>,
    pub parent_id: Option<String>,
    pub kind: NodeKind,
    pub title: String,
    pub renamed: bool,
    pub origin: Option<Origin>,
    pub author: Option<AgentRef>,
    pub version: u32,
    pub version_count: u32,
    pub revision: u32,
    pub length: usize,
    pub base_url: Option<String>,
    pub rect: Option<Rect>,
    pub collapsed: bool,
    pub unread: bool,
    pub docked: bool,
    pub checks: Option<BTreeMap<String, CheckResult>>,
    pub pdf: Option<Pdf>,
    pub notices: Option<Vec<String>>,
    pub created_at: String,
    pub trashed_with: Option<NodeKey>,
    /// Read from the ask's row while it is unanswered, and never saved from here.
    pub ask: Option<Ask>,
}

impl NodeRow {
    /// A card about to be inserted, which inherits its parent's base URL.
    pub fn new(hole_id: &str, id: String, parent: Option<&NodeRow>, kind: NodeKind, title: String) -> Self {
        Self {
            hole_id: hole_id.to_owned(),
            id,
            parent_key: parent.map(|parent| parent.key),
            base_url: parent.and_then(|parent| parent.base_url.clone()),
            kind,
            title,
            version: 1,
            version_count: 1,
            created_at: stamps::now(),
            ..Self::default()
        }
    }

    /// False while it waits for its first answer.
    pub fn has_text(&self) -> bool {
        self.status() != NodeStatus::Pending || self.length > 0 || self.version > 1
    }

    pub fn status(&self) -> NodeStatus {
        match self.ask.as_ref().map(|ask| ask.state) {
            None | Some(AskState::Answered) => NodeStatus::Answered,
            Some(AskState::Queued | AskState::Claimed) => NodeStatus::Pending,
            Some(AskState::Stopped) => NodeStatus::Stopped,
        }
    }
}

impl FromRow<'_, SqliteRow> for NodeRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let ask = match row.try_get("state")? {
            None => None,
            Some(state) => Some(Ask {
                state: from_word(state)?,
                saved: row.try_get("saved")?,
                addressed_to: json_column(row, "addressed_to")?,
                not_for: json_column(row, "not_for")?,
                problem: row.try_get("problem")?,
            }),
        };
        Ok(Self {
            key: row.try_get("key")?,
            hole_id: row.try_get("hole_id")?,
            id: row.try_get("id")?,
            parent_key: row.try_get("parent_key")?,
            parent_id: row.try_get("parent_id")?,
            kind: from_word(row.try_get("kind")?)?,
            title: row.try_get("title")?,
            renamed: row.try_get("renamed")?,
            origin: json_column(row, "origin")?,
            author: json_column(row, "author")?,
            version: row.try_get("version")?,
            version_count: row.try_get("version_count")?,
            revision: row.try_get("revision")?,
            length: row.try_get::<u32, _>("length")? as usize,
            base_url: row.try_get("base_url")?,
            rect: json_column(row, "rect")?,
            collapsed: row.try_get("collapsed")?,
            unread: row.try_get("unread")?,
            docked: row.try_get("docked")?,
            checks: json_column(row, "checks")?,
            pdf: json_column(row, "pdf")?,
            notices: json_column(row, "notices")?,
            created_at: row.try_get("created_at")?,
            trashed_with: row.try_get("trashed_with")?,
            ask,
        })
    }
}

impl From<NodeRow> for Node {
    fn from(row: NodeRow) -> Self {
        Self {
            status: row.status(),
            id: row.id,
            parent_id: row.parent_id,
            kind: row.kind,
            title: row.title,
            origin: row.origin,
            ask: row.ask,
            author: row.author,
            version: row.version,
            version_count: row.version_count,
            revision: row.revision,
            length: row.length,
            base_url: row.base_url,
            rect: row.rect,
            collapsed: row.collapsed,
            unread: row.unread,
            docked: row.docked,
            checks: row.checks,
            pdf: row.pdf,
            notices: row.notices,
            created_at: row.created_at,
        }
    }
}

/// For an import. The hole, the parent, the body and the ask are the caller's to add.
impl From<Node> for NodeRow {
    fn from(node: Node) -> Self {
        let Node { id, kind, title, origin, author, version, base_url, rect, .. } = node;
        let Node { collapsed, unread, docked, checks, pdf, notices, created_at, .. } = node;
        let row = Self { id, kind, title, origin, author, version, base_url, rect, ..Self::default() };
        Self { collapsed, unread, docked, checks, pdf, notices, created_at, ..row }
    }
}

macro_rules! select_nodes {
    ($rest:literal) => {
        concat!(
            "SELECT n.*, p.id AS parent_id, a.state, a.saved, a.addressed_to, a.not_for, a.problem
             FROM nodes n
             LEFT JOIN nodes p ON p.key = n.parent_key
             LEFT JOIN asks a ON a.node_key = n.key AND a.state != 'answered' ",
            $rest
        )
    };
}

impl Tx {
    /// Sets the node's key.
    pub async fn insert_node(&mut self, node: &mut NodeRow) -> Result<()> {
        node.key = query(
            "INSERT INTO nodes (key, hole_id, id, parent_key, kind, title, created_at)
             VALUES ((SELECT max(last_node_key, ifnull((SELECT max(key) FROM nodes), 0)) + 1 FROM erasing), ?, ?, ?, '', '', ?)",
        )
            .bind(&node.hole_id)
            .bind(&node.id)
            .bind(node.parent_key)
            .bind(&node.created_at)
            .execute(self.db())
            .await?
            .last_insert_rowid();
        self.save_node(node).await
    }

    pub async fn save_node(&mut self, node: &NodeRow) -> Result<()> {
        query(
            "UPDATE nodes SET kind = ?, title = ?, renamed = ?, origin = ?, author = ?, version = ?,
                 version_count = ?, revision = ?, length = ?, base_url = ?, rect = ?, collapsed = ?,
                 unread = ?, docked = ?, checks = ?, pdf = ?, notices = ?
             WHERE key = ?",
        )
        .bind(to_word(node.kind))
        .bind(&node.title)
        .bind(node.renamed)
        .bind(node.origin.as_ref().map(Json))
        .bind(node.author.as_ref().map(Json))
        .bind(node.version)
        .bind(node.version_count)
        .bind(node.revision)
        .bind(node.length as i64)
        .bind(&node.base_url)
        .bind(node.rect.map(Json))
        .bind(node.collapsed)
        .bind(node.unread)
        .bind(node.docked)
        .bind(node.checks.as_ref().map(Json))
        .bind(node.pdf.as_ref().map(Json))
        .bind(node.notices.as_ref().map(Json))
        .bind(node.key)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// Finds a node in the trash too.
    pub async fn node(&mut self, hole_id: &str, id: &str) -> Result<Option<NodeRow>> {
        let find = query_as(select_nodes!("WHERE n.hole_id = ? AND n.id = ?"));
        Ok(find.bind(hole_id).bind(id).fetch_optional(self.db()).await?)
    }

    pub async fn node_by_key(&mut self, key: NodeKey) -> Result<NodeRow> {
        Ok(query_as(select_nodes!("WHERE n.key = ?")).bind(key).fetch_one(self.db()).await?)
    }

    /// Oldest first.
    pub async fn nodes(&mut self, hole_id: &str) -> Result<Vec<NodeRow>> {
        self.nodes_after(hole_id, 0, i64::MAX).await
    }

    pub async fn nodes_after(&mut self, hole_id: &str, key: NodeKey, limit: i64) -> Result<Vec<NodeRow>> {
        let page = query_as(select_nodes!(
            "WHERE n.hole_id = ? AND n.trashed_with IS NULL AND n.key > ? ORDER BY n.key LIMIT ?"
        ));
        Ok(page.bind(hole_id).bind(key).bind(limit).fetch_all(self.db()).await?)
    }

    pub async fn notes(&mut self, hole_id: &str) -> Result<Vec<NodeRow>> {
        // The unary plus keeps SQLite on the index of notes.
        let notes = query_as(select_nodes!(
            "WHERE n.hole_id = ? AND n.kind = 'note' AND +n.trashed_with IS NULL ORDER BY n.key"
        ));
        Ok(notes.bind(hole_id).fetch_all(self.db()).await?)
    }

    pub async fn pdfs_without_text(&mut self) -> Result<Vec<NodeKey>> {
        let unread = query_scalar(
            "SELECT key FROM nodes
             WHERE pdf ->> 'text' = 'extracting' AND hole_id NOT IN (SELECT id FROM holes WHERE arriving)",
        );
        Ok(unread.fetch_all(self.db()).await?)
    }

    pub async fn keep_for_export(&mut self, key: NodeKey, fields: &Value) -> Result<()> {
        query("INSERT INTO kept_for_export VALUES (?, ?)")
            .bind(key)
            .bind(Json(fields))
            .execute(self.db())
            .await?;
        Ok(())
    }

    pub async fn kept_for_export(&mut self, key: NodeKey) -> Result<Option<Value>> {
        let find = query_scalar::<_, Json<Value>>("SELECT fields FROM kept_for_export WHERE node_key = ?");
        Ok(find.bind(key).fetch_optional(self.db()).await?.map(|json| json.0))
    }

    /// From the top of the tree down to this node.
    pub async fn lineage(&mut self, key: NodeKey) -> Result<Vec<NodeRow>> {
        let lineage = query_as(select_nodes!(
            "WHERE n.key IN (
                 WITH RECURSIVE up (key) AS (SELECT ? UNION ALL SELECT parent_key FROM nodes JOIN up USING (key))
                 SELECT key FROM up)
             ORDER BY n.key"
        ));
        Ok(lineage.bind(key).fetch_all(self.db()).await?)
    }

    /// Returns the cards that moved.
    pub async fn place(
        &mut self,
        hole_id: &str,
        cards: &[Placement],
        only_unplaced: bool,
    ) -> Result<Vec<Placement>> {
        // Left to itself, SQLite would walk the whole list once for every node.
        let moved: Vec<(String, Json<Rect>)> = query_as(
            "WITH card AS MATERIALIZED (
                 SELECT n.key, j.value ->> 'rect' AS rect
                 FROM json_each(?2) j CROSS JOIN nodes n ON n.hole_id = ?1 AND n.id = j.value ->> 'id'
                 WHERE NOT ?3 OR n.rect IS NULL)
             UPDATE nodes SET rect = card.rect FROM card WHERE nodes.key = card.key RETURNING id, rect",
        )
        .bind(hole_id)
        .bind(Json(cards))
        .bind(only_unplaced)
        .fetch_all(self.db())
        .await?;
        Ok(moved.into_iter().map(|(id, rect)| Placement { id, rect: rect.0 }).collect())
    }

    /// Trashes a node and all below it, and returns their ids.
    pub async fn trash_subtree(&mut self, key: NodeKey) -> Result<Vec<String>> {
        let trash = query_scalar(
            "WITH RECURSIVE down (key) AS (
                 SELECT ?1 UNION ALL
                 SELECT n.key FROM nodes n JOIN down ON n.parent_key = down.key WHERE n.trashed_with IS NULL)
             UPDATE nodes SET trashed_with = ?1 WHERE key IN down RETURNING id",
        );
        Ok(trash.bind(key).fetch_all(self.db()).await?)
    }

    /// Brings back what one deletion took, and returns those nodes, parents first.
    pub async fn restore_subtree(&mut self, hole_id: &str, key: NodeKey) -> Result<Vec<NodeKey>> {
        let restore = query_scalar(
            "UPDATE nodes SET trashed_with = NULL WHERE hole_id = ? AND trashed_with = ? RETURNING key",
        );
        let mut keys: Vec<NodeKey> = restore.bind(hole_id).bind(key).fetch_all(self.db()).await?;
        keys.sort_unstable();
        Ok(keys)
    }
}
