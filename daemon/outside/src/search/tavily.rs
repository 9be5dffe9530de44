//! Tavily's paid search.

use std::time::Duration;

use rabbithole_text::first_chars;
use serde_json::{Value, json};

use super::{Error, Found, Route};
use crate::{
    Secret,
    retry::{Miss, Patience},
};

const ADDRESS: &str = "https://api.tavily.com";
const QUERY_CHARS: usize = 400;
const MOST_RESULTS: usize = 20;

pub struct Tavily {
    route: Route,
    key: Secret,
}

impl Tavily {
    pub fn new(endpoint: Option<&str>, key: Secret, timeout: Duration) -> Result<Self, Error> {
        let patience = Patience { timeout, retries: 2 };
        Ok(Self {
            route: Route::new("Tavily", "tavily_endpoint", endpoint.unwrap_or(ADDRESS), patience)?,
            key,
        })
    }

    pub fn name(&self) -> String {
        self.route.name()
    }

    pub(super) async fn search(&self, query: &str, most: usize) -> Result<Found, Error> {
        let sent = first_chars(query, QUERY_CHARS);
        let body = json!({
            "query": sent,
            "max_results": most.min(MOST_RESULTS),
            "search_depth": "advanced",
            "include_answer": true,
        });
        let Route { client, url, .. } = &self.route;
        let answer =
            self.route.call(|| client.post(url.clone()).bearer_auth(self.key.expose()).json(&body)).await;
        let answer = answer.map_err(|miss| self.explain(&miss))?;

        let mut found = self.route.found("tavily", query, &answer, most)?;
        found.answer = answer["answer"].as_str().filter(|text| !text.is_empty()).map(Into::into);
        if sent != query {
            found
                .notices
                .push(format!("Tavily was sent only the first {QUERY_CHARS} characters of the query."));
        }
        if most > MOST_RESULTS {
            found.notices.push(format!("Tavily gives at most {MOST_RESULTS} results."));
        }
        Ok(found)
    }

    fn explain(&self, miss: &Miss) -> Error {
        let Miss::Refused { status, body, .. } = miss else { return self.route.missed(miss, None) };
        let body: Value = serde_json::from_str(body).unwrap_or_default();
        let reason = body["detail"]["error"].as_str().map(|reason| self.key.hidden_in(reason));
        self.route.error(match status.as_u16() {
            401 | 403 => "refused the key. Check tavily_api_key.",
            429 => "is limiting this key's requests (429). Try again in a minute, or check its usage.",
            432 => {
                "says that the plan's credits are spent (432). Wait for them to renew, or change the plan."
            }
            433 => "says that the pay-as-you-go limit is reached (433). Raise it in Tavily's dashboard.",
            _ => return self.route.missed(miss, reason.as_deref()),
        })
    }
}
