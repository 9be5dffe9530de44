//! The job-processor's routes.

use std::{collections::HashMap, convert::Infallible, sync::Arc};

use axum::{
    Json,
    body::{Body, HttpBody},
    extract::{Path, Query, State},
    http::StatusCode,
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::{StreamExt, stream};
use rabbithole_library::Library;
use rabbithole_wire::{
    ErrorCode,
    library::{Enqueued, Job, JobResult, Jobs, NewJob, Recall, RecallMode, Source},
};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempPath};
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    body::{self, BodyReader},
    reply::Refusal,
    submission,
};
use crate::{documents::fetch, error::Error, shutdown::Shutdown};

/// All that a request from another machine can reach.
pub struct Fleet {
    pub library: Library,
    pub shutdown: Shutdown,
    pub submissions: Semaphore,
}

type Shared = State<Arc<Fleet>>;
type Reply<T> = Result<Json<T>, Refusal>;

const INGEST_FAILED: &str = "the job could not be queued";
const LOOKUP_FAILED: &str = "job lookup failed";

pub async fn ingest(State(fleet): Shared, body: Body) -> Result<(StatusCode, Json<Enqueued>), Refusal> {
    let settings = fleet.library.settings();
    let (job, _spooled) = receive(&fleet, body, settings.listener.upload_bytes()).await?;
    if let Source::Url { url } = &job.source {
        let reach = settings.listener.allow_private.clone().unwrap_or_default();
        fetch::check(url, &reach).await.map_err(|error| Refusal::of(INGEST_FAILED, error))?;
    }
    let enqueued =
        fleet.library.ingest_from_afar(job).await.map_err(|error| Refusal::of(INGEST_FAILED, error))?;
    let full = || Refusal::new(StatusCode::TOO_MANY_REQUESTS, "The queue is full. Try again in a moment.");
    Ok((StatusCode::ACCEPTED, Json(enqueued.ok_or_else(full)?)))
}

/// The job's file, if it has one, lasts as long as the path.
async fn receive(fleet: &Fleet, body: Body, upload_bytes: usize) -> Result<(NewJob, TempPath), Refusal> {
    let most_bytes = submission::body_bytes(upload_bytes);
    if body.size_hint().lower() > most_bytes as u64 {
        body::discard(body.into_data_stream());
        return Err(submission::too_large());
    }
    let _turn = fleet.submissions.acquire().await;
    let folder = fleet.library.spool_folder().map_err(|error| Refusal::of(INGEST_FAILED, error))?;
    let spooled =
        NamedTempFile::new_in(folder).map_err(|error| Refusal::of(INGEST_FAILED, Error::storage(error)))?;
    let read = spawn_blocking(move || {
        let mut body = BodyReader::new(body.into_data_stream(), most_bytes);
        let job = submission::read(&mut body, spooled.path(), upload_bytes);
        body.discard_rest();
        job.map(|job| (job, spooled.into_temp_path()))
    });
    read.await.map_err(|error| Refusal::of(INGEST_FAILED, Error::from(error)))?
}

pub async fn jobs(State(fleet): Shared) -> Reply<Jobs> {
    let jobs = fleet.library.patiently(|| fleet.library.jobs()).await;
    jobs.map(Json).map_err(|error| Refusal::of(LOOKUP_FAILED, error))
}

pub async fn status(State(fleet): Shared, Path(id): Path<String>) -> Reply<Job> {
    let job = fleet.library.patiently(|| fleet.library.job(&id)).await;
    job.map(Json).map_err(|error| unless_unknown(error, json!({ "jobId": id, "status": "unknown" })))
}

pub async fn cancel(State(fleet): Shared, Path(id): Path<String>) -> Reply<Job> {
    let job = fleet.library.patiently(|| fleet.library.cancel(&id)).await;
    job.map(Json).map_err(|error| unless_unknown(error, json!({ "jobId": id, "status": "unknown" })))
}

pub async fn result(State(fleet): Shared, Path(id): Path<String>) -> Reply<JobResult> {
    let result = fleet.library.patiently(|| fleet.library.result(&id)).await;
    result
        .map(Json)
        .map_err(|error| unless_unknown(error, json!({ "jobId": id, "status": "unknown", "result": null })))
}

fn unless_unknown(error: Error, body: Value) -> Refusal {
    match error.code {
        ErrorCode::NotFound => Refusal { status: StatusCode::NOT_FOUND, body },
        _ => Refusal::of(LOOKUP_FAILED, error),
    }
}

/// Unnamed events: `connected`, then the job's status each time it changes, until it ends.
pub async fn stream(State(fleet): Shared, Path(id): Path<String>) -> impl IntoResponse {
    let changes = fleet.library.wait(&id).map(move |job| {
        let (kind, fields) = match job {
            Ok(job) => ("status", json!(job)),
            Err(error) if error.code == ErrorCode::NotFound => {
                ("status", json!({ "jobId": id, "status": "unknown" }))
            }
            Err(error) => ("error", json!({ "jobId": id, "error": error.message })),
        };
        let mut event = json!({ "type": kind });
        fields.as_object().into_iter().flatten().for_each(|(name, value)| event[name] = value.clone());
        event
    });
    let events = stream::iter([json!({ "type": "connected" })])
        .chain(changes)
        .take_until(fleet.shutdown.clone().cancelled_owned())
        .map(|event| Ok::<_, Infallible>(Event::default().data(event.to_string())));
    Sse::new(events).keep_alive(KeepAlive::default())
}

pub async fn search(State(fleet): Shared, Query(query): Query<HashMap<String, String>>) -> Reply<Recall> {
    let words = query.get("q").map(|words| words.trim()).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Refusal::invalid("missing required query param: q"))?;
    let k = query
        .get("topK")
        .and_then(|k| k.trim().parse::<f64>().ok())
        .filter(|k| !k.is_nan())
        .map(|k| k as usize);
    let mode = (query.get("mode").map_or(Ok(RecallMode::Hybrid), |mode| serde_json::from_value(json!(mode))))
        .map_err(|_| Refusal::invalid("mode must be hybrid, keyword or vector."))?;
    let recall = fleet.library.patiently(|| fleet.library.recall(words, k, mode)).await;
    let mut recall = recall.map_err(|error| Refusal::of("corpus search failed", error))?;
    // A path on this machine would be mistaken for one on the caller's.
    recall.hits.iter_mut().for_each(|hit| hit.path = None);
    Ok(Json(recall))
}

/// Needs no token, so it gives no cause. `rabbitholectl doctor` does.
pub async fn health(State(fleet): Shared) -> Reply<Value> {
    let report = |status| json!({ "status": status, "timestamp": format!("{:.3}", jiff::Timestamp::now()) });
    match fleet.library.ping().await {
        Ok(()) => Ok(Json(report("healthy"))),
        Err(_) => Err(Refusal { status: StatusCode::SERVICE_UNAVAILABLE, body: report("unhealthy") }),
    }
}

pub async fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "Not found")
}
