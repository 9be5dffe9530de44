//! Talking to the daemon, and riding out its death. Every write carries an id, so any request can be
//! sent again.

mod lifeline;
mod managed;
mod process;
pub mod service;
mod start;
mod transport;
mod watch;

use std::{
    collections::HashMap,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use rabbithole_home::Home;
use rabbithole_wire::{ApiError, Link, NewLink, Status, path_segment};
pub use reqwest::Method;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::{
    sync::Mutex,
    time::{Instant, sleep, timeout},
};

pub use self::start::version_of;
use self::{lifeline::Lifeline, process::Process, watch::watched};

/// How long a daemon may keep vanishing before we say so.
const PATIENCE: Duration = Duration::from_secs(30);
/// A request that lived this long did reach a working daemon.
const HEALTHY_AFTER: Duration = Duration::from_secs(2);
const QUICK_CALL: Duration = Duration::from_secs(10);

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.error)]
    Refused(ApiError),
    /// Not running, dying or restarting. The request may or may not have been carried out.
    #[error("The daemon cannot be reached ({0}). `rabbitholectl doctor` may say why.")]
    Gone(String),
    /// There, but not answering. It may carry out the request when it wakes.
    #[error("{0}")]
    Frozen(String),
    #[error("{0}")]
    Failed(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

pub fn hole_route(hole_id: &str, rest: &str) -> String {
    format!("/holes/{}{rest}", path_segment(hole_id))
}

pub fn with_query(route: &str, query: &impl Serialize) -> String {
    format!("{route}?{}", serde_urlencoded::to_string(query).unwrap_or_default())
}

pub struct Daemon {
    home: Home,
    lifeline: Option<Arc<Lifeline>>,
    version_checked: AtomicBool,
    /// The id of each write that may or may not have been carried out, by the rest of it.
    unconfirmed: Mutex<HashMap<String, Value>>,
}

impl Daemon {
    pub fn new(home: Home) -> Self {
        Self { home, lifeline: None, version_checked: AtomicBool::new(false), unconfirmed: Mutex::default() }
    }

    /// A client whose death the daemon notices at once.
    pub fn for_shim(home: Home, shim_id: &str) -> Self {
        Self { lifeline: Some(Lifeline::new(home.clone(), shim_id)), ..Self::new(home) }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Never starts the daemon.
    pub async fn status(&self) -> Result<Option<Status>> {
        match self.call_running(Method::GET, "/status", &()).await {
            Err(Error::Gone(_)) => watch::rule_out_frozen(&self.home).await.map(|()| None),
            status => status.map(Some),
        }
    }

    /// One try at something quick, which never starts the daemon.
    pub async fn call_running<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        match timeout(PATIENCE, watched(&self.home, transport::call(&self.home, method, route, body))).await {
            Ok(outcome) => outcome,
            Err(_) => Err(watch::stuck(Process::of_daemon(&self.home).await)),
        }
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        self.send(Method::GET, route, &()).await
    }

    pub async fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        self.send(Method::POST, route, body).await
    }

    /// For a body with an `id`. An agent that is told of a failure repeats its call, and the repeat gets the
    /// id of the first try, in case that was carried out after all.
    pub async fn send_once<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let mut body = serde_json::to_value(body).map_err(io::Error::from)?;
        let id = body["id"].take();
        let write = format!("{route} {body}");
        body["id"] = self.unconfirmed.lock().await.remove(&write).unwrap_or(id);
        let outcome = self.send(method, route, &body).await;
        if let Err(Error::Frozen(_) | Error::Gone(_)) = outcome {
            self.unconfirmed.lock().await.insert(write, body["id"].take());
        }
        outcome
    }

    pub async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        self.send_fresh(method, route, || body).await
    }

    /// Makes the body anew for each try.
    pub async fn send_fresh<T: DeserializeOwned, B: Serialize>(
        &self,
        method: Method,
        route: &str,
        body: impl Fn() -> B,
    ) -> Result<T> {
        transport::decode(
            &self.exchange(method.clone(), route, || transport::encode(&method, &body())).await?,
        )
    }

    pub async fn upload<T: DeserializeOwned>(&self, route: &str, content: Bytes) -> Result<T> {
        transport::decode(&self.exchange(Method::POST, route, || Ok(content.clone())).await?)
    }

    pub async fn download(&self, route: &str) -> Result<Bytes> {
        self.exchange(Method::GET, route, || Ok(Bytes::new())).await
    }

    async fn exchange(&self, method: Method, route: &str, body: impl Fn() -> Result<Bytes>) -> Result<Bytes> {
        let mut failing_since = Instant::now();
        let mut must_start = !self.version_checked.load(Ordering::Relaxed);
        loop {
            let began = Instant::now();
            let attempt = async {
                if must_start {
                    self.ensure_running().await?;
                }
                if let Some(lifeline) = &self.lifeline {
                    lifeline.hold().await?;
                }
                transport::exchange(&self.home, method.clone(), route, body()?).await
            };
            match watched(&self.home, attempt).await {
                Err(Error::Gone(_)) if began.elapsed() > HEALTHY_AFTER => failing_since = Instant::now(),
                Err(Error::Gone(_)) if failing_since.elapsed() < PATIENCE => {
                    sleep(failing_since.elapsed() / 10).await
                }
                result => return result,
            }
            must_start = true;
        }
    }

    /// An address that signs one browser in.
    pub async fn link(&self, hole_id: Option<&str>) -> Result<String> {
        let link: Link = self.post("/links", &NewLink { hole_id: hole_id.map(String::from) }).await?;
        Ok(link.url)
    }
}
