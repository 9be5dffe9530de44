//! The parts that handlers call. `process` builds them, and no other layer sees them all.

use std::sync::{Arc, OnceLock};

use axum::extract::State;
use rabbithole_home::{HeldFile, Home};
use rabbithole_library::Library;
use rabbithole_wire::ErrorCode;
use tokio::sync::Notify;

use crate::{
    access::Addresses,
    answering::{answers::Answers, listen::Calls, roster::Roster},
    changes::Database,
    documents::{keeping::Keeper, opening::Opener, pdfs::cache::Cache},
    error::{Error, Result},
    operations::{backup::Backups, erase::Eraser, research::Researcher, transfer::save::Saver},
    responders::registry::Registry,
    search::retrieval::Indexer,
    settings::LiveSettings,
    shutdown::Shutdown,
    web::Web,
};

/// Of the reserve, enough for a few small commits.
const ROOM_FOR_A_WRITE: u64 = 256 << 10;

pub type Shared = State<Arc<App>>;

pub struct App {
    pub home: Home,
    pub addresses: Addresses,
    pub settings: LiveSettings,
    pub shutdown: Shutdown,
    pub web: Web,
    pub db: Database,
    pub library: Library,
    pub indexer: Indexer,
    pub roster: Arc<Roster>,
    pub cache: Cache,
    pub opener: Opener,
    pub keeper: Keeper,
    pub calls: Calls,
    pub answers: Answers,
    pub registry: Registry,
    pub saver: Saver,
    pub backups: Backups,
    pub eraser: Eraser,
    pub researcher: Researcher,
    /// Set once the daemon serves.
    pub vital_files: OnceLock<Vec<HeldFile>>,
    /// Signalled at each request to a backup.
    pub looked_at: Notify,
}

impl App {
    /// Ends a daemon whose folder was deleted or moved. It counts as a stop, so that no waiting shim
    /// makes the folder again behind the person's back.
    pub fn check_home(&self) -> Result<()> {
        let Some(lost) = self.vital_files.get().into_iter().flatten().find(|file| !file.is_in_place()) else {
            return Ok(());
        };
        if !self.shutdown.is_cancelled() {
            tracing::warn!("{} was moved or deleted, so the daemon stops", lost.path().display());
            self.shutdown.mark_as_stop();
            self.shutdown.cancel();
        }
        Err(Error::restarting())
    }

    pub fn refuse_if_backup(&self) -> Result<()> {
        let Some(backup) = self.home.backup() else { return Ok(()) };
        let message = format!(
            "{} is a backup, so it can be read but not changed. To work in it, copy it to another folder and \
             run `rabbitholectl --dir COPY start`.",
            backup.dir().display()
        );
        Err(Error::new(ErrorCode::Forbidden, message))
    }

    /// For a small write without which the person could not even read.
    pub async fn despite_a_full_disk<T, F>(&self, write: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        match write().await {
            Err(error) if error.code == ErrorCode::Storage => {
                self.home.release_reserve(ROOM_FOR_A_WRITE).ok();
                write().await
            }
            result => result,
        }
    }
}
