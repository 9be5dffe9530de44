//! Copying a state folder's own library into the shared one.

use std::path::Path;

use rabbithole_wire::library::Source;

use crate::{
    Error, Result, Settings,
    ingest::id_for_file,
    layout::Layout,
    store::{
        Admission, Arrival, DocumentRow, DocumentStore, Filter, JobRow, JobStore, KeywordIndex, NewDocument,
        Phase, PostgresStore, Space, SqliteStore, Store,
    },
};

#[derive(Debug, Default, PartialEq)]
pub struct Copied {
    pub documents: u64,
    pub already_there: u64,
    /// The shared library has another model, so it embeds the documents itself.
    pub left_vectors: bool,
}

/// Each document goes in whole or not at all, so a copy that was cut short can be run again.
pub async fn copy_to_postgres(
    state_folder: &Path,
    settings: &Settings,
    progress: impl Fn(usize, usize),
) -> Result<Copied> {
    let file = Layout::new(state_folder).database();
    if !file.exists() {
        let message =
            format!("There is no library to copy at {}. Name its folder with --dir.", file.display());
        return Err(Error::not_found(message));
    }
    let shared = visit_shared(state_folder, settings).await?;
    let own = SqliteStore::open(state_folder).await?;
    let copied = copy(&own, &shared, progress).await;
    own.close().await;
    copied
}

/// From now on the shared library follows the embedding model of this folder's daemon.
pub async fn take_over_model(state_folder: &Path, settings: &Settings) -> Result<()> {
    Ok(visit_shared(state_folder, settings).await?.take_over_space().await?)
}

async fn visit_shared(state_folder: &Path, settings: &Settings) -> Result<PostgresStore> {
    let url = settings.database_url.as_ref().ok_or_else(|| {
        Error::invalid(
            "No Postgres database is named. Set `database_url` under [library] in config.toml, or \
             RABBITHOLE_LIBRARY_DATABASE_URL.",
        )
    })?;
    Ok(PostgresStore::open(state_folder, url, settings).await?)
}

async fn copy(own: &SqliteStore, shared: &PostgresStore, progress: impl Fn(usize, usize)) -> Result<Copied> {
    const ALL: usize = i64::MAX as usize;
    crate::reindexing::finish(own).await?;
    let mut copied = Copied::default();
    // Read first: a job that ends during the copy is then run again, and not recorded without its document.
    let mut jobs = own.newest_jobs(ALL).await?;
    let space = own.corpus().await?.space;
    if let Some(space) = &space {
        copied.left_vectors = !shared.import_space(space).await?;
    }
    let (documents, _) = own.document_page(i64::MAX, ALL).await?;
    let total = documents.len();
    for (done, row) in documents.into_iter().rev().enumerate() {
        let there = shared.find_documents(Filter::Origin(&row.identity.origin)).await?.pop();
        if there.is_some_and(|there| there.updated_at >= row.updated_at) {
            copied.already_there += 1;
        } else {
            copy_document(own, shared, row, space.as_ref()).await?;
            copied.documents += 1;
        }
        progress(done + 1, total);
    }
    jobs.sort_by_key(|job| job.arrival.ticket);
    for job in jobs {
        copy_job(own, shared, job).await?;
    }
    for folder in own.watched_folders().await? {
        shared.set_watched(&folder, true).await?;
    }
    shared.finish_import().await?;
    Ok(copied)
}

async fn copy_job(own: &SqliteStore, shared: &PostgresStore, mut job: JobRow) -> Result<()> {
    let Arrival { ticket, origin, .. } = &job.arrival;
    let stored = own.find_documents(Filter::Origin(origin.as_deref().unwrap_or_default())).await?;
    let is_waiting = matches!(job.phase, Phase::Queued | Phase::Working);
    if is_waiting && stored.iter().any(|row| row.identity.ticket > *ticket) {
        // Run again, it would overwrite a newer text.
        job.phase = Phase::Completed;
    } else if is_waiting {
        if shared.job(&job.request.job_id).await?.is_none() {
            let (upload, ticket) = (own.upload_of(&job.request), shared.draw_ticket().await?);
            if let (Source::Upload { spooled, .. }, Some(upload)) = (&mut job.request.source, upload) {
                *spooled = upload;
            }
            let arrival = Arrival { ticket, ..job.arrival };
            shared
                .enqueue(&job.request, &Admission { reach: job.reach, arrival, ..Admission::default() })
                .await?;
        }
        return Ok(());
    }
    Ok(shared.import_job(&job).await?)
}

async fn copy_document(
    own: &SqliteStore,
    shared: &PostgresStore,
    row: DocumentRow,
    space: Option<&Space>,
) -> Result<()> {
    let (chunks, vectors): (Vec<_>, _) = own.chunks_of(&row, space).await?.into_iter().unzip();
    let Some(body) = own.body(&row).await? else { return Ok(()) };
    let DocumentRow { mut identity, title, category, metadata, updated_at, .. } = row;
    // An id that another machine's document has must not replace that one.
    let namesake = shared.find_documents(Filter::Id(&identity.id)).await?.pop();
    if identity.folder.is_some() || namesake.is_some_and(|other| other.identity.origin != identity.origin) {
        identity.id = id_for_file(shared, &identity.origin);
    }
    // Tickets mean nothing outside their own store.
    identity.ticket = 0;
    let document = NewDocument { identity, title, category, metadata, body, chunks };
    Ok(shared.import_document(&document, updated_at, space.map(|space| (space, vectors))).await?)
}
