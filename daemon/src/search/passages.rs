//! Passages of the library, for a search and for an ask.

use std::time::Duration;

use rabbithole_library::Library;
use rabbithole_wire::{
    Origin, Passage, Passages, SearchQuery,
    library::{Hit, RecallMode},
};

use super::retrieval::Query;
use crate::{error::Result, input, text};

/// An ask goes without related passages rather than wait longer for them.
const RELATED_WITHIN: Duration = Duration::from_millis(250);

/// The least score of a broad search's best hit, unless that has half of the query's words.
const FLOOR: f64 = 0.3;

fn passage(hit: Hit) -> Passage {
    let short = |text: String| text::abbreviate(&text, input::OWN_TITLE_CHARS);
    Passage {
        passage_id: format!("{}@{}", hit.document_id, hit.line.unwrap_or(1)),
        source: hit.source,
        title: hit.title.map(short),
        heading: hit.heading.map(short),
        page: hit.page,
        time: hit.time,
        content: hit.content,
    }
}

pub async fn search(library: &Library, query: SearchQuery) -> Result<Passages> {
    if query.query.trim().is_empty() {
        return Ok(Passages::default());
    }
    let mut recall = match library.recall(&query.query, query.limit, RecallMode::Hybrid).await {
        // A search of holes and the library still has the holes.
        Err(error) if error.is_outage => {
            return Ok(Passages { passages: Vec::new(), notice: Some(error.message) });
        }
        recall => recall?,
    };
    if query.broad == Some(true)
        && !recall.hits.first().is_some_and(|best| is_above_floor(best, &query.query))
    {
        recall.hits.clear();
    }
    Ok(Passages { passages: recall.hits.into_iter().map(passage).collect(), notice: recall.notice })
}

/// In a small library every word that it has is common, and so scores low.
fn is_above_floor(hit: &Hit, query: &str) -> bool {
    let (wanted, present) = (Query::terms_of(query), rabbithole_text::terms(&hit.content));
    hit.score >= FLOOR || wanted.iter().filter(|term| present.contains(term)).count() * 2 >= wanted.len()
}

pub async fn related(library: &Library, origin: &Origin) -> Vec<Passage> {
    let asked = format!("{} {}", origin.selected_text, origin.question);
    let hits = tokio::time::timeout(RELATED_WITHIN, library.related(&asked)).await.unwrap_or_default();
    hits.into_iter().map(passage).collect()
}
