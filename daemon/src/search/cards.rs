//! Finding cards by their words.

use std::collections::HashSet;

use rabbithole_library::Library;
use rabbithole_wire::{CardPassage, SearchHit, SearchHits, SearchQuery};

use super::{
    index::{catch_up, heading},
    retrieval::{self, Indexer, Query, Scope},
};
use crate::{
    cards::find,
    changes::Database,
    error::Result,
    input,
    store::CardRow,
    text::{self, markdown::Plain},
};

const DEFAULT_HITS: usize = 30;
const MOST_HITS: usize = 200;
const QUERY_CHARS: usize = 1000;
const SNIPPET_SIDE_BYTES: usize = 90;
const PASSAGE_SIDE_BYTES: usize = 350;

pub async fn search(
    db: &Database,
    library: &Library,
    indexer: &Indexer,
    query: SearchQuery,
) -> Result<SearchHits> {
    input::within("query", &query.query, QUERY_CHARS)?;
    let phrases = query.query.split_whitespace().map(text::search_terms);
    let phrases: Vec<String> = phrases.filter(|terms| !terms.trim().is_empty()).collect();
    if phrases.is_empty() {
        return Ok(SearchHits::default());
    }
    // A full disk must not stop a search of what is indexed already.
    if let Err(error) = catch_up(db).await {
        tracing::warn!("searching an index that is behind: {error}");
    }
    let limit = query.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_HITS).min(MOST_HITS);
    let (hole_id, is_broad) = (input::given(query.hole_id), query.broad == Some(true));
    let hole_id = hole_id.as_deref();
    if let Some(hole_id) = hole_id {
        find::hole(&mut db.read().await?, hole_id).await?;
    }
    if is_broad {
        indexer.catch_up(hole_id).await;
    }
    let mut tx = db.read().await?;
    let (mut matches, mut passages) =
        (tx.search(&phrases, hole_id, query.titles == Some(true), limit).await?, None);
    if is_broad {
        let scope = Scope { hole_id, may_wait: true, ..Scope::default() };
        let found = retrieval::find(&mut tx, library, &Query::of(&query.query), scope).await?;
        let found: Vec<_> =
            found.into_iter().filter(|found| found.is_convincing).map(|found| found.passage).collect();
        // A question has words that no card has.
        if matches.is_empty() {
            let mut seen = HashSet::new();
            for passage in found.iter().filter(|passage| seen.insert(passage.card_key)).take(limit) {
                matches.push((passage.card_key, find::hole(&mut tx, &passage.hole_id).await?.title));
            }
        }
        let with_hole = found.iter().take(limit).map(|passage| CardPassage {
            hole_id: Some(passage.hole_id.clone()),
            ..retrieval::for_wire(passage)
        });
        passages = Some(with_hole.collect());
    }
    let side = if is_broad { PASSAGE_SIDE_BYTES } else { SNIPPET_SIDE_BYTES };
    let mut found = Vec::new();
    for (key, hole_title) in matches {
        found.push((tx.card_by_key(key).await?, tx.whole_text(key).await?, hole_title));
    }
    drop(tx);
    let describe = move |(card, body, hole_title): (CardRow, String, String)| {
        hit(card, &body, hole_title, &query.query, side)
    };
    let hits = tokio::task::spawn_blocking(|| found.into_iter().map(describe).collect()).await?;
    Ok(SearchHits { hits, passages })
}

fn hit(card: CardRow, body: &str, hole_title: String, query: &str, side: usize) -> SearchHit {
    let (plain, heading) = (Plain::of(body), heading(&card));
    let locate = |text: &str| {
        let words = query.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let mut words: Vec<&str> = words.collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        [query.trim()].into_iter().chain(words).find_map(|needle| text::find_folded(text, needle))
    };
    let (source, range, line) = match locate(&plain.text) {
        Some(range) => {
            (&plain.text, range.clone(), Some(text::line_at(body, plain.source_offset(range.start))))
        }
        None => (&heading, locate(&heading).unwrap_or_default(), None),
    };
    let from = source.ceil_char_boundary(range.start.saturating_sub(side));
    let to = source.floor_char_boundary(range.end + side);
    let (mut before, mut after) = (source[from..range.start].to_owned(), source[range.end..to].to_owned());
    if from > 0 {
        before =
            format!("…{}", before.split_once(' ').map_or(before.as_str(), |(_, whole_words)| whole_words));
    }
    if to < source.len() {
        after = format!("{}…", after.rsplit_once(' ').map_or(after.as_str(), |(whole_words, _)| whole_words));
    }
    let flatten = |text: &str| text.replace(char::is_control, " ");
    SearchHit {
        hole_id: card.hole_id,
        hole_title,
        node_id: card.id,
        title: card.title,
        before: flatten(&before),
        matched: flatten(&source[range]),
        after: flatten(after.trim_end()),
        line,
    }
}
