//! The one way to change the holes, and to tell tabs and agents of it.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use rabbithole_wire::{Change, DaemonMessage};

use super::App;
use crate::{
    error::{Error, Result},
    stamps,
    store::{Durability, NodeKey, Turn, Tx},
};

/// A committed change, serialised once for every tab.
pub struct Published {
    pub hole_id: String,
    pub seq: i64,
    pub json: String,
    pub alters_list: bool,
}

/// A transaction, with what must be announced if and only if it commits. Dropping it undoes it.
pub struct Write {
    pub app: Arc<App>,
    tx: Tx,
    _turn: Turn,
    changes: Vec<(String, Change)>,
    touched: Vec<String>,
    wakes: Vec<String>,
    has_untaken_ask: bool,
}

impl Write {
    pub(super) async fn begin(app: &Arc<App>, durability: Durability) -> Result<Self> {
        let (tx, _turn) = app.store.write(durability).await?;
        let (changes, touched, wakes) = Default::default();
        Ok(Self { app: app.clone(), tx, _turn, changes, touched, wakes, has_untaken_ask: false })
    }

    pub fn announce(&mut self, hole_id: &str, change: Change) {
        self.changes.push((hole_id.to_owned(), change));
    }

    /// Announces a card as it now stands, unless it is in the trash.
    pub async fn announce_node(&mut self, key: NodeKey) -> Result<()> {
        let node = self.tx.node_by_key(key).await?;
        if node.trashed_with.is_none() {
            self.changes.push((node.hole_id.clone(), Change::Node { node: Box::new(node.into()) }));
        }
        Ok(())
    }

    /// Moves a hole to the top of the list.
    pub fn touch(&mut self, hole_id: &str) {
        self.touched.push(hole_id.to_owned());
    }

    /// Has a session's blocked call, if it has one, look at the database again.
    pub fn wake(&mut self, session_id: &str) {
        self.wakes.push(session_id.to_owned());
    }

    /// Has the responders look at the queue again.
    pub fn leave_for_responders(&mut self) {
        self.has_untaken_ask = true;
    }

    /// Runs as its own task: a caller that hangs up must not leave a commit unannounced.
    pub async fn commit(self) -> Result<()> {
        tokio::spawn(self.commit_and_announce()).await?
    }

    async fn commit_and_announce(mut self) -> Result<()> {
        for hole_id in &self.touched {
            self.tx.touch_hole(hole_id, &stamps::now()).await?;
        }
        let mut published = Vec::with_capacity(self.changes.len());
        for (hole_id, change) in self.changes {
            let seq = self.tx.next_seq(&hole_id).await?;
            let alters_list =
                matches!(change, Change::Node { .. } | Change::Removed { .. } | Change::Hole { .. });
            let json =
                serde_json::to_string(&DaemonMessage::Change { seq, change }).map_err(Error::internal)?;
            published.push(Published { hole_id, seq, json, alters_list });
        }
        self.tx.commit().await?;

        // The turn is still held, so changes go out in the order they were committed.
        if published.iter().any(|change| change.alters_list) {
            self.app.text_changed.notify_one();
        }
        for change in published {
            // Fails only when no tab is open.
            let _ = self.app.feed.send(Arc::new(change));
        }
        self.app.roster.wake(&self.wakes);
        if self.has_untaken_ask {
            self.app.roster.changed.notify_one();
        }
        Ok(())
    }
}

impl Deref for Write {
    type Target = Tx;

    fn deref(&self) -> &Tx {
        &self.tx
    }
}

impl DerefMut for Write {
    fn deref_mut(&mut self) -> &mut Tx {
        &mut self.tx
    }
}
