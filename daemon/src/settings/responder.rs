//! A responder as the settings describe it, checked.

use std::time::Duration;

use rabbithole_outside::{
    Secret,
    chat::Model,
    http_client, is_on_this_machine, is_web_address,
    openai::{Endpoint, Names, Service},
};
use rabbithole_wire::{AgentRef, Responder, ResponderLocation, ResponderSettings};
use serde::Deserialize;
use url::Url;

use super::{program::Program, remote_hosts::remote_host};
use crate::{input, store::RESPONDER_SHIM};

const NAME_CHARS: usize = 60;
/// Ollama's own default. It drops the start of a longer prompt without a word.
const LOCAL_CONTEXT_TOKENS: usize = 4096;
const CONTEXT_TOKENS: usize = 32_000;
const CONTEXT_TOKENS_ALLOWED: std::ops::RangeInclusive<usize> = 2048..=2_000_000;
const AT_ONCE: usize = 3;
const MOST_AT_ONCE: usize = 16;
const TIMEOUT_SECONDS: f64 = 300.0;
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "ResponderSettings")]
pub struct Definition {
    pub name: String,
    pub standby: bool,
    pub backend: Backend,
    pub takes_images: bool,
    pub context_tokens: usize,
    /// How long it may write nothing, neither answer nor thinking.
    pub timeout: Duration,
    pub at_once: usize,
    model: Option<String>,
    destination: String,
    location: ResponderLocation,
}

/// What writes its answers.
#[derive(Debug, Clone, PartialEq)]
pub enum Backend {
    Endpoint(Endpoint),
    Command(Program),
}

impl TryFrom<ResponderSettings> for Definition {
    type Error = String;

    fn try_from(settings: ResponderSettings) -> Result<Self, String> {
        let ResponderSettings { name, standby, images, context_tokens, timeout_seconds, .. } = settings;
        if name.trim().is_empty() || name.chars().count() > NAME_CHARS || name.contains(char::is_control) {
            return Err(format!("a responder's name is one line of 1 to {NAME_CHARS} characters"));
        }
        let model = input::given(settings.model);
        let preset = settings.preset;
        let command = settings.command.or(preset.map(|preset| vec![preset.program().into()]));
        let (backend, destination, location) = match (input::given(settings.url), command) {
            (Some(url), None) => {
                let (destination, location) = whereabouts(&url)?;
                model.as_ref().ok_or("a responder with a `url` needs a `model`")?;
                let key = input::given(settings.key).map(|key| Secret::new(key.trim()));
                (
                    Backend::Endpoint(Endpoint { url: Some(url), model: model.clone(), key }),
                    destination,
                    location,
                )
            }
            (None, Some(words)) => {
                let mut program = Program::new(words, settings.env.unwrap_or_default())?;
                if let Some(preset) = preset {
                    program = program.with_preset(preset, model.as_deref());
                }
                let destination = program.name();
                (Backend::Command(program), destination, ResponderLocation::Command)
            }
            _ => return Err("a responder needs either a `url` or a `command` or `preset`".into()),
        };
        let usual_tokens =
            if location == ResponderLocation::Local { LOCAL_CONTEXT_TOKENS } else { CONTEXT_TOKENS };
        let context_tokens = context_tokens.unwrap_or(usual_tokens);
        if !CONTEXT_TOKENS_ALLOWED.contains(&context_tokens) {
            let (least, most) = CONTEXT_TOKENS_ALLOWED.into_inner();
            return Err(format!("`context_tokens` must be from {least} to {most}"));
        }
        let seconds = timeout_seconds.unwrap_or(TIMEOUT_SECONDS);
        if !(seconds > 0.0 && seconds <= LONGEST_TIMEOUT_SECONDS) {
            return Err(format!("`timeout_seconds` must be above 0 and at most {LONGEST_TIMEOUT_SECONDS}"));
        }
        let at_once = settings.at_once.unwrap_or(AT_ONCE);
        if !(1..=MOST_AT_ONCE).contains(&at_once) {
            return Err(format!("`at_once` must be from 1 to {MOST_AT_ONCE}"));
        }
        Ok(Self {
            name,
            at_once,
            standby: standby.unwrap_or(true),
            takes_images: images.unwrap_or(true)
                && (location != ResponderLocation::Command || preset.is_some()),
            backend,
            context_tokens,
            timeout: Duration::from_secs_f64(seconds),
            model,
            destination,
            location,
        })
    }
}

fn whereabouts(url: &str) -> Result<(String, ResponderLocation), String> {
    let url = Url::parse(url).ok().filter(is_web_address);
    let url =
        url.ok_or("a responder's `url` is an address like http://localhost:11434/v1, with no password")?;
    let is_local = is_on_this_machine(&url);
    Ok((url.authority().into(), if is_local { ResponderLocation::Local } else { ResponderLocation::Remote }))
}

impl Definition {
    /// Cards keep this name, so it says which model wrote them.
    pub fn agent(&self) -> AgentRef {
        let name = match self.model.as_ref().filter(|model| **model != self.name) {
            Some(model) => format!("{} ({model})", self.name),
            None => self.name.clone(),
        };
        AgentRef { id: responder_id(&self.name), name }
    }

    pub fn describe(&self) -> Responder {
        let (destination, location) = match self.local_endpoint().and_then(remote_host) {
            Some(host) => (host, ResponderLocation::Remote),
            None => (self.destination.clone(), self.location),
        };
        Responder {
            name: self.name.clone(),
            model: self.model.clone(),
            destination,
            location,
            standby: self.standby,
            images: Some(self.takes_images),
            preset: match &self.backend {
                Backend::Command(program) => program.preset,
                Backend::Endpoint(_) => None,
            },
        }
    }

    pub fn local_endpoint(&self) -> Option<&Endpoint> {
        match &self.backend {
            Backend::Endpoint(endpoint) if self.location == ResponderLocation::Local => Some(endpoint),
            _ => None,
        }
    }

    pub fn model(&self, endpoint: &Endpoint) -> Result<Model, String> {
        let names = Names {
            timeout: Some("`timeout_seconds`"),
            prompt_size: Some("`context_tokens`"),
            place: format!(" of the responder “{}” in Settings or config.toml", self.name),
            ..Names::table("")
        };
        let http = http_client().map_err(|error| error.to_string())?;
        let service = Service::new(http, endpoint, names).map_err(|failure| failure.message)?;
        Ok(Model { service, name: self.model.clone().unwrap_or_default(), timeout: self.timeout })
    }
}

/// The agent id of the responder with that name.
pub fn responder_id(name: &str) -> String {
    format!("{RESPONDER_SHIM}:{name}")
}
