//! The outside services that the configuration names.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use rabbithole_outside::{
    Secret,
    chat::Model,
    http_client,
    openai::{self, Endpoint, Names},
    search::{Searxng, Tavily, Web},
};
use tokio::time::timeout;

use super::{
    config::{Config, Flags, without_password},
    service::Service,
};

const PROBE_TIME: Duration = Duration::from_secs(5);

pub const NO_WEB_SEARCH: &str = "No web search is set up. Choose one on the settings page, or set RH_SEARXNG_ENDPOINT to a SearXNG server, such as \
    http://localhost:8080, or RH_TAVILY_API_KEY to a Tavily key.";

/// None when neither service is set up.
pub fn web(config: &Config) -> Result<Option<Web>> {
    let timeout = config.search_timeout.seconds()?;
    let searxng = config.searxng_endpoint.as_deref().map(|endpoint| Searxng::new(endpoint, timeout));
    Ok(Web::new(searxng.transpose()?, tavily(config, timeout)?))
}

fn tavily(config: &Config, timeout: Duration) -> Result<Option<Tavily>> {
    let with_key = |key| Tavily::new(config.tavily_endpoint.as_deref(), Secret::new(key), timeout);
    Ok(config.tavily_api_key.as_deref().map(with_key).transpose()?)
}

pub fn model(config: &Config) -> Result<Model> {
    let url = config.llm_base_url.clone().context(
        "No model is set up. Add a responder on the settings page, or set RH_LLM_BASE_URL to an OpenAI-compatible address, such as \
         http://localhost:11434/v1, and RH_LLM_MODEL to a model there. A hosted one also needs RH_LLM_KEY.",
    )?;
    let endpoint = Endpoint { url: Some(url), model: None, key: config.llm_key.as_deref().map(Secret::new) };
    let names = Names {
        url: "llm_base_url",
        model: "llm_model",
        key: "llm_key",
        timeout: Some("llm_timeout_seconds"),
        prompt_size: Some("evidence_tokens"),
        place: String::new(),
    };
    Ok(Model {
        service: openai::Service::new(http_client()?, &endpoint, names)?,
        name: config.llm_model.clone(),
        timeout: config.llm_timeout.seconds()?,
    })
}

/// For each service that is set up: its name, and what was found or else the cause and the fix. Nothing
/// is searched for or generated, so it costs nothing.
pub async fn check_endpoints(dir: &Path) -> Vec<(String, Result<String, String>)> {
    let config = Config::resolve(Flags::default(), Some(dir.into()));
    let (searxng, model, library) =
        tokio::join!(check_searxng(&config), check_model(&config), check_job_processor(&config));
    let key_is_set = |tavily: Tavily| format!("a key is set for {}, and was not tried", tavily.name());
    let tavily = tavily(&config, PROBE_TIME).map(|tavily| tavily.map(key_is_set));
    let checks =
        [("SearXNG", searxng), ("Tavily", tavily), ("Research model", model), ("Job-processor", library)];
    let named = |(name, check): (&str, Result<Option<String>>)| {
        Some((name.to_owned(), check.transpose()?.map_err(|error| format!("{error:#}"))))
    };
    checks.into_iter().filter_map(named).collect()
}

async fn check_searxng(config: &Config) -> Result<Option<String>> {
    let Some(endpoint) = &config.searxng_endpoint else { return Ok(None) };
    Ok(Some(Searxng::new(endpoint, PROBE_TIME)?.probe().await?))
}

async fn check_model(config: &Config) -> Result<Option<String>> {
    if config.llm_base_url.is_none() {
        return Ok(None);
    }
    let Model { service, name, .. } = model(config)?;
    // llama.cpp and some gateways answer to names that they do not list.
    Ok(Some(match service.models(PROBE_TIME).await?.contains(&name) {
        true => format!("{} offers {name}", service.address()),
        false => format!("{} answers, but does not list {name}; check llm_model", service.address()),
    }))
}

async fn check_job_processor(config: &Config) -> Result<Option<String>> {
    let Some(url) = &config.job_processor_url else { return Ok(None) };
    let (service, url) = (Service::choose(config, None)?, without_password(url));
    // Unlike `/health`, this needs the token.
    let jobs = timeout(PROBE_TIME, service.get("/ingest")).await.ok();
    jobs.with_context(|| format!("{url} did not answer in time. Check it, and job_processor_url."))??;
    Ok(Some(format!("{url} answers")))
}
