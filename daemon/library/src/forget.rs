//! Taking a source out of the library: its documents, the work under way on it, and every trace.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use rabbithole_wire::{
    ErrorCode,
    library::{Forgotten, Source},
};
use tokio::{fs, task::spawn_blocking};

use crate::{
    Error, Result,
    documents::unknown,
    engine::Engine,
    ingest, jobs,
    store::{DocumentRow, Filter, JobFilter, JobRow, StoreError, is_path},
};

pub async fn forget(engine: &Engine, what: &str) -> Result<Forgotten> {
    let _alone = engine.forgetting.lock().await;
    let forgotten = remove(engine, what).await;
    // Also when nothing was found, so that asking again finishes what a full disk cut short.
    engine.store.scrub().await.map_err(|StoreError(error)| {
        let consequence = "What was forgotten cannot be recalled, but is still in the database's file.";
        Error { message: format!("{consequence} {error}"), ..error }
    })?;
    forgotten
}

/// Finishes a forgetting that an earlier run did not.
pub async fn resume(engine: Arc<Engine>) {
    let _alone = engine.forgetting.lock().await;
    if let Err(error) = engine.store.scrub().await {
        tracing::warn!("forgotten text may still be in the library's file: {error}");
    }
}

async fn remove(engine: &Engine, what: &str) -> Result<Forgotten> {
    let (store, origin) = (&engine.store, origin_of(engine, what).await?);
    let (jobs, watched) =
        (store.find_jobs(JobFilter::Within(&origin)).await?, store.watched_folders().await?);
    let is_within = |folder: &String| Path::new(folder).starts_with(&origin);
    let is_known = !jobs.is_empty()
        || watched.iter().any(is_within)
        || !documents_within(engine, &origin).await?.is_empty()
        || is_about_to_be_read(engine, &origin).await?;
    if !is_known {
        // A file that left its folder earlier has no document, but its text may linger in the store's files.
        if origin.starts_with('/') {
            store.mark_forgotten(&origin).await?;
        }
        return Err(unknown(what));
    }

    let mut cancelled_jobs = Vec::new();
    for job in jobs.into_iter().filter(|job| !job.phase.has_ended()) {
        cancelled_jobs
            .extend(jobs::withdraw(engine, &job.request.job_id).await?.map(|job| job.request.job_id));
    }
    // Read again, since one of those jobs may have begun a watch meanwhile.
    let unwatched_folders: Vec<_> = store.watched_folders().await?.into_iter().filter(is_within).collect();
    for folder in &unwatched_folders {
        ingest::stop_watching(engine, folder).await?;
    }
    store.mark_forgotten(&origin).await?;
    let numbers: Vec<_> = documents_within(engine, &origin).await?.iter().map(|row| row.number).collect();
    store.delete_documents(&numbers).await?;
    engine.signals.chunks_changed.notify_one();
    store.anonymize(&store.find_jobs(JobFilter::Within(&origin)).await?).await?;
    Ok(Forgotten { documents: numbers.len() as u64, unwatched_folders, cancelled_jobs })
}

async fn documents_within(engine: &Engine, origin: &str) -> Result<Vec<DocumentRow>> {
    let mut rows = engine.store.find_documents(Filter::Origin(origin)).await?;
    if is_path(origin) {
        rows.extend(engine.store.find_documents(Filter::Under(origin)).await?);
    }
    Ok(rows)
}

/// Whether it lies in a folder whose job may not have got to it yet.
async fn is_about_to_be_read(engine: &Engine, origin: &str) -> Result<bool> {
    let holds_it = |job: &JobRow| {
        job.arrival.origin.as_ref().is_some_and(|folder| Path::new(origin).starts_with(folder))
    };
    Ok(origin.starts_with('/')
        && engine.store.find_jobs(JobFilter::Unfinished).await?.iter().any(holds_it)
        && fs::try_exists(origin).await.unwrap_or(false))
}

async fn origin_of(engine: &Engine, what: &str) -> Result<String> {
    if what.starts_with('/') {
        let path = PathBuf::from(what);
        return Ok(spawn_blocking(move || resolve(&path)).await?.to_string_lossy().into_owned());
    }
    if let Some(row) = engine.store.find_documents(Filter::Id(what)).await?.pop() {
        return Ok(row.identity.origin);
    }
    if let Some(origin) =
        engine.store.job(what).await?.and_then(|job| job.report.origin.or(job.arrival.origin))
    {
        return Ok(origin);
    }
    // Jobs are read first, so that one which ends meanwhile is found by its document.
    let mut jobs = engine.store.find_jobs(JobFilter::Unfinished).await?;
    jobs.retain(|job| matches!(&job.request.source, Source::Upload { name, .. } if name == what));
    let documents = engine.store.find_documents(Filter::Source(what)).await?;
    let mut origins: BTreeSet<_> = documents.into_iter().map(|row| row.identity.origin).collect();
    origins.extend(jobs.into_iter().filter_map(|job| job.arrival.origin));
    match (origins.len(), origins.pop_first()) {
        (_, None) => ingest::url_origin(what).map_err(|_| unknown(what)),
        (1, Some(only)) => Ok(only),
        (several, _) => Err(Error::new(
            ErrorCode::Conflict,
            format!("{several} documents are called “{what}”. Give the path or the id that `rh list` shows."),
        )),
    }
}

/// Follows links as ingesting did, as far as the path still exists.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolve(parent).join(name),
        None => path.to_owned(),
    })
}
