//! Keeping watched folders current. Events only say that it is time to look again.

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use rabbithole_wire::ErrorCode;
use tokio::{
    sync::Notify,
    task::{JoinHandle, spawn_blocking},
    time::timeout,
};

use super::{
    disks::tell_of_mounts,
    folder::{Failures, survey, synchronize},
    listing::{Listing, list},
    queue::Reporter,
};
use crate::{Result, engine::Engine};

const QUIET: Duration = Duration::from_millis(300);
const LONGEST_WAIT_FOR_QUIET: Duration = Duration::from_secs(10);
/// For a folder that the system will not watch, that could not be read, or that lacks a disk.
const POLL_EVERY: Duration = Duration::from_secs(60);
/// Looking for a missing folder costs next to nothing.
const POLL_FOR_FOLDER_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Watches(Mutex<HashMap<String, Watch>>);

struct Watch {
    task: JoinHandle<Option<()>>,
    changed: Arc<Notify>,
}

pub fn start_watching(engine: &Arc<Engine>, folder: String) {
    engine.watches.0.lock().entry(folder.clone()).or_insert_with(|| {
        let changed = Arc::new(Notify::new());
        let (own, signal) = (engine.clone(), changed.clone());
        let task = engine.tasks.spawn(async move {
            let root = Path::new(&folder);
            // Without news of mounts, a disk that is away is still looked for.
            let news = async { tell_of_mounts(root, &signal).await.unwrap_or_default() };
            tokio::join!(news, keep_current(&own, root, &signal));
        });
        Watch { task, changed }
    });
}

pub async fn stop_watching(engine: &Engine, folder: &str) -> Result<()> {
    engine.store.set_watched(folder, false).await?;
    let watch = engine.watches.0.lock().remove(folder);
    if let Some(Watch { task, .. }) = watch {
        task.abort();
        task.await.ok();
    }
    Ok(())
}

/// Wakes the watches that overlap `root`.
pub fn look_again(engine: &Engine, root: &Path) {
    for (folder, watch) in engine.watches.0.lock().iter() {
        if root.starts_with(folder) || Path::new(folder).starts_with(root) {
            watch.changed.notify_one();
        }
    }
}

async fn keep_current(engine: &Arc<Engine>, root: &Path, changed: &Arc<Notify>) {
    let (mut failures, mut said) = (Failures::new(), None);
    loop {
        let Pause { _watcher, longest, trouble } =
            look(engine, root, changed, &mut failures).await.unwrap_or_else(|error| Pause {
                _watcher: None,
                longest: if error.code == ErrorCode::NotFound { POLL_FOR_FOLDER_EVERY } else { POLL_EVERY },
                trouble: Some(error.message),
            });
        if let Some(trouble) = trouble.as_ref().filter(|_| trouble != said) {
            tracing::warn!("{} is not up to date: {trouble}", root.display());
        }
        said = trouble;
        timeout(longest, changed.notified()).await.ok();
        let quiet = async { while timeout(QUIET, changed.notified()).await.is_ok() {} };
        timeout(LONGEST_WAIT_FOR_QUIET, quiet).await.ok();
    }
}

/// Until the next look.
struct Pause {
    _watcher: Option<RecommendedWatcher>,
    longest: Duration,
    trouble: Option<String>,
}

async fn look(
    engine: &Arc<Engine>,
    root: &Path,
    changed: &Arc<Notify>,
    failures: &mut Failures,
) -> Result<Pause> {
    let (watched, signal) = (list(engine, root).await?, changed.clone());
    let (watcher, watched) = spawn_blocking(move || (watch(&watched, signal), watched)).await?;
    // Listed again, so that nothing falls between the listing and the first event.
    let survey = survey(engine, root).await?;
    synchronize(engine, &survey, None, failures, &Reporter::silent(engine)).await?;
    let (longest, trouble) = match (&watcher, survey.disks_away().next()) {
        _ if survey.listing.folders != watched.folders => (Duration::ZERO, None),
        (Err(error), _) if matches!(error.kind, notify::ErrorKind::PathNotFound) => (Duration::ZERO, None),
        (Err(error), _) => {
            (POLL_EVERY, Some(format!("It cannot be watched ({error}), so it is checked once a minute.")))
        }
        (Ok(_), Some(away)) => (POLL_EVERY, Some(away)),
        (Ok(_), None) => (Duration::MAX, None),
    };
    Ok(Pause { _watcher: watcher.ok(), longest, trouble })
}

fn watch(listing: &Listing, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            changed.notify_one();
        }
    })?;
    // Linux spends a scarce watch on every folder, so none goes to the likes of node_modules.
    if cfg!(target_os = "linux") {
        listing.folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    } else {
        watcher.watch(&listing.root, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}
