//! The model that plans and writes: the one in `rh`'s configuration, else the daemon's responder.

use std::path::PathBuf;

use anyhow::Result;
use rabbithole_home::Home;
use rabbithole_outside::chat::{Answer, Model, Prompt};
use rabbithole_wire::{Completion, ErrorCode, NewCompletion};

use crate::{
    client::{self, Daemon},
    rh::{config::Config, endpoints},
};

pub enum Author {
    Own(Box<Model>),
    Responder(Box<Daemon>),
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
    /// No other request would work.
    pub is_about_settings: bool,
    /// A shorter prompt might be taken.
    pub is_about_length: bool,
}

impl Author {
    pub fn choose(config: &Config, dir: Option<PathBuf>) -> Result<Self> {
        Ok(match config.llm_base_url.is_none() && config.has_responders {
            true => Self::Responder(Box::new(Daemon::new(Home::locate(dir)?))),
            false => Self::Own(Box::new(endpoints::model(config)?)),
        })
    }

    pub async fn complete(&self, prompt: &Prompt) -> Result<Answer, Failure> {
        match self {
            Self::Own(model) => model.complete(prompt).await.map_err(|failure| Failure {
                is_about_settings: failure.is_about_settings(),
                is_about_length: failure.is_about_length(),
                message: failure.message,
            }),
            Self::Responder(daemon) => {
                let Prompt { system, user, max_tokens, .. } = prompt.clone();
                let refused = |error: client::Error| {
                    let is_about_length =
                        matches!(&error, client::Error::Refused(why) if why.code == ErrorCode::TooLarge);
                    Failure {
                        message: error.to_string(),
                        is_about_settings: !is_about_length,
                        is_about_length,
                    }
                };
                let Completion { text, was_cut_short } = daemon
                    .post("/completions", &NewCompletion { system, user, max_tokens })
                    .await
                    .map_err(refused)?;
                Ok(Answer { text, was_cut_short })
            }
        }
    }
}
