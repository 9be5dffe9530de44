//! Calling services that speak OpenAI's API, with errors that name the fix and never show the key.

use std::time::Duration;

use rabbithole_text::first_chars;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

pub use crate::retry::Patience;
use crate::{
    Secret, http,
    retry::{self, Miss},
};

const QUOTED_CHARS: usize = 300;

/// A service as the settings describe it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Endpoint {
    /// The base, such as `http://localhost:11434/v1`.
    pub url: Option<String>,
    pub model: Option<String>,
    pub key: Option<Secret>,
}

/// What the person calls an endpoint's settings, so that errors can send them there.
#[derive(Debug, Clone)]
pub struct Names {
    pub url: &'static str,
    pub model: &'static str,
    pub key: &'static str,
    /// Absent where the time-out cannot be set.
    pub timeout: Option<&'static str>,
    /// Absent where no setting makes the prompt shorter.
    pub prompt_size: Option<&'static str>,
    /// Follows the name, with its own leading space.
    pub place: String,
}

impl Names {
    pub fn table(table: &str) -> Self {
        Self {
            url: "`url`",
            model: "`model`",
            key: "`key`",
            timeout: None,
            prompt_size: None,
            place: format!(" under [{table}] in config.toml"),
        }
    }
}

#[derive(Clone)]
pub struct Service {
    http: reqwest::Client,
    base: Url,
    key: Option<Secret>,
    names: Names,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Absent when the service gave no usable answer.
    pub status: Option<StatusCode>,
    pub message: String,
    /// The refusal as it came, in lower case, to tell one kind from another.
    pub(crate) refusal: String,
    pub(crate) kind: Kind,
}

/// What is known of a failure beside the service's own words.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Unreachable,
    /// A success with nothing in it, which is all that some servers say to a prompt that is too long.
    Empty,
    /// The tokens ran out before the answer began.
    OnlyThinking,
    Other,
}

impl Failure {
    /// Whether the address, the key or the model's name is wrong, so that no other request would work.
    pub fn is_about_settings(&self) -> bool {
        self.kind == Kind::Unreachable
            || self.status.is_some_and(|status| matches!(status.as_u16(), 401 | 403 | 404))
    }

    /// Whether a shorter prompt might be taken.
    pub fn is_about_length(&self) -> bool {
        self.kind == Kind::Empty || self.says_too_long()
    }

    pub(crate) fn says_too_long(&self) -> bool {
        self.status == Some(StatusCode::PAYLOAD_TOO_LARGE) || says_too_long(&self.refusal)
    }

    pub(crate) fn is_about_the_body(&self) -> bool {
        self.status.is_some_and(|status| matches!(status.as_u16(), 400 | 413 | 415 | 422))
    }
}

/// Every service has its own words for that.
pub(crate) fn says_too_long(refusal: &str) -> bool {
    let phrases = [
        "context length",
        "context_length",
        "context size",
        "context window",
        "too long",
        "input token count",
    ];
    phrases.iter().any(|phrase| refusal.contains(phrase))
}

/// Gemini wraps an error in an array of one.
pub(crate) fn unwrapped(body: &Value) -> &Value {
    body.get(0).unwrap_or(body)
}

/// A service's own words, to follow ours.
pub(crate) fn quoted(reason: &str) -> String {
    format!(" ({})", first_chars(reason, QUOTED_CHARS))
}

