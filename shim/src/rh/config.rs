//! Each setting comes from its flag, else its variables in order, else the YAML file, else its default.
//! A search service that was set on the settings page comes just before the default.
//! An empty value counts as unset.

use std::{env, fs, io, path::PathBuf, time::Duration};

use anyhow::{Result, anyhow};
use clap::Args;
use rabbithole_home::Home;
use serde_json::{Map, Value, json};
use toml_edit::DocumentMut;

#[derive(Args, Default)]
#[command(next_help_heading = "Configuration")]
pub struct Flags {
    /// The YAML file [default: $RH_CONFIG_PATH, else ~/.config/rh/config.yaml]
    #[arg(long, global = true, value_name = "PATH")]
    config: Option<PathBuf>,
    /// A shared library to use instead of this machine's
    #[arg(long, global = true, value_name = "URL")]
    job_processor_url: Option<String>,
    /// Its bearer token. Other users can see a flag, so prefer RH_JOB_PROCESSOR_TOKEN
    #[arg(long, global = true, value_name = "TOKEN")]
    job_processor_token: Option<String>,
    /// A SearXNG server
    #[arg(long, global = true, value_name = "URL")]
    searxng_endpoint: Option<String>,
    /// Other users can see a flag, so prefer RH_TAVILY_API_KEY
    #[arg(long, global = true, value_name = "KEY")]
    tavily_api_key: Option<String>,
    /// Where Tavily is [default: https://api.tavily.com]
    #[arg(long, global = true, value_name = "URL")]
    tavily_endpoint: Option<String>,
    /// An OpenAI-compatible endpoint
    #[arg(long, global = true, value_name = "URL")]
    llm_base_url: Option<String>,
    /// Other users can see a flag, so prefer RH_LLM_KEY
    #[arg(long, global = true, value_name = "KEY")]
    llm_key: Option<String>,
    /// The model to use there
    #[arg(long, global = true, value_name = "NAME")]
    llm_model: Option<String>,
    /// How much of its sources `research` shows the model [default: 3000]
    #[arg(long, global = true, value_name = "N")]
    evidence_tokens: Option<String>,
    /// Private addresses that `research` may read pages from: true, or hosts and networks with commas between
    #[arg(long, global = true, value_name = "HOSTS")]
    allow_private_pages: Option<String>,
}

/// It is checked when it is used, so that a slip stops only the commands that need it.
pub struct Number {
    key: &'static str,
    written: String,
}

impl Number {
    pub fn get(&self) -> Result<usize> {
        let number = self.written.parse::<u32>().ok().filter(|number| *number > 0);
        let Self { key, written } = self;
        let bad = || anyhow!("{key} is {written:?}. Set it to a whole number above 0, or unset it.");
        number.map(|number| number as usize).ok_or_else(bad)
    }

    pub fn seconds(&self) -> Result<Duration> {
        Ok(Duration::from_secs(self.get()? as u64))
    }
}

pub struct Config {
    pub job_processor_url: Option<String>,
    pub job_processor_token: Option<String>,
    pub searxng_endpoint: Option<String>,
    pub tavily_api_key: Option<String>,
    pub tavily_endpoint: Option<String>,
    pub llm_base_url: Option<String>,
    pub llm_key: Option<String>,
    pub llm_model: String,
    pub has_responders: bool,
    pub allow_private_pages: Option<String>,
    pub evidence_tokens: Number,
    pub llm_timeout: Number,
    pub search_timeout: Number,
    pub page_timeout: Number,
}

