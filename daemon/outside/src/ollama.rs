//! Ollama serves its cloud's models at the same local address as its own. These are the signs.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use crate::{chat::Model, openai::Failure};

const CLOUD: &str = "ollama.com";

/// The host that a model's tag names, as in `glm-5:cloud` and `gpt-oss:120b-cloud`.
pub fn host_in_name(model: &str) -> Option<&'static str> {
    let tag = model.rsplit_once(':')?.1.trim().to_lowercase();
    (tag == "cloud" || (tag.ends_with("-cloud") && !tag.contains('/'))).then_some(CLOUD)
}

/// The host that the server says it forwards the model to. A copy of a cloud model may have any name.
pub async fn remote_host(model: &Model, within: Duration) -> Result<Option<String>, Failure> {
    let listing = model.service.get("../api/tags", within).await?;
    Ok(host_in_listing(&listing, &model.name))
}

fn host_in_listing(listing: &Value, model: &str) -> Option<String> {
    let short = |name: &str| name.to_lowercase().trim_end_matches(":latest").to_owned();
    let is_ours = |entry: &&Value| entry["name"].as_str().is_some_and(|name| short(name) == short(model));
    let host = listing["models"].as_array()?.iter().find(is_ours)?["remote_host"].as_str()?;
    let address = Url::parse(host).ok();
    let host = address.as_ref().and_then(Url::host_str).unwrap_or(host);
    (!host.is_empty()).then(|| host.to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_tag_names_the_cloud() {
        for model in ["glm-5:cloud", "gpt-oss:120b-cloud", "team/glm:CLOUD", "gpt-oss:20b:cloud"] {
            assert_eq!(host_in_name(model), Some(CLOUD), "{model}");
        }
        for model in
            ["cloud", "word-cloud", "cloud:7b", "word-cloud:latest", "host:5000/word-cloud", "a:local"]
        {
            assert_eq!(host_in_name(model), None, "{model}");
        }
    }

    #[test]
    fn a_listing_names_the_host_of_the_model_asked_about() {
        let listing = json!({ "models": [
            { "name": "tutor:latest", "remote_host": "https://ollama.com:443" },
            { "name": "tutor:7b" },
        ] });
        let hosts =
            ["Tutor", "tutor:latest", "tutor:7b", "other"].map(|model| host_in_listing(&listing, model));
        assert_eq!(hosts, [Some(CLOUD.into()), Some(CLOUD.into()), None, None]);
        assert_eq!(host_in_listing(&json!({ "error": "Unexpected endpoint" }), "tutor"), None);
    }
}
