//! `config.toml`.

use std::{collections::HashSet, fs, io, time::Duration};

use rabbithole_home::Home;
use rabbithole_outside::Secret;
use serde::{Deserialize, Deserializer, de::Error};

use super::{
    papers::PaperServices,
    responder::{Definition, responder_id},
};
use crate::text;

#[derive(Debug, Clone, PartialEq, Deserialize)]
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
    #[serde(rename = "staging_lifetime_seconds", deserialize_with = "seconds")]
    pub staging_lifetime: Duration,
    pub library: rabbithole_library::Settings,
    pub papers: PaperServices,
    pub search: WebSearch,
    /// Where to look for servers of models, when the person asks.
    pub discover_urls: Vec<String>,
    #[serde(deserialize_with = "distinct")]
    pub responders: Vec<Definition>,
}

/// `rh` reads these too, where its own configuration names no service.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WebSearch {
    pub searxng_endpoint: Option<String>,
    pub tavily_api_key: Option<Secret>,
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
            staging_lifetime: Duration::from_secs(24 * 60 * 60),
            library: rabbithole_library::Settings::default(),
            papers: PaperServices::default(),
            search: WebSearch::default(),
            discover_urls: ["http://127.0.0.1:11434", "http://127.0.0.1:1234"].map(String::from).into(),
            responders: Vec::new(),
        }
    }
}

impl Settings {
    /// A bad edit keeps the last good settings, across a restart too: a typo must not cost a question.
    pub fn load(home: &Home) -> Self {
        let last_good = home.dir().join(".config.last-good");
        let remembered = fs::read_to_string(&last_good).unwrap_or_default();
        match Self::text(home).and_then(|text| Ok((Self::parse(&text)?, text))) {
            Ok((settings, text)) => {
                if text != remembered {
                    fs::write(last_good, text).ok();
                }
                settings
            }
            Err(cause) => {
                let path = home.settings();
                tracing::warn!("{} cannot be used, so the last good settings stay: {cause}", path.display());
                Self::parse(&remembered).unwrap_or_default()
            }
        }
    }

    pub fn text(home: &Home) -> Result<String, String> {
        match fs::read_to_string(home.settings()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            text => text.map_err(|error| error.to_string()),
        }
    }

    pub fn responder(&self, agent_id: &str) -> Option<&Definition> {
        self.responders.iter().find(|definition| responder_id(&definition.name) == agent_id)
    }

    /// The responders that take what no agent does, in the order that they are turned to.
    pub fn standing_by(&self) -> impl Iterator<Item = &Definition> {
        self.responders.iter().filter(|responder| responder.standby)
    }

    pub fn for_library(&self) -> rabbithole_library::Settings {
        self.library.clone().with_environment(|name| std::env::var(name).ok())
    }

    /// The error names the line without quoting it, since it may hold a key.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        toml_edit::de::from_str(text).map_err(|error| {
            let line = text::line_at(text, error.span().map_or(0, |span| span.start)) + 1;
            format!("line {line}: {}", error.message())
        })
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    const YEAR: f64 = 365.0 * 24.0 * 60.0 * 60.0;
    match f64::deserialize(deserializer)? {
        seconds @ 0.0..=YEAR => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(D::Error::custom(format!("expected seconds, from 0 to {YEAR}"))),
    }
}

fn distinct<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Definition>, D::Error> {
    let (responders, mut names) = (Vec::<Definition>::deserialize(deserializer)?, HashSet::new());
    match responders.iter().find(|responder| !names.insert(responder.name.clone())) {
        Some(twin) => Err(D::Error::custom(format!("two responders are named {:?}", twin.name))),
        None => Ok(responders),
    }
}