impl Config {
    pub fn resolve(flags: Flags, dir: Option<PathBuf>) -> Self {
        let file = read_file(flags.config);
        let daemons = daemon_settings(dir).unwrap_or_default();
        let from_page = |key| daemons.get("search")?.get(key)?.as_str().map(String::from);
        let setting = |flag: Option<String>, key: &str, second_variable: Option<&str>| {
            let variables =
                [format!("RH_{}", key.to_uppercase())].into_iter().chain(second_variable.map(String::from));
            let in_file = file.get(key).and_then(as_text);
            let mut values =
                flag.into_iter().chain(variables.filter_map(|name| env::var(name).ok())).chain(in_file);
            values.find(|value| !value.trim().is_empty()).map(|value| value.trim().to_owned())
        };
        let number = |flag, key, default: u32| Number {
            key,
            written: setting(flag, key, None).unwrap_or_else(|| default.to_string()),
        };
        // A laptop must not send a key to whatever answers to the name `gateway`.
        let in_docker =
            |address: &str| (env::var("RH_DEFAULTS").as_deref() == Ok("docker")).then(|| address.to_owned());
        Self {
            job_processor_url: setting(flags.job_processor_url, "job_processor_url", None)
                .or(in_docker("http://job-processor:8680")),
            job_processor_token: setting(flags.job_processor_token, "job_processor_token", None),
            searxng_endpoint: setting(flags.searxng_endpoint, "searxng_endpoint", Some("SEARXNG_ENDPOINT"))
                .or(from_page("searxng_endpoint"))
                .or(in_docker("http://searxng:8080")),
            tavily_api_key: setting(flags.tavily_api_key, "tavily_api_key", Some("TAVILY_API_KEY"))
                .or(from_page("tavily_api_key")),
            has_responders: daemons.contains_key("responders"),
            llm_base_url: setting(flags.llm_base_url, "llm_base_url", Some("OPENAI_BASE_URL"))
                .or(in_docker("http://gateway:4000/v1")),
            llm_key: setting(flags.llm_key, "llm_key", Some("OPENAI_API_KEY")),
            llm_model: setting(flags.llm_model, "llm_model", None)
                .unwrap_or_else(|| "protolabs/smart".into()),
            tavily_endpoint: setting(flags.tavily_endpoint, "tavily_endpoint", None),
            allow_private_pages: setting(flags.allow_private_pages, "allow_private_pages", None),
            evidence_tokens: number(flags.evidence_tokens, "evidence_tokens", 3000),
            llm_timeout: number(None, "llm_timeout_seconds", 300),
            search_timeout: number(None, "search_timeout_seconds", 30),
            page_timeout: number(None, "page_timeout_seconds", 20),
        }
    }

    pub fn without_keys(&self) -> Value {
        let hidden = |key: &Option<String>| key.as_ref().map(|_| "(set)");
        let address = |url: &Option<String>| url.as_deref().map(without_password);
        let mut json = json!({
            "job_processor_url": address(&self.job_processor_url),
            "job_processor_token": hidden(&self.job_processor_token),
            "searxng_endpoint": address(&self.searxng_endpoint),
            "tavily_api_key": hidden(&self.tavily_api_key),
            "tavily_endpoint": address(&self.tavily_endpoint),
            "llm_base_url": address(&self.llm_base_url),
            "llm_key": hidden(&self.llm_key),
            "llm_model": self.llm_model,
            "allow_private_pages": self.allow_private_pages,
        });
        for number in [&self.evidence_tokens, &self.llm_timeout, &self.search_timeout, &self.page_timeout] {
            json[number.key] = number.get().map_or_else(|_| json!(number.written), Value::from);
        }
        json
    }
}

pub fn without_password(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address).ok().filter(|url| url.password().is_some()) else {
        return address.into();
    };
    url.set_password(Some("hidden")).ok();
    url.into()
}

/// The daemon reports what is wrong with its own file.
fn daemon_settings(dir: Option<PathBuf>) -> Option<DocumentMut> {
    fs::read_to_string(Home::locate(dir).ok()?.settings()).ok()?.parse().ok()
}

/// A value in the file, as a variable would give it.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null | Value::Object(_) => None,
        Value::String(text) => Some(text.clone()),
        Value::Array(list) => Some(list.iter().filter_map(as_text).collect::<Vec<_>>().join(",")),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
    }
}

/// A missing file is silent, and a bad one a warning.
fn read_file(flag: Option<PathBuf>) -> Map<String, Value> {
    let from_env = || env::var_os("RH_CONFIG_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let path = flag.or_else(from_env).unwrap_or_else(|| "~/.config/rh/config.yaml".into());
    let problem = match rabbithole_home::resolve_path(&path).and_then(fs::read_to_string) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Map::new(),
        Err(error) => error.to_string(),
        Ok(text) => {
            match serde_saphyr::from_str::<Option<Map<String, Value>>>(text.trim_start_matches('\u{feff}')) {
                Ok(settings) => return settings.unwrap_or_default(),
                // The parser's own message quotes the file, keys and all.
                Err(error) => format!(
                    "it is not YAML of names and values, near line {}",
                    error.location().map_or(1, |at| at.line())
                ),
            }
        }
    };
    super::say(format!("{} was ignored: {problem}. Correct it or remove it.", path.display()));
    Map::new()
}
