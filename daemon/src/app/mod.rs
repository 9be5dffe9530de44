//! The daemon's shared state.

mod write;

use std::{
    collections::HashMap,
    net::SocketAddr,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use rabbithole_home::Home;
use rabbithole_library::Library;
use tokio::sync::{Notify, broadcast, watch};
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
    /// Signalled when cards may be missing from the search index.
    pub text_changed: Notify,
    /// Signalled when a file that we react to may have changed.
    pub files_changed: Notify,
    /// True once those files have been looked at since the start.
    pub files_checked: watch::Sender<bool>,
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
        Ok(Arc::new(Self {
            signer: Signer::load(&store).await?,
            library: Library::open(home.dir(), settings.for_library(), Arc::new(Parsers)),
            home,
            web: Web::locate(),
            addresses,
            store,
            roster: Arc::new(Roster::new()),
            feed: broadcast::Sender::new(FEED_CAPACITY),
            text_changed: Notify::new(),
            files_changed: Notify::new(),
            files_checked: watch::Sender::new(false),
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

    /// A consistent snapshot.
    pub async fn read(&self) -> Result<Tx> {
        self.store.read().await
    }

    pub async fn write(self: &Arc<Self>, durability: Durability) -> Result<Write> {
        Write::begin(self, durability).await
    }
}
