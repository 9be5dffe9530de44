//! Asking a model at `/chat/completions`, and reading its answer as it is written.

use std::{collections::VecDeque, time::Duration};

use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

pub use crate::thinking::{Filter as ThinkingFilter, Piece};
use crate::{
    openai::{Failure, Kind, Patience, Service, quoted, says_too_long, unwrapped},
    retry::Miss,
    terms::Terms,
    thinking::Filter,
};

const ROUTE: &str = "chat/completions";
const DONE: &str = "[DONE]";
const RETRIES: u32 = 2;
/// Stops a model that never does, thinking included.
const REPLY_BYTES: usize = 4 << 20;
/// How long a stream may stay open once the model has said why it finished.
const CLOSES_WITHIN: Duration = Duration::from_secs(10);
/// The fields of a message, at any depth, that services put a model's words or thinking in.
const WRITING: [&str; 8] = [
    "content",
    "text",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "reasoning_text",
    "summary",
    "thinking",
];

#[derive(Clone)]
pub struct Model {
    pub service: Service,
    pub name: String,
    /// How long it may write nothing. A local model can take minutes to load and read a prompt.
    pub timeout: Duration,
}

/// No temperature is ever sent, since reasoning models refuse all but their own.
#[derive(Debug, Clone, Default)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    /// As `data:` URLs. They are left out for a model that refuses them.
    pub images: Vec<String>,
    /// The question makes no sense without them, so a refusal is final.
    pub needs_images: bool,
    /// Thinking counts too, so be generous.
    pub max_tokens: Option<u32>,
}

pub struct Answer {
    pub text: String,
    pub was_cut_short: bool,
}

pub struct Reply<'a> {
    terms: Terms<'a>,
    reading: Reading<'a>,
}

/// The response to one request.
struct Reading<'a> {
    model: &'a Model,
    events: BoxStream<'a, Result<String, Failure>>,
    filter: Filter,
    ready: VecDeque<Piece>,
    bytes: usize,
    /// Comments, empty deltas and blanks show that the server is alive, but not that the model is.
    wrote_at: Instant,
    /// Thinking counts for this, and not for `has_text`.
    has_written: bool,
    has_text: bool,
    finish_reason: Option<String>,
    is_over: bool,
}

impl Model {
    /// The whole answer, without any thinking. An empty one is an error.
    pub async fn complete(&self, prompt: &Prompt) -> Result<Answer, Failure> {
        let (mut reply, mut text) = (self.stream(prompt).await?, String::new());
        while let Some(piece) = reply.next().await? {
            match piece {
                Piece::Text(more) => text.push_str(&more),
                Piece::StartOver => text.clear(),
            }
        }
        Ok(Answer { text, was_cut_short: reply.was_cut_short() })
    }

    pub async fn stream<'a>(&'a self, prompt: &'a Prompt) -> Result<Reply<'a>, Failure> {
        let mut terms = Terms::new(&self.name, prompt);
        Ok(Reply { reading: self.negotiate(&mut terms).await?, terms })
    }

    fn patience(&self) -> Patience {
        Patience { timeout: self.timeout, retries: RETRIES }
    }

    async fn negotiate(&self, terms: &mut Terms<'_>) -> Result<Reading<'_>, Failure> {
        loop {
            let body = terms.body();
            match self.service.send(ROUTE, self.patience(), |request| request.json(&body)).await {
                Ok(response) => return self.read(response).await,
                Err(failure) if terms.yield_to(&failure) => {}
                Err(failure) => return Err(failure),
            }
        }
    }

    async fn read(&self, response: Response) -> Result<Reading<'_>, Failure> {
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let events = if kind.is_some_and(|kind| kind.contains("event-stream")) {
            let events = response.bytes_stream().eventsource().map(move |event| match event {
                Ok(event) => Ok(event.data),
                Err(EventStreamError::Transport(_)) => Err(self.broke_off("")),
                Err(_) => Err(self.service.unexpected("a stream that cannot be read")),
            });
            events.boxed()
        } else {
            // Some proxies ignore `stream`.
            let whole: Value = self.service.json(ROUTE, self.patience(), response).await?;
            stream::iter([Ok(whole.to_string()), Ok(DONE.to_owned())]).boxed()
        };
        Ok(Reading {
            model: self,
            events,
            filter: Filter::default(),
            ready: VecDeque::new(),
            bytes: 0,
            wrote_at: Instant::now(),
            has_written: false,
            has_text: false,
            finish_reason: None,
            is_over: false,
        })
    }

    fn broke_off(&self, reason: &str) -> Failure {
        let advice = format!("Try again, or check the service's log and {}", self.service.names().model);
        self.service.failure(&format!("broke off its answer{reason}"), &advice)
    }
}

