//! `config.toml`.

use std::{fs, io, path::Path, time::Duration};

use anyhow::Context;
use serde::{Deserialize, Deserializer, de::Error};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Overrides the remembered port.
    pub port: Option<u16>,
    #[serde(rename = "tab_grace_seconds", deserialize_with = "seconds")]
    pub tab_grace: Duration,
    #[serde(rename = "reconnect_grace_seconds", deserialize_with = "seconds")]
    pub reconnect_grace: Duration,
    #[serde(rename = "silence_seconds", deserialize_with = "seconds")]
    pub silence: Duration,
    #[serde(rename = "session_timeout_seconds", deserialize_with = "seconds")]
    pub session_timeout: Duration,
    #[serde(rename = "link_lifetime_seconds", deserialize_with = "seconds")]
    pub link_lifetime: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            port: None,
            tab_grace: Duration::from_secs(30),
            reconnect_grace: Duration::from_secs(10),
            silence: Duration::from_secs(4 * 60),
            session_timeout: Duration::from_secs(2 * 60 * 60),
            link_lifetime: Duration::from_secs(60 * 60),
        }
    }
}

impl Settings {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let parse = || match fs::read_to_string(path) {
            Ok(text) => Ok(toml::from_str(text.trim_start_matches('\u{feff}'))?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(anyhow::Error::from(error)),
        };
        parse().with_context(|| format!("{} cannot be used. Correct it or remove it", path.display()))
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    const YEAR: f64 = 365.0 * 24.0 * 60.0 * 60.0;
    match f64::deserialize(deserializer)? {
        seconds @ 0.0..=YEAR => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(D::Error::custom(format!("expected seconds, from 0 to {YEAR}"))),
    }
}
