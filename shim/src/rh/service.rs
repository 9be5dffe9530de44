//! The library that `rh` talks to: this machine's daemon, or a shared service with the same routes.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use rabbithole_home::Home;
use rabbithole_wire::{
    library::{Job, NewJob, Source},
    path_segment,
};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{Ingest, config::Config, progress::Progress, remote::Remote};
use crate::{client::Daemon, full_path, new_id};

/// A shared service can only be polled: quickly at first, since most jobs are short.
const QUICKEST_POLL: Duration = Duration::from_millis(100);
const SLOWEST_POLL: Duration = Duration::from_secs(2);
const LONGEST_REMOTE_WAIT: Duration = Duration::from_secs(300);

pub enum Service {
    Local(Daemon),
    Remote(Remote),
}

pub fn is_url(source: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|scheme| source.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

pub fn job_route(job_id: &str, rest: &str) -> String {
    format!("/ingest/{}/{rest}", path_segment(job_id))
}

/// Reads only what we act on, since what is printed is the service's own JSON.
pub fn read_job(json: &Value) -> Job {
    let status_alone = || Job {
        status: serde_json::from_value(json["status"].clone()).unwrap_or_default(),
        ..Job::default()
    };
    serde_json::from_value(json.clone()).unwrap_or_else(|_| status_alone())
}

impl Service {
    pub fn choose(config: &Config, dir: Option<PathBuf>) -> Result<Self> {
        Ok(match config.job_processor_url.as_deref() {
            Some(url) => Self::Remote(Remote::new(url, config.job_processor_token.as_deref())?),
            None => Self::Local(Daemon::new(Home::locate(dir)?)),
        })
    }

    /// Does not put a backup that was moved or copied to use.
    pub fn for_reading(self) -> Result<Self> {
        let Self::Local(daemon) = self else { return Ok(self) };
        Ok(Self::Local(Daemon::new(daemon.home().clone().for_reading()?)))
    }

    /// For what a shared service has no route for.
    pub fn local(&self, feature: &str) -> Result<&Daemon> {
        match self {
            Self::Local(daemon) => Ok(daemon),
            Self::Remote(_) => {
                bail!("{feature} works only on this machine's library. Unset job_processor_url to use it.")
            }
        }
    }

    pub async fn get(&self, route: &str) -> Result<Value> {
        match self {
            Self::Local(daemon) => Ok(daemon.get(&format!("/library{route}")).await?),
            Self::Remote(remote) => remote.get(route).await,
        }
    }

    /// The job's last status.
    pub async fn cancel(&self, job_id: &str) -> Result<Value> {
        let route = job_route(job_id, "cancel");
        match self {
            Self::Local(daemon) => Ok(daemon.post(&format!("/library{route}"), &()).await?),
            Self::Remote(remote) => remote.post(&route).await,
        }
    }

    /// Returns the job's id and the service's reply.
    pub async fn enqueue(
        &self,
        Ingest { source, media_type, watch, job_id, .. }: Ingest,
    ) -> Result<(String, Value)> {
        let job_id = job_id.unwrap_or_else(new_id);
        let source = match is_url(&source) {
            true if watch => {
                bail!("--watch keeps a folder current, not a URL. Ingest the URL again to refresh it.")
            }
            true => Source::Url { url: source },
            false => Source::Path { path: full_path(source)?.into(), watch },
        };
        let reply = match (self, source) {
            (Self::Remote(remote), Source::Url { url }) => {
                remote.ingest_url(&job_id, &url, media_type).await?
            }
            (Self::Remote(remote), Source::Path { path, watch: false }) if !Path::is_dir(&path) => {
                remote.ingest_file(&job_id, &path, media_type).await?
            }
            (_, source) => {
                let job = NewJob { job_id: job_id.clone(), source, media_type };
                self.local("Ingesting a folder")?.post("/library/ingest", &job).await?
            }
        };
        Ok((job_id, reply))
    }

    /// The job's last status.
    pub async fn wait(&self, job_id: &str) -> Result<Value> {
        let (began, mut progress) = (Instant::now(), Progress::new());
        let mut json = self.get(&job_route(job_id, "status")).await?;
        loop {
            let job = read_job(&json);
            progress.show(&job);
            json = match self {
                _ if job.status.has_ended() => return Ok(json),
                Self::Local(daemon) => {
                    daemon.post(&format!("/library{}", job_route(job_id, "next")), &job).await?
                }
                Self::Remote(_) if began.elapsed() > LONGEST_REMOTE_WAIT => {
                    let seconds = LONGEST_REMOTE_WAIT.as_secs();
                    bail!(
                        "The job is still running after {seconds} seconds. `rh status {job_id} --wait` waits again."
                    )
                }
                Self::Remote(remote) => {
                    sleep((began.elapsed() / 4).clamp(QUICKEST_POLL, SLOWEST_POLL)).await;
                    remote.get(&job_route(job_id, "status")).await?
                }
            };
        }
    }
}
