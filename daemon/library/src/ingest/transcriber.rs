//! Asking an OpenAI-compatible service for a transcription, in whichever way it takes.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use rabbithole_outside::openai::{Failure, Names, Patience, Service};
use reqwest::multipart::{Form, Part};
use serde::Deserialize;

use super::transcript::Segment;
use crate::{Endpoint, Result, engine::Engine};

const DEFAULT_MODEL: &str = "gpt-transcribe";
/// OpenAI retires this name, but it is the only one that many other servers know.
const OLDER_DEFAULT_MODEL: &str = "whisper-1";
/// 19 MB of 16 kHz mono WAV, under OpenAI's cap of 25 MiB.
const TIMED_PIECE_SECONDS: u32 = 600;
/// Without timestamps, a hit's time is the start of its piece.
const UNTIMED_PIECE_SECONDS: u32 = 60;
const PATIENCE: Patience = Patience { timeout: Duration::from_secs(30 * 60), retries: 2 };

/// The way that each service last took, by its address and the model in the settings.
#[derive(Default)]
pub struct Transcribers(Mutex<HashMap<(String, Option<String>), Way>>);

#[derive(Clone)]
struct Way {
    model: String,
    asks_for_timestamps: bool,
}

pub struct Transcriber<'a> {
    service: Service,
    named_model: Option<String>,
    known: &'a Transcribers,
}

#[derive(Deserialize)]
pub struct Transcription {
    pub text: String,
    pub segments: Option<Vec<Segment>>,
}

impl<'a> Transcriber<'a> {
    pub fn new(engine: &'a Engine, endpoint: &Endpoint) -> Result<Self> {
        let service = Service::new(engine.models.http()?, endpoint, Names::table("library.transcription"))?;
        Ok(Self { service, named_model: endpoint.model.clone(), known: &engine.transcribers })
    }

    /// Only Whisper can be counted on for timestamps.
    pub fn piece_seconds(&self) -> u32 {
        let Way { model, asks_for_timestamps } = self.way();
        let is_timed = asks_for_timestamps && model.to_lowercase().contains("whisper");
        if is_timed { TIMED_PIECE_SECONDS } else { UNTIMED_PIECE_SECONDS }
    }

    pub async fn hear(&self, sound: &[u8]) -> Result<Transcription, Failure> {
        let way = self.way();
        let may_try_older = self.named_model.is_none() && way.model == DEFAULT_MODEL;
        match self.hear_by(way, sound).await {
            Err(failure) if may_try_older && has_status(&failure, &[400, 403, 404, 422, 500]) => {
                let older = Way { model: OLDER_DEFAULT_MODEL.into(), asks_for_timestamps: true };
                self.hear_by(older, sound).await.map_err(|_| failure)
            }
            outcome => outcome,
        }
    }

    async fn hear_by(&self, mut way: Way, sound: &[u8]) -> Result<Transcription, Failure> {
        let heard = match self.send(&way, sound).await {
            // Some models give no timestamps, and refuse to be asked for them.
            Err(failure) if way.asks_for_timestamps && has_status(&failure, &[400, 422]) => {
                way.asks_for_timestamps = false;
                self.send(&way, sound).await?
            }
            outcome => outcome?,
        };
        self.known.0.lock().insert(self.key(), way);
        Ok(heard)
    }

    async fn send(&self, way: &Way, sound: &[u8]) -> Result<Transcription, Failure> {
        let format = if way.asks_for_timestamps { "verbose_json" } else { "json" };
        let form = || {
            let file = Part::bytes(sound.to_vec()).file_name("audio.wav");
            Form::new().text("model", way.model.clone()).text("response_format", format).part("file", file)
        };
        self.service.post("audio/transcriptions", PATIENCE, |request| request.multipart(form())).await
    }

    fn key(&self) -> (String, Option<String>) {
        (self.service.address(), self.named_model.clone())
    }

    fn way(&self) -> Way {
        self.known.0.lock().get(&self.key()).cloned().unwrap_or_else(|| Way {
            model: self.named_model.as_deref().unwrap_or(DEFAULT_MODEL).into(),
            asks_for_timestamps: true,
        })
    }
}

fn has_status(failure: &Failure, statuses: &[u16]) -> bool {
    failure.status.is_some_and(|status| statuses.contains(&status.as_u16()))
}
