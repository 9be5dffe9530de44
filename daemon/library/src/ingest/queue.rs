//! Claiming jobs, and holding their leases while they run.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures_util::FutureExt;
use parking_lot::Mutex;
use rabbithole_wire::library::{Progress, Stage};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::run;
use crate::{
    Error, Result,
    engine::Engine,
    store::{JobRow, Phase, Report},
};

const RENEWALS_PER_LEASE: u32 = 3;
const RETRY_AFTER_FAILURE: Duration = Duration::from_secs(5);
/// A job that keeps taking the daemon down with it must not be resumed for ever.
const MOST_ABANDONMENTS: i64 = 10;

pub async fn work_the_queue(engine: Arc<Engine>) {
    // On a full disk this fails until there is room.
    while engine.store.release_leases().await.is_err() {
        sleep(RETRY_AFTER_FAILURE).await;
    }
    let (mut running, mut failed) = (JoinSet::new(), false);
    loop {
        let failed_before = std::mem::take(&mut failed);
        if running.len() < engine.settings().worker_count() {
            let withdrawals = engine.signals.job_withdrawn.subscribe();
            match engine.store.claim(engine.settings().lease()).await {
                Ok(Some(job)) => {
                    let at_work = AtWork::on(&engine, job);
                    running.spawn(engine.tasks.spawn_awaited(async move {
                        work(&at_work.engine, &at_work.job, withdrawals).await;
                        drop(at_work);
                    }));
                    continue;
                }
                Ok(None) => {}
                Err(error) => {
                    if !failed_before {
                        tracing::warn!("no job could be claimed: {error}");
                    }
                    failed = true;
                }
            }
        }
        tokio::select! {
            () = engine.signals.job_queued.notified() => {}
            Some(_) = running.join_next() => {}
            () = sleep(RETRY_AFTER_FAILURE), if failed => {}
        }
    }
}

/// Lists a job as being worked on, for as long as this lasts.
struct AtWork {
    engine: Arc<Engine>,
    job: JobRow,
}

impl AtWork {
    fn on(engine: &Arc<Engine>, job: JobRow) -> Self {
        engine.signals.at_work.send_if_modified(|claims| claims.insert((job.number, job.attempt)));
        Self { engine: engine.clone(), job }
    }
}

impl Drop for AtWork {
    fn drop(&mut self) {
        self.engine
            .signals
            .at_work
            .send_if_modified(|claims| claims.remove(&(self.job.number, self.job.attempt)));
    }
}

/// Tells a job's sender how it is going. Work that no job asked for tells no one.
pub struct Reporter<'a> {
    engine: &'a Engine,
    job: Option<&'a JobRow>,
    report: Mutex<Report>,
}

impl<'a> Reporter<'a> {
    pub fn silent(engine: &'a Engine) -> Self {
        Self { engine, job: None, report: Mutex::default() }
    }

    /// The change is saved with the next stage or step.
    pub fn note(&self, change: impl FnOnce(&mut Report)) {
        change(&mut self.report.lock());
    }

    pub async fn stage(&self, stage: Stage, progress: Option<Progress>) -> Result<()> {
        self.note(|report| (report.stage, report.progress) = (Some(stage), progress));
        self.save(Phase::Working).await
    }

    pub async fn step(&self, stage: Stage, done: usize, total: usize) -> Result<()> {
        self.stage(stage, Some(Progress { done: done as u64, total: total as u64 })).await
    }

    async fn save(&self, phase: Phase) -> Result<()> {
        let Some(job) = self.job else { return Ok(()) };
        let report = self.report.lock().clone();
        self.engine.store.report(job, phase, &report).await?;
        self.engine.announce_job_change();
        Ok(())
    }
}

async fn work(engine: &Arc<Engine>, job: &JobRow, withdrawals: watch::Receiver<()>) {
    let reporter = Reporter { job: Some(job), ..Reporter::silent(engine) };
    let outcome = tokio::select! {
        biased;
        () = engine.tasks.closing.cancelled() => Ok(Phase::Queued),
        outcome = attempt(engine, job, &reporter) => outcome.map(|()| Phase::Embedding),
        () = hold_lease(engine, job, withdrawals) => return,
    };
    let phase = match outcome {
        Ok(phase) => phase,
        // That is no fault of the job, which starts again when the database is back.
        Err(error) if error.is_outage => {
            reporter.note(|report| *report = Report::default());
            Phase::Queued
        }
        Err(error) => {
            reporter.note(|report| report.error = Some(error.message));
            Phase::Failed
        }
    };
    while let Err(error) = reporter.save(phase).await {
        tracing::warn!("job {} could not be saved: {error}", job.request.job_id);
        if engine.tasks.closing.run_until_cancelled(sleep(RETRY_AFTER_FAILURE)).await.is_none() {
            return;
        }
    }
    if phase != Phase::Queued {
        engine.signals.chunks_changed.notify_one();
    }
}

async fn attempt(engine: &Arc<Engine>, job: &JobRow, reporter: &Reporter<'_>) -> Result<()> {
    if job.abandoned >= MOST_ABANDONMENTS {
        return Err(Error::internal(format!("the daemon died {} times during this job", job.abandoned)));
    }
    let outcome = AssertUnwindSafe(run::run(engine, job, reporter)).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err(Error::internal("a job panicked")))
}

/// Ends when the job is cancelled, or has passed to another worker.
async fn hold_lease(engine: &Engine, job: &JobRow, mut withdrawals: watch::Receiver<()>) {
    loop {
        let lease = engine.settings().lease();
        timeout(lease / RENEWALS_PER_LEASE, withdrawals.changed()).await.ok();
        if let Ok(false) = engine.store.renew(job, lease).await {
            return;
        }
    }
}
