//! Jobs as their senders see them.

use rabbithole_wire::library::{
    Category, Extraction, Job, JobResult, JobStatus, JobSummary, Jobs, Source, Stage,
};

use crate::{
    Error, Result,
    engine::Engine,
    ingest,
    store::{Filter, JobRow, Phase, Report},
    text::iso_time,
};

const LISTED: usize = 50;
const LEFT_BY_CANCEL: &str = "What the job had read stays in the library, though some may be found by keyword \
                              only. Ingest it again to finish, or remove it with `rh forget`.";

pub fn unknown(id: &str) -> Error {
    Error::not_found(format!("There is no job “{id}”. Use the jobId that the ingest returned."))
}

pub async fn status(engine: &Engine, id: &str) -> Result<Job> {
    let JobRow { phase, mut report, arrival, updated_at, .. } =
        engine.store.job(id).await?.ok_or_else(|| unknown(id))?;
    let (stage, progress) = match phase {
        Phase::Working => (report.stage, report.progress),
        Phase::Embedding => (Some(Stage::Embedding), Some(engine.store.embedding_progress(id).await?)),
        Phase::Queued | Phase::Completed | Phase::Failed | Phase::Cancelled => (None, None),
    };
    if phase == Phase::Cancelled && report.category.is_some() && arrival.origin.is_some() {
        report.notices.push(LEFT_BY_CANCEL.into());
    }
    Ok(Job {
        job_id: id.to_owned(),
        status: phase.into(),
        category: report.category,
        text_length: report.text_length,
        artifacts_count: report.artifacts_count,
        error: report.error,
        updated_at: Some(iso_time(updated_at)),
        stage,
        progress,
        notices: report.notices,
    })
}

pub async fn cancel(engine: &Engine, id: &str) -> Result<()> {
    let job = withdraw(engine, id).await?.filter(|job| job.report.begins_watch);
    match job.and_then(|job| job.arrival.origin) {
        Some(folder) => ingest::stop_watching(engine, &folder).await,
        None => Ok(()),
    }
}

/// Cancels the job, and waits until this daemon has stopped working on it. None if it had ended.
pub async fn withdraw(engine: &Engine, id: &str) -> Result<Option<JobRow>> {
    let Some(job) = engine.store.cancel(id).await? else { return Ok(None) };
    engine.signals.job_withdrawn.send_replace(());
    engine.announce_job_change();
    let is_stale = |&(number, attempt): &(i64, i64)| number == job.number && attempt < job.attempt;
    engine.signals.at_work.subscribe().wait_for(|claims| !claims.iter().any(is_stale)).await.ok();
    Ok(Some(job))
}

/// Waits until the job differs from `last`.
pub async fn status_unlike(engine: &Engine, id: &str, last: Option<Job>) -> Result<Job> {
    let mut changes = engine.signals.job_changed.subscribe();
    loop {
        let job = status(engine, id).await?;
        if last.as_ref() != Some(&job) {
            return Ok(job);
        }
        if engine.tasks.closing.run_until_cancelled(changes.changed()).await.is_none() {
            return Err(Error::restarting());
        }
    }
}

pub async fn result(engine: &Engine, id: &str) -> Result<JobResult> {
    let job = engine.store.job(id).await?.ok_or_else(|| unknown(id))?;
    let result = if job.phase == Phase::Completed { extraction(engine, job.report).await? } else { None };
    Ok(JobResult { job_id: id.to_owned(), status: job.phase.into(), result })
}

async fn extraction(engine: &Engine, report: Report) -> Result<Option<Extraction>> {
    let origin = report.origin.unwrap_or_default();
    if let Some(tally) = report.tally {
        let files = engine.store.find_documents(Filter::Under(&origin)).await?;
        return Ok(Some(Extraction {
            text: files.iter().map(|file| format!("{}\n", file.identity.origin)).collect(),
            metadata: serde_json::json!(tally).as_object().cloned().unwrap_or_default(),
            artifacts: Vec::new(),
            category: Some(Category::Folder),
        }));
    }
    let Some(document) = engine.store.find_documents(Filter::Origin(&origin)).await?.pop() else {
        return Ok(None);
    };
    Ok(engine.store.body(&document).await?.map(|body| Extraction {
        text: body.text().to_owned(),
        metadata: document.metadata,
        artifacts: body.artifacts,
        category: Some(document.category),
    }))
}

pub async fn newest(engine: &Engine) -> Result<Jobs> {
    let summarize = |job: JobRow| JobSummary {
        job_id: job.request.job_id,
        status: job.phase.into(),
        category: job.report.category,
        error: job.report.error,
        created_at: iso_time(job.created_at),
        updated_at: iso_time(job.updated_at),
        source: match job.request.source {
            Source::Path { path, .. } => path.display().to_string(),
            Source::Url { url } => url,
            Source::Upload { name, .. } => name,
        },
    };
    Ok(Jobs { jobs: engine.store.newest_jobs(LISTED).await?.into_iter().map(summarize).collect() })
}

impl From<Phase> for JobStatus {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Queued => Self::Queued,
            Phase::Working | Phase::Embedding => Self::Processing,
            Phase::Completed => Self::Completed,
            Phase::Failed => Self::Failed,
            Phase::Cancelled => Self::Cancelled,
        }
    }
}
