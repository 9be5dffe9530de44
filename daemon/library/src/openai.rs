//! Calling services that speak OpenAI's API: time-outs, retries, and errors that never show the key.

use std::{
    error::Error as _,
    time::{Duration, SystemTime},
};

use reqwest::{RequestBuilder, Response, StatusCode, header::HeaderMap};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::{Endpoint, Error, Secret};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(8);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(120);
const QUOTED_CHARS: usize = 300;

#[derive(Clone)]
pub struct Service {
    http: reqwest::Client,
    base: Url,
    key: Option<Secret>,
    /// The table of `config.toml` that errors send the person to.
    table: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// For each try.
    pub timeout: Duration,
    pub retries: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Absent when the service gave no usable answer.
    pub status: Option<StatusCode>,
    pub message: String,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::invalid(failure.message)
    }
}

pub fn http_client() -> Result<reqwest::Client, Error> {
    let builder = reqwest::Client::builder().user_agent(concat!("rabbithole/", env!("CARGO_PKG_VERSION")));
    builder.connect_timeout(CONNECT_TIMEOUT).build().map_err(|error| Error::internal(root_cause(error)))
}

/// What went wrong at the bottom, without the URL, which may hold a key.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    std::iter::successors(error.source(), |cause| (*cause).source())
        .last()
        .map_or_else(|| error.to_string(), ToString::to_string)
}

impl Service {
    pub fn new(http: reqwest::Client, endpoint: &Endpoint, table: &'static str) -> Result<Self, Error> {
        let base = endpoint.url.as_deref().and_then(|url| Url::parse(url).ok());
        let base = base.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::invalid(format!(
                "Set `url` under [{table}] in config.toml to an address like http://localhost:8080/v1."
            ))
        })?;
        Ok(Self { http, base, key: endpoint.key.clone(), table })
    }

    /// The address without anything that could be secret.
    pub fn address(&self) -> String {
        format!("{}{}", self.base.origin().ascii_serialization(), self.base.path().trim_end_matches('/'))
    }

    /// Posts to `route` and reads the answer as JSON. `body` is called anew for each try.
    pub async fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        patience: Patience,
        body: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<T, Failure> {
        let response = self.send(route, patience, body).await?;
        let bytes = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&bytes)
            .map_err(|_| self.unexpected(&format!("an answer that /{route} does not give")))
    }

    /// Like [`Self::post`], for an answer that the caller reads as it arrives.
    pub async fn send(
        &self,
        route: &str,
        patience: Patience,
        body: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Failure> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{route}", self.base.path().trim_end_matches('/')));
        let mut tries = 0;
        loop {
            let mut request = self.http.post(url.clone()).timeout(patience.timeout);
            if let Some(key) = &self.key {
                request = request.bearer_auth(key.expose());
            }
            let (failure, pause) = match body(request).send().await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => {
                    let (status, headers) = (response.status(), response.headers().clone());
                    let text = response.text().await.unwrap_or_default();
                    (self.refusal(status, &text), pause_before_retry(status, &headers, &text, tries))
                }
                Err(error) => (self.unreachable(error), Some(backoff(tries))),
            };
            match pause.filter(|_| tries < patience.retries) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(failure),
            }
            tries += 1;
        }
    }

    /// `what` completes "the service sent".
    pub fn unexpected(&self, what: &str) -> Failure {
        self.failure(None, &format!("sent {what}"), "Check `url` and `model`")
    }

    fn unreachable(&self, error: reqwest::Error) -> Failure {
        let what = match error.is_timeout() {
            true => "did not answer in time".to_owned(),
            false => format!("could not be reached ({})", root_cause(error)),
        };
        self.failure(None, &what, "Check that it is running, and check `url`")
    }

    fn refusal(&self, status: StatusCode, body: &str) -> Failure {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let reason = ["/error/message", "/error", "/message", "/detail"]
            .iter()
            .find_map(|at| json.pointer(at)?.as_str());
        let (reason, advice) = match status.as_u16() {
            // Services quote part of a key that they refuse.
            401 | 403 => (None, "Check `key`"),
            429 => (reason, "Try again later, or check the quota of the `key`"),
            _ => (reason, "Check the service's log, and `url` and `model`"),
        };
        let quoted = reason.map(|reason| {
            let key = self.key.as_ref().map(Secret::expose).filter(|key| !key.is_empty());
            let reason = key.map_or_else(|| reason.to_owned(), |key| reason.replace(key, "[hidden]"));
            format!(" ({})", reason.chars().take(QUOTED_CHARS).collect::<String>())
        });
        self.failure(Some(status), &format!("answered {status}{}", quoted.unwrap_or_default()), advice)
    }

    fn failure(&self, status: Option<StatusCode>, what: &str, advice: &str) -> Failure {
        Failure {
            status,
            message: format!("{} {what}. {advice} under [{}] in config.toml.", self.address(), self.table),
        }
    }
}

/// None when trying again would not help.
fn pause_before_retry(status: StatusCode, headers: &HeaderMap, body: &str, tries: u32) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let passing = matches!(status.as_u16(), 408 | 409 | 429 | 500..) && !body.contains("insufficient_quota");
    if !header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or(passing) {
        return None;
    }
    let duration =
        |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let until_date = || {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let asked =
        duration("retry-after-ms", 0.001).or_else(|| duration("retry-after", 1.0)).or_else(until_date);
    Some(asked.unwrap_or_else(|| backoff(tries))).filter(|pause| *pause <= LONGEST_RETRY_AFTER)
}

fn backoff(tries: u32) -> Duration {
    FIRST_BACKOFF
        .saturating_mul(2u32.saturating_pow(tries))
        .min(LONGEST_BACKOFF)
        .mul_f32(1.0 - fastrand::f32() / 4.0)
}
