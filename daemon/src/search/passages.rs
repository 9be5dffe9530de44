//! Passages of the library, for a search and for an ask.

use std::time::Duration;

use rabbithole_library::Library;
use rabbithole_wire::{
    Origin, Passage, Passages, SearchQuery,
    library::{Hit, RecallMode},
};

use crate::{error::Result, input, text};

/// An ask goes without related passages rather than wait longer for them.
const RELATED_WITHIN: Duration = Duration::from_millis(250);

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
    let recall = match library.recall(&query.query, query.limit, RecallMode::Hybrid).await {
        // A search of holes and the library still has the holes.
        Err(error) if error.is_outage => {
            return Ok(Passages { passages: Vec::new(), notice: Some(error.message) });
        }
        recall => recall?,
    };
    Ok(Passages { passages: recall.hits.into_iter().map(passage).collect(), notice: recall.notice })
}

/// Leaves out what the card that was asked about says itself.
pub async fn related(library: &Library, origin: &Origin, parent: &str) -> Vec<Passage> {
    let asked = format!("{} {}", origin.selected_text, origin.question);
    let hits = tokio::time::timeout(RELATED_WITHIN, library.related(&asked)).await.unwrap_or_default();
    hits.into_iter().filter(|hit| !parent.contains(hit.content.trim())).map(passage).collect()
}
