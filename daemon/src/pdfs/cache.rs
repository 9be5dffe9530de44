//! Folders of images made for agents. Each is removed once it has gone unused for a day.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use sha2::{Digest, Sha256};

use crate::{
    app::App,
    error::{Error, Result},
};

/// The folder for whatever `key` describes. Asking for it counts as a use.
pub fn folder(app: &App, key: &str) -> PathBuf {
    let folder = app.home.cache().join(&format!("{:x}", Sha256::digest(key))[..24]);
    File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now())).ok();
    folder
}

pub async fn keep_tidy(app: Arc<App>) {
    loop {
        // A change of settings wakes this too.
        let wait = remove_expired(&app).unwrap_or(Duration::MAX);
        tokio::time::timeout(wait, app.cache_filled.notified()).await.ok();
    }
}

/// Returns how long until the next folder expires.
fn remove_expired(app: &App) -> Option<Duration> {
    let time_left = |entry: fs::DirEntry| {
        let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let left = app.settings().staging_lifetime.checked_sub(age);
        if left.is_none() {
            fs::remove_dir_all(entry.path()).ok();
        }
        left
    };
    fs::read_dir(app.home.cache()).ok()?.flatten().filter_map(time_left).min()
}

/// Puts a finished scratch folder in its place, so that no reader ever finds half of one.
pub fn fill(app: &App, scratch: tempfile::TempDir, folder: &Path) -> Result<()> {
    let moved = fs::create_dir_all(app.home.cache()).and_then(|()| fs::rename(scratch.path(), folder));
    app.cache_filled.notify_one();
    // Losing a race to the same images is no failure.
    moved.or_else(|error| if folder.is_dir() { Ok(()) } else { Err(Error::storage(error)) })
}
