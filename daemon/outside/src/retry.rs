//! Trying a request again, as the official OpenAI clients do.

use std::time::{Duration, SystemTime};

use reqwest::{RequestBuilder, Response, StatusCode, header::HeaderMap};
use tokio::time::{sleep, timeout};

use crate::{http::read_up_to, root_cause};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(8);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(120);
const REFUSAL_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// How long each try may go without a sign of life.
    pub timeout: Duration,
    pub retries: u32,
}

/// How the last try ended.
#[derive(Debug)]
pub enum Miss {
    TimedOut,
    Unreachable(String),
    Refused { status: StatusCode, headers: HeaderMap, body: String },
}

impl From<reqwest::Error> for Miss {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() { Self::TimedOut } else { Self::Unreachable(root_cause(error)) }
    }
}

/// Sends until the status is a success. `request` is called anew for each try.
pub async fn send(patience: Patience, request: impl Fn() -> RequestBuilder) -> Result<Response, Miss> {
    let mut tries = 0;
    loop {
        let miss = match timeout(patience.timeout, once(request())).await.unwrap_or(Err(Miss::TimedOut)) {
            Ok(response) => return Ok(response),
            Err(miss) => miss,
        };
        let pause = match &miss {
            Miss::Refused { status, headers, body } => pause_before_retry(*status, headers, body, tries),
            Miss::Unreachable(_) => Some(backoff(tries)),
            // It may still be working on it, and another try would be paid for and waited out again.
            Miss::TimedOut => None,
        };
        match pause.filter(|_| tries < patience.retries) {
            Some(pause) => sleep(pause).await,
            None => return Err(miss),
        }
        tries += 1;
    }
}

async fn once(request: RequestBuilder) -> Result<Response, Miss> {
    let mut response = request.send().await?;
    if response.status().is_success() {
        return Ok(response);
    }
    let body = read_up_to(&mut response, REFUSAL_BYTES).await.unwrap_or_default();
    let body = String::from_utf8_lossy(&body).into_owned();
    Err(Miss::Refused { status: response.status(), headers: response.headers().clone(), body })
}

/// None when trying again would not help.
fn pause_before_retry(status: StatusCode, headers: &HeaderMap, body: &str, tries: u32) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let is_transient =
        matches!(status.as_u16(), 408 | 409 | 429 | 500..) && !body.contains("insufficient_quota");
    if !header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or(is_transient) {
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
