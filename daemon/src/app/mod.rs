//! The daemon's shared state.

mod write;

use std::{
    collections::HashMap,
    net::SocketAddr,
    path::PathBuf,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use rabbithole_home::{HeldFile, Home};
use rabbithole_library::Library;
use rabbithole_wire::ErrorCode;
use tokio::sync::{Notify, RwLock, broadcast};
use tokio_util::sync::CancellationToken;

pub use self::write::{Published, Write};
use crate::{
    access::Signer,
    error::{Error, Result},
    library::Parsers,
    sessions::Roster,
    settings::Settings,
    store::{Durability, Store, Tx},
    web::Web,
};

/// A tab further behind than this is told to reload.
const FEED_CAPACITY: usize = 4096;
/// Of the reserve, enough for a few small commits.
const ROOM_FOR_A_WRITE: u64 = 256 << 10;

/// Why some tabs must leave.
#[derive(Clone)]
pub enum Dismissal {
    SignedOut,
    /// The ids of the holes that are gone. Branches of others may be too.
    Erased(Vec<String>),
}

/// Where the daemon can be reached.
#[derive(Default)]
pub struct Addresses {
    pub origin: String,
    pub socket: PathBuf,
    /// Where the library is served to other machines, if it is.
    pub library: Option<SocketAddr>,
}

pub struct App {
    pub home: Home,
    pub addresses: Addresses,
    pub store: Store,
    pub library: Library,
    pub signer: Signer,
    pub web: Web,
    pub roster: Arc<Roster>,
    pub feed: broadcast::Sender<Arc<Published>>,
    pub dismissals: broadcast::Sender<Dismissal>,
    /// Erasing removes the files that no row names. Work that needs them to stay holds this for reading.
    pub erasing: RwLock<()>,
    /// Set once the daemon serves.
    pub vital_files: OnceLock<Vec<HeldFile>>,
    /// Signalled at each request to a backup.
    pub looked_at: Notify,
    /// Signalled when cards may be missing from the search index.
    pub text_changed: Notify,
    /// Signalled when a file that we react to may have changed.
    pub files_changed: Notify,
    /// Files in our folder that were tried as holes of the Node version, and how they looked then.
    pub passed_over: Mutex<HashMap<PathBuf, String>>,
    pub cache_filled: Notify,
    pub shutdown: CancellationToken,
    /// The shutdown is the person's wish, so nobody is to start the daemon again for it.
    pub stopped_on_purpose: AtomicBool,
    settings: Mutex<Arc<Settings>>,
}

impl App {
    pub async fn open(home: Home, settings: Settings, addresses: Addresses) -> anyhow::Result<Arc<Self>> {
        let store = Store::open(&home).await?;
        let for_library = match home.backup() {
            // Not even what the environment names: looking spends nothing.
            Some(_) => rabbithole_library::Settings { download: false, ..Default::default() },
            None => settings.for_library(),
        };
        Ok(Arc::new(Self {
            signer: Signer::load(&store).await?,
            library: Library::open(home.dir(), for_library, Arc::new(Parsers)),
            home,
            web: Web::locate(),
            addresses,
            store,
            roster: Arc::new(Roster::new()),
            feed: broadcast::Sender::new(FEED_CAPACITY),
            dismissals: broadcast::Sender::new(16),
            erasing: RwLock::default(),
            vital_files: OnceLock::new(),
            looked_at: Notify::new(),
            text_changed: Notify::new(),
            files_changed: Notify::new(),
            passed_over: Mutex::default(),
            cache_filled: Notify::new(),
            shutdown: CancellationToken::new(),
            stopped_on_purpose: AtomicBool::new(false),
            settings: Mutex::new(Arc::new(settings)),
        }))
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.settings.lock().clone()
    }

    pub fn apply(&self, settings: Settings) {
        if *self.settings() != settings {
            self.library.apply(settings.for_library());
            *self.settings.lock() = Arc::new(settings);
            tracing::info!("the settings have changed");
            self.roster.changed.notify_one();
            self.cache_filled.notify_one();
        }
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped_on_purpose.load(Ordering::SeqCst)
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

    /// Ends a daemon whose folder was deleted or moved. It counts as a stop, so that no waiting shim
    /// makes the folder again behind the person's back.
    pub fn check_home(&self) -> Result<()> {
        let Some(lost) = self.vital_files.get().into_iter().flatten().find(|file| !file.is_in_place()) else {
            return Ok(());
        };
        if !self.shutdown.is_cancelled() {
            tracing::warn!("{} was moved or deleted, so the daemon stops", lost.path().display());
            self.stopped_on_purpose.store(true, Ordering::SeqCst);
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

    /// A consistent snapshot.
    pub async fn read(&self) -> Result<Tx> {
        self.store.read().await
    }

    pub async fn write(self: &Arc<Self>, durability: Durability) -> Result<Write> {
        Write::begin(self, durability).await
    }
}
