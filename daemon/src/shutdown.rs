//! Whether the daemon is ending, and why.

use std::{
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use tokio_util::sync::CancellationToken;

use crate::error::Error;

/// Cancelled for a restart as well as for a stop. Clones share it.
#[derive(Clone, Default)]
pub struct Shutdown {
    token: CancellationToken,
    on_purpose: Arc<AtomicBool>,
}

impl Shutdown {
    /// The shutdown to come is the person's wish, so nobody is to start the daemon again for it.
    pub fn mark_as_stop(&self) {
        self.on_purpose.store(true, Ordering::SeqCst);
    }

    pub async fn cancelled_owned(self) {
        self.token.cancelled().await;
    }

    pub fn was_stopped(&self) -> bool {
        self.on_purpose.load(Ordering::SeqCst)
    }

    /// Why a wait ended at shutdown. Clients retry after a restart, but not after a stop.
    pub fn interruption(&self) -> Error {
        if self.was_stopped() {
            return Error::conflict(
                "The daemon was stopped. What you were waiting for is saved, and can go on when it next runs.",
            );
        }
        Error::restarting()
    }
}

impl Deref for Shutdown {
    type Target = CancellationToken;

    fn deref(&self) -> &CancellationToken {
        &self.token
    }
}
