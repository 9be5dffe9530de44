//! Handlers for the library.

use std::pin::pin;

use axum::{
    Extension,
    extract::{Path, Request, State},
};
use futures_util::TryStreamExt;
use rabbithole_wire::{
    Hole, OpenPassage, Passages, SearchQuery, Upload,
    library::{
        DocumentPage, DocumentQuery, Enqueued, Forget, Forgotten, Job, JobResult, Jobs, NewJob, Recall,
        RecallQuery, Source,
    },
    limits,
};

use super::{
    app::Shared,
    door::Door,
    payload::{self, Done, Json, Query, Reply, done},
};
use crate::{
    error::Error,
    input,
    operations::{erase, open_passage},
    search::passages,
};

pub async fn ingest(
    State(app): Shared,
    Extension(door): Extension<Door>,
    Json(job): Json<NewJob>,
) -> Reply<Enqueued> {
    door.allow_local_path(!matches!(job.source, Source::Url { .. }))?;
    if let Source::Upload { .. } = job.source {
        return Err(Error::invalid("A source is a `path` or a `url`. Give one of those."));
    }
    Ok(Json(app.library.ingest(job).await?))
}

/// `name` may be a path within a folder that the person picked. A later file at that path replaces this one.
pub async fn upload(State(app): Shared, Query(upload): Query<Upload>, request: Request) -> Reply<Enqueued> {
    input::within("name", &upload.name, limits::TITLE_CHARS)?;
    let job_id = input::id_or_new(upload.id)?;
    let spooled = tempfile::NamedTempFile::new_in(app.library.spool_folder()?)
        .map_err(Error::storage)?
        .into_temp_path();
    payload::save(request, &spooled, limits::DOCUMENT_FILE_BYTES).await?;
    let origin = upload.name.contains('/').then(|| format!("upload:{}", upload.name));
    let name = upload.name.rsplit('/').next().unwrap_or_default().into();
    let source = Source::Upload { spooled: spooled.to_path_buf(), name, origin };
    Ok(Json(app.library.ingest(NewJob { job_id, source, media_type: None }).await?))
}

pub async fn jobs(State(app): Shared) -> Reply<Jobs> {
    Ok(Json(app.library.jobs().await?))
}

pub async fn status(State(app): Shared, Path(job): Path<String>) -> Reply<Job> {
    Ok(Json(app.library.job(&job).await?))
}

pub async fn result(State(app): Shared, Path(job): Path<String>) -> Reply<JobResult> {
    Ok(Json(app.library.result(&job).await?))
}

pub async fn cancel(State(app): Shared, Path(job): Path<String>) -> Reply<Job> {
    app.despite_a_full_disk(|| app.library.cancel(&job)).await.map(Json)
}

/// Blocks until the job differs from what the caller last saw, or has ended.
pub async fn next_status(State(app): Shared, Path(job): Path<String>, Json(seen): Json<Job>) -> Reply<Job> {
    let changes =
        app.library.wait(&job).try_filter(|job| std::future::ready(*job != seen || job.status.has_ended()));
    let next = app.shutdown.run_until_cancelled(pin!(changes).try_next()).await.transpose()?;
    next.flatten().map(Json).ok_or_else(|| app.shutdown.interruption())
}

pub async fn recall(State(app): Shared, Query(query): Query<RecallQuery>) -> Reply<Recall> {
    let RecallQuery { q, top_k, mode, within } = query;
    app.library.recall_within(&q, top_k, mode.unwrap_or_default(), within.as_deref()).await.map(Json)
}

pub async fn documents(State(app): Shared, Query(query): Query<DocumentQuery>) -> Reply<DocumentPage> {
    Ok(Json(app.library.documents(query.cursor.as_deref(), query.limit).await?))
}

pub async fn forget(State(app): Shared, Json(forget): Json<Forget>) -> Reply<Forgotten> {
    let forgotten = erase::forget_in_library(&app.home, &app.library, &forget.what).await?;
    app.keeper.catch_up(None).await;
    Ok(Json(forgotten))
}

pub async fn keep(State(app): Shared, Path((hole, node)): Path<(String, String)>) -> Done {
    app.keeper.keep(&hole, &node).await.map(done)
}

pub async fn passages(State(app): Shared, Query(query): Query<SearchQuery>) -> Reply<Passages> {
    passages::search(&app.library, query).await.map(Json)
}

pub async fn open_passage(
    State(app): Shared,
    Path(passage): Path<String>,
    Query(open): Query<OpenPassage>,
) -> Reply<Hole> {
    open_passage::open(&app.opener, &app.library, &passage, &open.query.unwrap_or_default()).await.map(Json)
}
