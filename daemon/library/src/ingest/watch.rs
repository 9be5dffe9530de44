//! Keeping watched folders current. Events only say that it is time to look again.

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    task::JoinHandle,
    time::{sleep, timeout},
};

use super::{
    folder::{Failures, Listing, list, synchronize},
    queue::Reporter,
};
use crate::{Result, engine::Engine};

const QUIET: Duration = Duration::from_millis(300);
const LONGEST_WAIT_FOR_QUIET: Duration = Duration::from_secs(10);
/// For a folder that is missing, or that the system will not watch.
const POLL_EVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Watches(Mutex<HashMap<String, JoinHandle<Option<()>>>>);

pub fn start_watching(engine: &Arc<Engine>, folder: String) {
    let mut watches = engine.watches.0.lock();
    watches.entry(folder.clone()).or_insert_with(|| engine.tasks.spawn(keep_current(engine.clone(), folder)));
}

/// Returns the folders, at or below `path`, that were being watched.
pub async fn stop_watching_under(engine: &Engine, path: &str) -> Result<Vec<String>> {
    let mut folders = engine.store.watched_folders().await?;
    folders.retain(|folder| Path::new(folder).starts_with(path));
    for folder in &folders {
        engine.store.set_watched(folder, false).await?;
        let task = engine.watches.0.lock().remove(folder);
        if let Some(task) = task {
            task.abort();
            task.await.ok();
        }
    }
    Ok(folders)
}

async fn keep_current(engine: Arc<Engine>, folder: String) {
    let mut failures = Failures::new();
    loop {
        if let Err(error) = look_and_wait(&engine, &folder, &mut failures).await {
            tracing::warn!("{folder} is not up to date: {error}");
            sleep(POLL_EVERY).await;
        }
    }
}

async fn look_and_wait(engine: &Arc<Engine>, folder: &str, failures: &mut Failures) -> Result<()> {
    let root = Path::new(folder);
    let changed = Arc::new(Notify::new());
    let watched = list(engine, root).await?;
    let watcher = watch(root, &watched, changed.clone());
    // Listed again, so that nothing falls between the listing and the first event.
    let listing = list(engine, root).await?;
    synchronize(engine, folder, &listing, failures, &Reporter::silent(engine)).await?;
    match &watcher {
        _ if listing.folders != watched.folders => {}
        Ok(_) => changed.notified().await,
        Err(error) if matches!(error.kind, notify::ErrorKind::PathNotFound) => {}
        Err(error) => {
            tracing::warn!("{folder} cannot be watched ({error}), so it is checked once a minute");
            sleep(POLL_EVERY).await;
        }
    }
    let quiet = async { while timeout(QUIET, changed.notified()).await.is_ok() {} };
    timeout(LONGEST_WAIT_FOR_QUIET, quiet).await.ok();
    Ok(())
}

fn watch(root: &Path, listing: &Listing, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            changed.notify_one();
        }
    })?;
    // Linux spends a scarce watch on every folder, so none goes to the likes of node_modules.
    if cfg!(target_os = "linux") {
        listing.folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    } else {
        watcher.watch(root, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}
