//! A transaction that publishes what it altered.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use rabbithole_wire::{Change, DaemonMessage};

use super::{
    feed::{Feed, Published, Wakes},
    wire::to_change,
};
use crate::{
    error::{Error, Result},
    signer::Signer,
    stamps,
    store::{Turn, Tx},
};

/// What its queries alter is published if and only if it commits. Dropping it undoes it.
pub struct Write {
    tx: Tx,
    _turn: Turn,
    feed: Arc<Feed>,
    signer: Arc<Signer>,
    touched: Vec<String>,
    wakes: Wakes,
}

impl Write {
    pub(super) fn new(tx: Tx, _turn: Turn, feed: Arc<Feed>, signer: Arc<Signer>) -> Self {
        Self { tx, _turn, feed, signer, touched: Vec::new(), wakes: Wakes::default() }
    }

    /// Moves a hole to the top of the list.
    pub fn touch(&mut self, hole_id: &str) {
        self.touched.push(hole_id.to_owned());
    }

    /// Has a session's blocked call, if it has one, look at the database again.
    pub fn wake(&mut self, session_id: &str) {
        self.wakes.session_ids.push(session_id.to_owned());
    }

    /// Has the responders look at the queue again.
    pub fn leave_for_responders(&mut self) {
        self.wakes.responders = true;
    }

    /// Runs as its own task: a caller that hangs up must not leave a commit unpublished.
    pub async fn commit(self) -> Result<()> {
        tokio::spawn(self.commit_and_publish()).await?
    }

    /// Only for a hole that is still arriving, of which nobody may hear.
    pub async fn commit_unpublished(self) -> Result<()> {
        self.tx.commit().await
    }

    async fn commit_and_publish(mut self) -> Result<()> {
        let mut published = Vec::new();
        for (hole_id, alteration) in self.tx.take_alterations().await? {
            let (seq, change) =
                (self.tx.next_seq(&hole_id).await?, to_change(alteration, &hole_id, &self.signer));
            let alters_list =
                matches!(change, Change::Node { .. } | Change::Removed { .. } | Change::Hole { .. });
            let json =
                serde_json::to_string(&DaemonMessage::Change { seq, change }).map_err(Error::internal)?;
            published.push(Published { hole_id, seq, json, alters_list });
        }
        for hole_id in &self.touched {
            self.tx.touch_hole(hole_id, &stamps::now()).await?;
        }
        self.wakes.file_watcher = self.tx.alters_followed_files();
        self.tx.commit().await?;
        // The turn is still held, so changes go out in the order they were committed.
        self.feed.publish(published, &self.wakes);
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
