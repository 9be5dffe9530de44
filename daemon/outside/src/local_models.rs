//! Asking a server that runs models, such as Ollama or LM Studio, which of them can answer a question.

use std::time::Duration;

use serde_json::Value;

use crate::{
    http_client,
    openai::{Endpoint, Names, Service},
};

pub struct Server {
    pub name: &'static str,
    /// The base of its OpenAI-compatible routes.
    pub url: String,
    pub models: Vec<String>,
}

/// Each kind of server, the route of its listing, and there the list and the field that names a model.
const LISTINGS: [[&str; 4]; 3] = [
    ["ollama", "../api/tags", "models", "name"],
    ["lm-studio", "../api/v1/models", "models", "key"],
    ["local", "models", "data", "id"],
];

/// None if nothing there lists models.
pub async fn at(address: &str, within: Duration) -> Option<Server> {
    let url = format!("{}/v1", address.trim_end_matches('/').trim_end_matches("/v1"));
    let endpoint = Endpoint { url: Some(url.clone()), ..Endpoint::default() };
    let service = Service::new(http_client().ok()?, &endpoint, Names::table("")).ok()?;
    for [name, route, list, field] in LISTINGS {
        let listing = match service.get(route, within).await {
            Err(failure) if failure.status.is_none() && failure.is_about_settings() => return None,
            listing => listing.unwrap_or_default(),
        };
        if let Some(models) = listing[list].as_array() {
            let names =
                models.iter().filter_map(|model| model[field].as_str().filter(|name| chats(model, name)));
            return Some(Server { name, url, models: names.map(String::from).collect() });
        }
    }
    None
}

/// An older server says nothing of what a model does, and then its name is all there is.
fn chats(model: &Value, name: &str) -> bool {
    match (model["capabilities"].as_array(), model["type"].as_str()) {
        (Some(capabilities), _) => capabilities.iter().any(|capability| capability == "completion"),
        (None, Some(kind)) => !kind.starts_with("embedding"),
        (None, None) => !name.contains("embed"),
    }
}