impl Reply<'_> {
    /// None at the end of a whole answer.
    pub async fn next(&mut self) -> Result<Option<Piece>, Failure> {
        loop {
            // A refusal can come inside a success. It is met like any other, unless an answer has begun.
            let failure = match self.reading.next().await {
                Err(failure) if !self.reading.has_text && self.terms.yield_to(&failure) => failure,
                outcome => return outcome,
            };
            let model = self.reading.model;
            self.reading = match model.negotiate(&mut self.terms).await {
                Err(refusal) if self.terms.is_effort_refused(&refusal) => return Err(failure),
                reading => reading?,
            };
        }
    }

    /// Whether the model ran into its limit on tokens.
    pub fn was_cut_short(&self) -> bool {
        self.reading.finish_reason.as_deref() == Some("length")
    }
}

impl Reading<'_> {
    async fn next(&mut self) -> Result<Option<Piece>, Failure> {
        while self.ready.is_empty() && !self.is_over {
            self.read_event().await?;
        }
        let piece = self.ready.pop_front();
        match &piece {
            Some(piece) => self.has_text = *piece != Piece::StartOver,
            None if !self.has_text => return Err(self.empty()),
            None if matches!(self.finish_reason.as_deref(), Some("content_filter" | "error")) => {
                return Err(self.model.broke_off(&quoted(self.finish_reason.as_deref().unwrap_or_default())));
            }
            None => {}
        }
        Ok(piece)
    }

    async fn next_event(&mut self) -> Result<Option<String>, Failure> {
        let (has_finished, timeout) = (self.finish_reason.is_some(), self.model.timeout);
        let deadline = self.wrote_at + if has_finished { timeout.min(CLOSES_WITHIN) } else { timeout };
        match timeout_at(deadline, self.events.next()).await {
            Ok(event) => event.transpose(),
            Err(_) if has_finished => Ok(None),
            Err(_) => Err(self.model.service.missed(Miss::TimedOut)),
        }
    }

    async fn read_event(&mut self) -> Result<(), Failure> {
        let service = &self.model.service;
        let data = match self.next_event().await? {
            Some(data) if data.trim().is_empty() => return Ok(()),
            Some(data) if data.trim() != DONE => data,
            None if self.finish_reason.is_none() && self.has_written => return Err(self.model.broke_off("")),
            _ => {
                self.is_over = true;
                self.ready.extend(self.filter.finish());
                return Ok(());
            }
        };
        let event: Value =
            serde_json::from_str(&data).map_err(|_| service.unexpected("an event that is not JSON"))?;
        let event = unwrapped(&event);
        if !event["error"].is_null() || event["object"] == "error" {
            let (reason, refusal) = (service.reason(event), data.to_lowercase());
            let failure = match says_too_long(&refusal) {
                true => service
                    .failure(&format!("found the prompt too long{reason}"), &service.advice_on_length()),
                false => self.model.broke_off(&reason),
            };
            return Err(Failure { refusal, ..failure });
        }
        let choice = &event["choices"][0];
        let message = choice.get("delta").unwrap_or(&choice["message"]);
        let written = writing_in(message);
        if !written.trim().is_empty() {
            (self.wrote_at, self.has_written) = (Instant::now(), true);
        }
        self.bytes += written.len();
        if self.bytes > REPLY_BYTES {
            return Err(service.unexpected(&format!("over {} MiB of text", REPLY_BYTES >> 20)));
        }
        self.ready.extend(self.filter.push(&text_of(&message["content"])));
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        Ok(())
    }

    fn empty(&self) -> Failure {
        let service = &self.model.service;
        let (what, kind) = match self.finish_reason.as_deref() {
            Some("length") => ("spent all its tokens on thinking, and wrote no answer", Kind::OnlyThinking),
            Some("content_filter") => ("declined to answer", Kind::Other),
            _ if self.has_written => ("sent an empty answer", Kind::Other),
            _ => ("sent an empty answer, as some servers do when the prompt is too long", Kind::Empty),
        };
        let advice = match kind {
            Kind::Empty => service.advice_on_length(),
            _ => format!("Try again, or choose another {}", service.names().model),
        };
        Failure { kind, ..service.failure(what, &advice) }
    }
}

fn writing_in(part: &Value) -> String {
    match part {
        Value::Array(parts) => parts.iter().map(writing_in).collect(),
        Value::Object(_) => WRITING.iter().map(|field| writing_in(&part[*field])).collect(),
        _ => part.as_str().unwrap_or_default().to_owned(),
    }
}

/// Content is text, null, or a list of parts of which some are thinking.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => {
            parts.iter().filter(|part| part["type"] == "text").map(|part| text_of(&part["text"])).collect()
        }
        _ => content.as_str().unwrap_or_default().to_owned(),
    }
}
