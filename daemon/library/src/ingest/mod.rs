//! From a request to a stored document.

mod folder;
mod image;
mod media;
mod program;
mod queue;
mod read;
mod run;
mod transcript;
mod watch;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rabbithole_wire::{
    library::{Enqueued, NewJob, Source},
    limits::{ID_CHARS, URL_CHARS},
};
use tokio::task::spawn_blocking;
use url::Url;

pub use self::{
    queue::work_the_queue,
    watch::{Watches, start_watching, stop_watching_under},
};
use crate::{Error, Result, engine::Engine};

/// The name that scripts know from the service this one replaces.
const QUEUE: &str = "media-ingestion";

/// Refuses what could never work, and resolves a path so that one file has one name.
pub fn check(mut request: NewJob) -> Result<NewJob> {
    if !(1..=ID_CHARS).contains(&request.job_id.chars().count()) {
        return Err(Error::invalid(format!("A job id needs 1 to {ID_CHARS} characters. A UUID will do.")));
    }
    match &mut request.source {
        Source::Url { url } => drop(url_origin(url)?),
        Source::Upload { .. } => {}
        Source::Path { path, watch } => *path = check_path(path, *watch)?,
    }
    Ok(request)
}

fn check_path(given: &Path, watch: bool) -> Result<PathBuf> {
    let refuse = |why| Err(Error::invalid(format!("{} {why}", given.display())));
    if given.is_relative() {
        return refuse("is a relative path. Give the whole path.");
    }
    match given.canonicalize().map_err(|error| Error::unreadable(given, &error))? {
        path if path.to_str().is_none() => refuse("has a name that is not UTF-8. Rename it."),
        path if path.is_dir() => Ok(path),
        path if !path.is_file() => refuse("is not a file or a folder. Save it to a file first."),
        _ if watch => refuse("is a file, and only folders are watched. Watch its folder."),
        path => Ok(path),
    }
}

pub async fn enqueue(engine: &Engine, mut request: NewJob) -> Result<Enqueued> {
    if let Source::Upload { spooled, .. } = &mut request.source {
        let kept = engine.layout.uploads().join(uuid::Uuid::new_v4().to_string());
        let (from, to) = (std::mem::replace(spooled, kept.clone()), kept);
        spawn_blocking(move || move_durably(&from, &to)).await?.map_err(Error::storage)?;
    }
    let job = engine.store.enqueue(&request).await;
    if !job.as_ref().is_ok_and(|job| job.request == request) {
        discard_upload(&request);
    }
    let sidequest_id = job?.number;
    engine.signals.job_queued.notify_one();
    engine.announce_job_change();
    Ok(Enqueued { success: true, job_id: request.job_id, sidequest_id, queue: QUEUE.into() })
}

/// A fragment names a place in a page, not another page.
pub fn url_origin(text: &str) -> Result<String> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && text.len() <= URL_CHARS);
    let mut url = url.ok_or_else(|| {
        Error::invalid(format!(
            "That is not a web address. Give one that starts with http:// or https://, of at most \
             {URL_CHARS} characters."
        ))
    })?;
    url.set_fragment(None);
    // The address is shown with every hit.
    url.set_password(None).and(url.set_username("")).ok();
    Ok(url.into())
}

fn discard_upload(request: &NewJob) {
    if let Source::Upload { spooled, .. } = &request.source {
        fs::remove_file(spooled).ok();
    }
}

fn move_durably(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    fs::rename(from, to).or_else(|_| fs::copy(from, to).and_then(|_| fs::remove_file(from)))?;
    fs::File::open(to)?.sync_all()?;
    fs::File::open(folder)?.sync_all()
}