impl Service {
    pub fn new(http: reqwest::Client, endpoint: &Endpoint, names: Names) -> Result<Self, Failure> {
        let unusable =
            |message| Failure { status: None, message, refusal: String::new(), kind: Kind::Unreachable };
        let base = endpoint.url.as_deref().and_then(|url| Url::parse(url).ok());
        let base = base.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            unusable(format!("Set {}{} to an address like http://localhost:8080/v1.", names.url, names.place))
        })?;
        // What is meant for this machine must not pass through a proxy.
        let direct = http::is_on_this_machine(&base).then(|| http::build(|| http::builder().no_proxy()));
        let http = direct.transpose().map_err(|error| unusable(error.to_string()))?.unwrap_or(http);
        Ok(Self { http, base, key: endpoint.key.clone(), names })
    }

    /// The address without anything that could be secret.
    pub fn address(&self) -> String {
        format!("{}{}", self.base.origin().ascii_serialization(), self.base.path().trim_end_matches('/'))
    }

    /// The names of the models on offer. It costs nothing, so it also shows that the service is there.
    pub async fn models(&self, within: Duration) -> Result<Vec<String>, Failure> {
        let list = self.get("models", within).await?;
        let models = list["data"].as_array().into_iter().flatten();
        Ok(models.filter_map(|model| Some(model["id"].as_str()?.to_owned())).collect())
    }

    /// One try.
    pub(crate) async fn get(&self, route: &str, within: Duration) -> Result<Value, Failure> {
        let patience = Patience { timeout: within, retries: 0 };
        let response = retry::send(patience, || self.with_key(self.http.get(self.url(route)))).await;
        self.json(route, patience, response.map_err(|miss| self.missed(miss))?).await
    }

    /// Posts to `route` and reads the answer as JSON. `body` is called anew for each try.
    pub async fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        patience: Patience,
        body: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<T, Failure> {
        self.json(route, patience, self.send(route, patience, body).await?).await
    }

    /// Like [`Self::post`], for an answer that the caller reads as it arrives.
    pub(crate) async fn send(
        &self,
        route: &str,
        patience: Patience,
        body: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Failure> {
        let request = || body(self.with_key(self.http.post(self.url(route))));
        retry::send(patience, request).await.map_err(|miss| self.missed(miss))
    }

    pub(crate) async fn json<T: DeserializeOwned>(
        &self,
        route: &str,
        patience: Patience,
        response: Response,
    ) -> Result<T, Failure> {
        let bytes =
            timeout(patience.timeout, response.bytes()).await.map_err(|_| self.missed(Miss::TimedOut))?;
        serde_json::from_slice(&bytes.map_err(|error| self.missed(error.into()))?)
            .map_err(|_| self.unexpected(&format!("an answer that /{route} does not give")))
    }

    fn url(&self, route: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{route}", self.base.path().trim_end_matches('/')));
        url
    }

    fn with_key(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    /// `what` completes "the service sent".
    pub fn unexpected(&self, what: &str) -> Failure {
        let Names { url, model, .. } = self.names;
        self.failure(&format!("sent {what}"), &format!("Check {url} and {model}"))
    }

    pub(crate) fn missed(&self, miss: Miss) -> Failure {
        let Names { url, model, key, .. } = self.names;
        let running = format!("Check that it is running, and check {url}");
        let (status, body) = match miss {
            Miss::TimedOut => {
                let raise = self.names.timeout.map(|name| format!("Try again, or raise {name}"));
                return self.failure("did not answer in time", &raise.unwrap_or(running));
            }
            Miss::Unreachable(cause) => {
                let failure = self.failure(&format!("could not be reached ({cause})"), &running);
                return Failure { kind: Kind::Unreachable, ..failure };
            }
            Miss::Refused { status, body, .. } => (status, body),
        };
        let reason = self.reason(&serde_json::from_str(&body).unwrap_or_default());
        let refusal = body.to_lowercase();
        let (reason, advice) = match status.as_u16() {
            // Services quote part of a key that they refuse.
            401 => (String::new(), format!("Check {key}")),
            403 => (reason, format!("Check that {key} may use this {model}")),
            429 => (reason, format!("Try again later, or check the quota of the {key}")),
            _ if says_too_long(&refusal) => (reason, self.advice_on_length()),
            _ => (reason, format!("Check the service's log, and {url} and {model}")),
        };
        let failure = self.failure(&format!("answered {status}{reason}"), &advice);
        Failure { status: Some(status), refusal, ..failure }
    }

    pub(crate) fn advice_on_length(&self) -> String {
        match self.names.prompt_size {
            Some(setting) => format!("Give the model a larger context, or lower {setting}"),
            None => format!("Give the model a larger context, or choose another {}", self.names.model),
        }
    }

    /// The service's own words for an error, in brackets, or nothing.
    pub(crate) fn reason(&self, error: &Value) -> String {
        let pointers = ["/error/message", "/error", "/message", "/detail"];
        let Some(reason) = pointers.iter().find_map(|at| unwrapped(error).pointer(at)?.as_str()) else {
            return String::new();
        };
        let reason = self.key.as_ref().map_or_else(|| reason.to_owned(), |key| key.hidden_in(reason));
        quoted(&reason)
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    pub(crate) fn failure(&self, what: &str, advice: &str) -> Failure {
        let message = format!("{} {what}. {advice}{}.", self.address(), self.names.place);
        Failure { status: None, message, refusal: String::new(), kind: Kind::Other }
    }
}
