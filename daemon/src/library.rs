//! Where the library meets the canvas: it borrows our document pipeline, and lends us passages.

use std::{path::Path, sync::Arc, time::Duration};

use rabbithole_extract::{
    Job, Output,
    child::{self, Pace},
};
use rabbithole_library::{Download, Pipeline, Reach, async_trait};
use rabbithole_wire::{
    Hole, NewHole, Origin, Passage, Passages, SearchQuery,
    library::{Enqueued, Forgotten, Hit, NewJob, RecallMode, Source},
};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    app::App,
    documents::{TITLE_CHARS, fetch},
    error::{Error, Result},
    holes, stamps,
    store::Durability,
    text::{self, markdown::Plain},
};

/// An ask goes without related passages rather than wait longer for them.
const RELATED_WITHIN: Duration = Duration::from_millis(250);
const REVEALED_WORDS: usize = 8;

pub struct Parsers;

#[async_trait]
impl Pipeline for Parsers {
    async fn download(&self, url: &str, to: &Path, reach: Reach) -> rabbithole_library::Result<Download> {
        Ok(fetch::download_within(url, to, reach).await?)
    }

    async fn extract(&self, job: Job) -> rabbithole_library::Result<Output> {
        Ok(child::run(job, Pace::Background).await.map_err(Error::from)?)
    }
}

pub async fn ingest(app: &App, job: NewJob) -> Result<Enqueued> {
    if let Source::Upload { .. } = job.source {
        return Err(Error::invalid("A source is a `path` or a `url`. Give one of those."));
    }
    Ok(app.library.ingest(job).await?)
}

/// Like erasing, this may use the room that is set aside for a full disk.
pub async fn forget(app: &App, what: &str) -> Result<Forgotten> {
    app.home.release_reserve(u64::MAX).ok();
    let forgotten = app.library.forget(what).await;
    app.home.refill_reserve().ok();
    Ok(forgotten?)
}

fn passage(hit: Hit) -> Passage {
    let short = |text: String| text::abbreviate(&text, TITLE_CHARS);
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

pub async fn passages(app: &App, query: SearchQuery) -> Result<Passages> {
    if query.query.trim().is_empty() {
        return Ok(Passages::default());
    }
    let recall = match app.library.recall(&query.query, query.limit, RecallMode::Hybrid).await {
        // A search of holes and the library still has the holes.
        Err(error) if error.is_outage => {
            return Ok(Passages { passages: Vec::new(), notice: Some(error.message) });
        }
        recall => recall?,
    };
    Ok(Passages { passages: recall.hits.into_iter().map(passage).collect(), notice: recall.notice })
}

/// Leaves out what the card that was asked about says itself.
pub async fn related(app: &App, origin: &Origin, parent: &str) -> Vec<Passage> {
    let asked = format!("{} {}", origin.selected_text, origin.question);
    let hits = tokio::time::timeout(RELATED_WITHIN, app.library.related(&asked)).await.unwrap_or_default();
    hits.into_iter().filter(|hit| !parent.contains(hit.content.trim())).map(passage).collect()
}

/// The same text always opens as the same hole, with the questions asked there before.
pub async fn open_passage(app: &Arc<App>, passage_id: &str) -> Result<Hole> {
    let unknown = || Error::not_found("That is not a `passage_id`. Copy one from a search.");
    let (document_id, line) = passage_id.rsplit_once('@').ok_or_else(unknown)?;
    let line = line.parse::<usize>().map_err(|_| unknown())?.saturating_sub(1);
    let document = app.library.document(document_id).await?;

    let from = text::offset_of_line(&document.markdown, line);
    let opening = Plain::of(document.markdown[from..].lines().next().unwrap_or_default()).text;
    let words = opening.split_whitespace().take(REVEALED_WORDS).collect::<Vec<_>>().join(" ");
    let digest = Sha256::new_with_prefix(&document.summary.source).chain_update(&document.markdown);
    let new = NewHole {
        id: Some(stamps::id_from(digest)),
        title: Some(text::abbreviate(
            &document.summary.title.unwrap_or(document.summary.source),
            TITLE_CHARS,
        )),
        content: Some(document.markdown),
        base_url: document.base_url,
        ..NewHole::default()
    };
    let Hole { hole_id, root_id, .. } = holes::create(app, new, None).await?.hole;

    let mut write = app.write(Durability::Committed).await?;
    holes::trash::take_out_of_trash(&mut write, &hole_id).await?;
    let view = json!({ "mode": "reader", "node_id": root_id, "scroll": 0, "reveal": { "line": line, "text": words } });
    write.save_view(&hole_id, &view).await?;
    let hole = holes::announce(&mut write, &hole_id).await?;
    write.commit().await?;
    Ok(hole)
}
