//! Reacting to files: followed documents, `config.toml`, and holes of the Node version.
//!
//! Folders are watched rather than files, because editors save by renaming. An event only says that
//! something may have changed; each subject then looks for itself.

use std::{
    collections::{HashMap, HashSet},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use futures_util::{FutureExt, future::join_all};
use notify::{Event, EventKind, RecursiveMode, Watcher, event::ModifyKind};
use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use crate::{
    documents::{following, stamp},
    http::app::App,
    operations::transfer::{imports, save::Saver},
};

/// A save is often several writes. We read once they stop, or failing that after the longer time.
const QUIET: Duration = Duration::from_millis(120);
const LONGEST_BURST: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Interest {
    /// Followed files, and every folder above them.
    paths: HashSet<PathBuf>,
    /// Folders that have a live watch, with their inodes: a watch goes along when its folder is moved.
    watched: HashMap<PathBuf, u64>,
}

/// Tells `caught_up` once what changed while no daemon ran has been taken in.
pub async fn watch(app: Arc<App>, caught_up: oneshot::Sender<()>) {
    let mut caught_up = Some(caught_up);
    let interest = Arc::new(Mutex::new(Interest::default()));
    let mut watcher = notify::recommended_watcher(handler(app.clone(), interest.clone()))
        .inspect_err(|error| tracing::warn!("files are checked only as holes are opened: {error}"))
        .ok();
    let mut settings_stamp = None;
    let (readers, passed_over) = (following::Readers::new(app.db.clone(), app.home.clone()), Arc::default());
    loop {
        let mut files = following::paths(&app.db).await.unwrap_or_default();
        files.extend(app.home.dir().canonicalize().map(|dir| dir.join("config.toml")));
        // It may be a link into a folder of dot files.
        files.extend(app.home.settings().canonicalize());
        if let Some(watcher) = &mut watcher {
            // A missing folder may come back just before the one above it is watched.
            while watch_folders_of(watcher, &files, &interest) {}
        }
        let stamp = Some(stamp::of(&app.home.settings()));
        if stamp != settings_stamp {
            settings_stamp = stamp;
            app.settings.reload(&app.home);
        }
        // Nothing that is slow to read is awaited here.
        let mut work = readers.catch_up().await.unwrap_or_else(|error| {
            tracing::warn!("followed files were not checked: {error}");
            Vec::new()
        });
        work.push(tokio::spawn(adopt(app.saver.clone(), Arc::clone(&passed_over))));
        if let Some(caught_up) = caught_up.take() {
            tokio::spawn(join_all(work).map(|_| caught_up.send(())));
        }

        app.db.feed.files_changed.notified().await;
        let give_up = Instant::now() + LONGEST_BURST;
        while timeout(QUIET, app.db.feed.files_changed.notified()).await.is_ok() && Instant::now() < give_up {
        }
    }
}

/// The lock lets one run at a time.
async fn adopt(saver: Saver, passed_over: Arc<tokio::sync::Mutex<HashMap<PathBuf, String>>>) {
    if let Err(error) = imports::adopt_node_holes(&saver, &mut *passed_over.lock().await).await {
        tracing::warn!("a hole of the Node version was not taken in: {error}");
    }
}

fn handler(app: Arc<App>, interest: Arc<Mutex<Interest>>) -> impl Fn(notify::Result<Event>) {
    let home = app.home.dir().canonicalize().ok();
    move |event| {
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            app.check_home().ok();
        }
        let mut interest = interest.lock();
        let mut matters = event.need_rescan();
        for path in &event.paths {
            // A folder that was removed or replaced has taken its watch with it.
            if interest.paths.contains(path) {
                interest.watched.retain(|folder, _| !folder.starts_with(path));
                matters = true;
            }
            matters |= path.parent() == home.as_deref() && imports::is_node_hole(path);
        }
        if matters {
            app.db.feed.files_changed.notify_one();
        }
    }
}

/// Where a file's folder is missing, the nearest one above it tells us when it is back. True when
/// there was a new folder.
fn watch_folders_of(watcher: &mut impl Watcher, files: &[PathBuf], interest: &Mutex<Interest>) -> bool {
    let inode = |folder: &Path| Some(fs::metadata(folder).ok().filter(fs::Metadata::is_dir)?.ino());
    let wanted: HashMap<PathBuf, u64> = files
        .iter()
        .filter_map(|file| {
            file.ancestors().skip(1).find_map(|folder| Some((folder.to_owned(), inode(folder)?)))
        })
        .collect();
    let paths = files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect();
    let before =
        std::mem::replace(&mut *interest.lock(), Interest { paths, watched: wanted.clone() }).watched;

    for (folder, _) in before.iter().filter(|(folder, inode)| wanted.get(*folder) != Some(inode)) {
        watcher.unwatch(folder).ok();
    }
    let mut added = false;
    for (folder, _) in wanted.iter().filter(|(folder, inode)| before.get(*folder) != Some(inode)) {
        added = true;
        if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
            tracing::warn!("{} cannot be watched: {error}", folder.display());
        }
    }
    added
}
