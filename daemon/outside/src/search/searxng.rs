//! A SearXNG server, or the older searx.

use std::time::Duration;

use rabbithole_text::one_line;
use reqwest::{StatusCode, header};
use serde_json::Value;
use tokio::time::sleep;

use super::{Error, Found, Route};
use crate::retry::{Miss, Patience};

const PAUSE_AFTER_NOTHING: Duration = Duration::from_millis(500);
const LIMITER_FIX: &str = "Add this machine's address to botdetection.ip_lists.pass_ip in its limiter.toml, \
    or set server.limiter to false in its settings.yml.";

pub struct Searxng(Route);

impl Searxng {
    pub fn new(endpoint: &str, timeout: Duration) -> Result<Self, Error> {
        // Its limiter counts every try.
        Route::new("SearXNG", "searxng_endpoint", endpoint, Patience { timeout, retries: 0 }).map(Self)
    }

    /// Sends no query, so no engine is asked. That is refused with 400 only where JSON is on.
    pub async fn probe(&self) -> Result<String, Error> {
        match self.ask("").await {
            Err(Miss::Refused { status: StatusCode::BAD_REQUEST, .. }) => {}
            Err(miss) => return Err(self.explain(&miss)),
            Ok(answer) => drop(self.0.found("searxng", "", &answer, 0)?),
        }
        Ok(format!("{} answers in JSON", self.0.name()))
    }

    pub(super) async fn search(&self, query: &str, most: usize) -> Result<Found, Error> {
        let mut is_last_try = false;
        loop {
            let answer = self.ask(query).await.map_err(|miss| self.explain(&miss))?;
            let mut found = self.0.found("searxng", query, &answer, most)?;
            if !found.results.is_empty() {
                return Ok(found);
            }
            // A slow engine may answer the second time. A suspension lasts minutes.
            let failed = failed_engines(&answer);
            if is_last_try || failed.contains("Suspended") {
                found.notices.extend((!failed.is_empty()).then(|| {
                    format!(
                        "{} found nothing, and these engines failed: {failed}. \
                         Wait a few minutes, or enable other engines in its settings.yml.",
                        self.0.name()
                    )
                }));
                return Ok(found);
            }
            is_last_try = true;
            sleep(PAUSE_AFTER_NOTHING).await;
        }
    }

    async fn ask(&self, query: &str) -> Result<Value, Miss> {
        let mut url = self.0.url.clone();
        url.query_pairs_mut().append_pair("q", &without_commands(query)).append_pair("format", "json");
        // The limiter takes a client that lacks either header for a bot.
        let request = || {
            (self.0.client.get(url.clone()))
                .header(header::ACCEPT, "application/json, text/html;q=0.9")
                .header(header::ACCEPT_LANGUAGE, "*")
        };
        self.0.call(request).await
    }

    fn explain(&self, miss: &Miss) -> Error {
        let Miss::Refused { status, body, .. } = miss else { return self.0.missed(miss, None) };
        self.0.error(&match status.as_u16() {
            401 => "wants a password. Put it in searxng_endpoint, as in https://USER:PASSWORD@HOST.".into(),
            403 => "has JSON switched off (403). Add json to search.formats in its settings.yml, and restart it."
                .into(),
            429 => format!("refused with its rate limiter (429). {LIMITER_FIX}"),
            300..=399 => format!(
                "answered with a redirect, which is never followed. If it has moved, correct searxng_endpoint. \
                 If not, this is its rate limiter. {LIMITER_FIX}"
            ),
            _ => {
                let body: Value = serde_json::from_str(body).unwrap_or_default();
                return self.0.missed(miss, body["error"].as_str());
            }
        })
    }
}

fn failed_engines(answer: &Value) -> String {
    let pairs = answer["unresponsive_engines"].as_array().into_iter().flatten();
    let named = pairs.filter_map(|pair| Some(format!("{} ({})", pair[0].as_str()?, pair[1].as_str()?)));
    named.collect::<Vec<_>>().join(", ")
}

/// SearXNG obeys words such as `!!g`, `:fr` and `<3`, and has no escape. In parentheses they are only
/// words, and engines pass over the parentheses.
fn without_commands(query: &str) -> String {
    let is_command = |word: &str| word.len() > 1 && word.starts_with(['!', ':', '<', '?']);
    let plain = |word: &str| if is_command(word) { format!("({word})") } else { word.into() };
    one_line(query).split(' ').map(plain).collect::<Vec<_>>().join(" ")
}
