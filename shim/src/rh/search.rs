//! `rh search`.

use anyhow::{Context, Result, ensure};
use rabbithole_outside::search::{Found, Hit};
use rabbithole_text::{first_chars, one_line};

use super::{
    Search,
    commands::{print, print_json},
    config::Config,
    endpoints::{self, NO_WEB_SEARCH},
    markdown::{escape, link},
    say,
};
use crate::terminal::printable;

const SNIPPET_CHARS: usize = 200;
const QUERY_CHARS: usize = 2000;

pub async fn run(config: &Config, Search { query, max, text }: Search) -> Result<()> {
    let query = checked("query", &query)?;
    let found = endpoints::web(config)?.context(NO_WEB_SEARCH)?.search(&query, max).await?;
    found.notices.iter().for_each(say);
    if text { print(&as_markdown(&found)) } else { print_json(&serde_json::to_value(found)?) }
}

/// The words of a query or a topic as one text.
pub fn checked(what: &str, words: &[String]) -> Result<String> {
    let text = words.join(" ");
    ensure!(!one_line(&text).is_empty(), "The {what} is empty. Say what to look for.");
    ensure!(text.chars().count() <= QUERY_CHARS, "The {what} is over {QUERY_CHARS} characters. Shorten it.");
    Ok(text)
}

fn as_markdown(Found { query, answer, results, provider, .. }: &Found) -> String {
    let entry = |hit: &Hit| match escape(first_chars(&hit.content, SNIPPET_CHARS)).as_str() {
        "" => format!("- {}\n", link(&hit.title, &hit.url)),
        snippet => format!("- {}\n  {snippet}…\n", link(&hit.title, &hit.url)),
    };
    let answer = answer.as_ref().map(|answer| format!("{}\n\n", printable(answer))).unwrap_or_default();
    let entries: String = results.iter().map(entry).collect();
    format!("# {}  _(via {provider})_\n\n{answer}## Sources\n\n{entries}", one_line(query))
}
