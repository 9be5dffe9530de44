//! Folders of images made for agents. Each is removed once it has gone unused for a day.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use rabbithole_home::Home;
use sha2::{Digest, Sha256};
use tokio::sync::Notify;

use crate::{
    error::{Error, Result},
    settings::LiveSettings,
};

/// Clones share one cache.
#[derive(Clone)]
pub struct Cache {
    pub home: Home,
    settings: LiveSettings,
    filled: Arc<Notify>,
}

impl Cache {
    pub fn new(home: Home, settings: LiveSettings) -> Self {
        Self { home, settings, filled: Arc::default() }
    }

    /// The folder for whatever `key` describes. Asking for it counts as a use.
    pub fn folder(&self, key: &str) -> PathBuf {
        let folder = self.home.cache().join(&format!("{:x}", Sha256::digest(key))[..24]);
        File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now())).ok();
        folder
    }

    pub async fn keep_tidy(self) {
        let mut settings = self.settings.subscribe();
        loop {
            let wait = self.remove_expired().unwrap_or(Duration::MAX);
            tokio::select! {
                _ = tokio::time::timeout(wait, self.filled.notified()) => {}
                _ = settings.changed() => {}
            }
        }
    }

    /// Returns how long until the next folder expires.
    fn remove_expired(&self) -> Option<Duration> {
        let time_left = |entry: fs::DirEntry| {
            let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            let left = self.settings.get().staging_lifetime.checked_sub(age);
            if left.is_none() {
                fs::remove_dir_all(entry.path()).ok();
            }
            left
        };
        fs::read_dir(self.home.cache()).ok()?.flatten().filter_map(time_left).min()
    }

    /// Puts a finished scratch folder in its place, so that no reader ever finds half of one.
    pub fn fill(&self, scratch: tempfile::TempDir, folder: &Path) -> Result<()> {
        let moved = fs::create_dir_all(self.home.cache()).and_then(|()| fs::rename(scratch.path(), folder));
        self.filled.notify_one();
        // Losing a race to the same images is no failure.
        moved.or_else(|error| if folder.is_dir() { Ok(()) } else { Err(Error::storage(error)) })
    }
}
