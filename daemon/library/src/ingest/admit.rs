//! Accepting a job: checking it, and fixing what it will read and its place in the order of ingests.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use rabbithole_wire::{
    library::{Enqueued, NewJob, Source},
    limits::{DOCUMENT_FILE_BYTES, ID_CHARS, URL_CHARS},
};
use sha2::{Digest, Sha256};
use tokio::{fs, task::spawn_blocking};
use url::Url;

use crate::{
    Error, Result,
    engine::Engine,
    store::{Admission, Arrival, JobRow, is_path},
};

/// The name that scripts know from the service this one replaces.
const QUEUE: &str = "media-ingestion";

pub struct Checked {
    request: NewJob,
    /// What the sender called a local file, which may have been a link.
    name: String,
}

/// Refuses what could never work, and resolves a path so that one file has one name.
pub async fn check(mut request: NewJob) -> Result<Checked> {
    if !(1..=ID_CHARS).contains(&request.job_id.chars().count()) {
        return Err(Error::invalid(format!("A job id needs 1 to {ID_CHARS} characters. A UUID will do.")));
    }
    let mut name = String::new();
    match &mut request.source {
        Source::Url { url } => drop(url_origin(url)?),
        Source::Upload { .. } => {}
        Source::Path { path, watch } => {
            name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let (given, watch) = (path.clone(), *watch);
            *path = spawn_blocking(move || check_path(&given, watch)).await??;
        }
    }
    Ok(Checked { request, name })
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

/// None when the queue is full.
pub async fn admit(engine: &Engine, checked: Checked, terms: Admission) -> Result<Option<Enqueued>> {
    let Checked { request, name } = checked;
    // Drawn before the file is copied, so that a later ticket never goes with an older copy.
    let ticket = engine.store.draw_ticket().await?;
    let terms = Admission { arrival: Arrival { ticket, ..Arrival::default() }, ..terms };
    let Some(source) = copy_of(engine, &request.source, name).await else {
        return enqueue(engine, &request, terms).await;
    };
    let request = NewJob { source, ..request };
    let enqueued = enqueue(engine, &request, terms).await;
    discard_upload(&request).await;
    enqueued
}

/// A folder or a long recording is read where it is, and so is a file that cannot be copied.
async fn copy_of(engine: &Engine, source: &Source, name: String) -> Option<Source> {
    let Source::Path { path, .. } = source else { return None };
    fs::metadata(path)
        .await
        .ok()
        .filter(|file| file.is_file() && file.len() <= DOCUMENT_FILE_BYTES as u64)?;
    fs::create_dir_all(engine.layout.spool()).await.ok()?;
    let spooled = engine.layout.spool().join(uuid::Uuid::new_v4().to_string());
    if fs::copy(path, &spooled).await.is_err() {
        fs::remove_file(spooled).await.ok();
        return None;
    }
    Some(Source::Upload { spooled, name, origin: Some(path.display().to_string()) })
}

async fn enqueue(engine: &Engine, request: &NewJob, mut terms: Admission) -> Result<Option<Enqueued>> {
    if let Source::Upload { spooled, name, .. } = &request.source {
        let digest = digest_of(spooled).await?;
        let earlier = engine.store.job(&request.job_id).await?;
        terms.starts_over = earlier.is_some_and(|job| is_older_version(&job, name, &digest, &terms.arrival));
        terms.arrival.digest = Some(digest);
    }
    terms.arrival.origin =
        Some(origin_of(&request.source, terms.arrival.digest.as_deref().unwrap_or_default())?);
    let Some(sidequest_id) = engine.store.enqueue(request, &terms).await? else { return Ok(None) };
    if terms.starts_over {
        engine.signals.job_withdrawn.send_replace(());
    }
    engine.signals.job_queued.notify_one();
    engine.announce_job_change();
    Ok(Some(Enqueued { success: true, job_id: request.job_id.clone(), sidequest_id, queue: QUEUE.into() }))
}

/// An id that comes again is a retry, unless it brings the same file with other contents.
fn is_older_version(job: &JobRow, file_name: &str, digest: &str, arrival: &Arrival) -> bool {
    matches!(&job.request.source, Source::Upload { name, .. } if name == file_name)
        && job.arrival.digest.as_ref().is_some_and(|earlier| earlier != digest)
        && job.arrival.ticket < arrival.ticket
}

pub async fn discard_upload(request: &NewJob) {
    if let Source::Upload { spooled, .. } = &request.source {
        fs::remove_file(spooled).await.ok();
    }
}

/// What makes two ingests the same source. `digest` counts only for an upload that names no origin.
pub fn origin_of(source: &Source, digest: &str) -> Result<String> {
    Ok(match source {
        Source::Path { path, .. } => path.to_string_lossy().into_owned(),
        Source::Url { url } => url_origin(url)?,
        Source::Upload { origin: Some(local), .. } if is_path(local) => local.clone(),
        Source::Upload { origin: Some(key), .. } => format!("upload:{key}"),
        Source::Upload { origin: None, name, .. } => upload_origin(digest, name),
    })
}

/// For a file that is known only by its name and its SHA-256.
pub fn upload_origin(digest: &str, name: &str) -> String {
    format!("upload:{digest}/{name}")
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

pub async fn digest_of(path: &Path) -> Result<String> {
    let path = path.to_owned();
    let hash = spawn_blocking(move || {
        let mut hash = Sha256::new();
        io::copy(&mut File::open(path)?, &mut hash).map(|_| format!("{:x}", hash.finalize()))
    });
    hash.await?.map_err(Error::storage)
}
