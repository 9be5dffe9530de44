//! Asking the model what to search for.

use std::collections::HashSet;

use anyhow::Result;
use rabbithole_outside::chat::Prompt;
use rabbithole_text::{first_chars, one_line};
use serde_json::{Deserializer, Value};

use super::author::Author;
use crate::rh::say;

const MAX_TOKENS: u32 = 4000;
const QUERY_CHARS: usize = 400;
/// A plan is short, and the search for one in a longer reply is quadratic.
const REPLY_CHARS: usize = 20_000;

/// Without a usable plan, the topic is the only query.
pub async fn queries(model: &Author, topic: &str, depth: usize) -> Result<Vec<String>> {
    if depth == 0 {
        return Ok(vec![topic.into()]);
    }
    say("Planning the searches…");
    let count = depth + 1;
    let prompt = Prompt {
        system: "You plan searches. You reply with a JSON array of strings, and nothing else.".into(),
        user: format!(
            "Topic: {topic}\n\nWrite {count} short search queries that together cover this topic, each from a \
             different side, in the topic's language. Reply with a JSON array of {count} strings."
        ),
        max_tokens: Some(MAX_TOKENS),
        ..Prompt::default()
    };
    let problem = match model.complete(&prompt).await.map(|answer| read(&answer.text)) {
        Ok(Some(queries)) => return Ok(queries.into_iter().take(count).collect()),
        Ok(None) => "The model's plan was not a list of queries.".into(),
        Err(failure) if failure.is_about_settings => return Err(failure.into()),
        Err(failure) => failure.message,
    };
    say(format!("{problem} The topic is the only query."));
    Ok(vec![topic.into()])
}

/// The first JSON array of queries, whatever fences and prose are around it.
fn read(reply: &str) -> Option<Vec<String>> {
    let reply = first_chars(reply, REPLY_CHARS);
    reply.match_indices('[').find_map(|(at, _)| {
        let items = Deserializer::from_str(&reply[at..]).into_iter::<Vec<Value>>().next()?.ok()?;
        let texts = items.iter().filter_map(|item| item.as_str().or_else(|| item["query"].as_str()));
        let mut seen = HashSet::new();
        let queries: Vec<_> = (texts.map(|text| one_line(first_chars(text, QUERY_CHARS))))
            .filter(|query| !query.is_empty() && seen.insert(query.to_lowercase()))
            .collect();
        (!queries.is_empty()).then_some(queries)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plan_is_found_however_it_is_wrapped() {
        let replies = [
            r#"["a", "b [c]"]"#,
            "Here are [2] queries:\n```json\n[\"a\", \"b [c]\"]\n```\nSee [more].",
            r#"{"queries": ["a", " A ", "", 7, "b\n[c]"]}"#,
            r#"[{"query": "a"}, {"query": "b [c]"}]"#,
        ];
        for reply in replies {
            assert_eq!(super::read(reply).unwrap(), ["a", "b [c]"], "{reply}");
        }
        for reply in ["No.", "[]", "[1, 2]", r#"["cut sho"#] {
            assert_eq!(super::read(reply), None, "{reply}");
        }
    }
}
