//! The tools that look things up, and never block.

use anyhow::Result;
use rabbithole_wire::{HolePage, HoleQuery, Passages, ReadQuery, SearchHit, SearchHits, SearchQuery};
use serde_json::{Value, json};

use super::{arguments::Arguments, tools::Call};
use crate::client::{Daemon, hole_route, with_query};

pub const FROM_THE_LIST: &str = "list_rabbitholes shows the ids.";
const TITLE_CHARS: usize = 200;
/// Kept for what surrounds a result's lists.
const FRAME_BYTES: usize = 600;
const DEFAULT_PASSAGES: usize = 5;

fn short(title: &str) -> &str {
    rabbithole_text::first_chars(title, TITLE_CHARS)
}

/// The entries up to the first that there is no room for.
fn fit(entries: impl IntoIterator<Item = Value>, room: &mut usize) -> Vec<Value> {
    let mut fits =
        |entry: &Value| room.checked_sub(entry.to_string().len() + 1).map(|left| *room = left).is_some();
    entries.into_iter().take_while(|entry| fits(entry)).collect()
}

pub async fn list(daemon: &Daemon, arguments: &Arguments, call: &Call) -> Result<Value> {
    let query = HoleQuery {
        query: arguments.text("query")?,
        limit: arguments.count("limit")?,
        cursor: arguments.text("cursor")?,
        ..HoleQuery::default()
    };
    let page: HolePage = daemon.get(&with_query("/holes", &query)).await?;
    let entries = page.holes.iter().map(|hole| {
        json!({
            "hole_id": hole.hole_id, "title": short(&hole.title), "updated_at": hole.updated_at,
            "node_count": hole.node_count, "saved_asks": hole.saved_asks,
        })
    });
    let holes = fit(entries, &mut (call.budget - FRAME_BYTES));
    let cut_after = page.holes[..holes.len()].last().filter(|_| holes.len() < page.holes.len());
    Ok(match cut_after.map(HolePage::cursor_after).or(page.next_cursor) {
        Some(cursor) => json!({ "holes": holes, "truncated": true, "next_cursor": cursor }),
        None => json!({ "holes": holes }),
    })
}

pub async fn read(daemon: &Daemon, arguments: &Arguments, call: &Call) -> Result<Value> {
    let route = hole_route(&arguments.required("hole_id", FROM_THE_LIST)?, "/reading");
    let query = ReadQuery {
        node_id: arguments.text("node_id")?,
        cursor: arguments.text("cursor")?,
        budget: Some(call.budget),
        page: arguments.text("page")?,
        heading: arguments.text("heading")?,
    };
    Ok(daemon.get(&with_query(&route, &query)).await?)
}

pub async fn search(daemon: &Daemon, arguments: &Arguments, call: &Call) -> Result<Value> {
    let query = SearchQuery {
        query: arguments.required("query", "Give some words to look for.")?,
        hole_id: arguments.text("hole_id")?,
        limit: Some(arguments.count("limit")?.unwrap_or(DEFAULT_PASSAGES)),
        broad: Some(true),
        titles: None,
    };
    let SearchHits { hits, passages: of_holes } = daemon.get(&with_query("/search", &query)).await?;
    let of_holes = of_holes.unwrap_or_default();
    let Passages { passages, notice } = match query.hole_id {
        Some(_) => Passages::default(),
        // A library that cannot be opened must not hide what the holes have.
        None => daemon.get(&with_query("/library/passages", &query)).await.unwrap_or_else(|error| Passages {
            notice: Some(short(&error.to_string()).into()),
            ..Passages::default()
        }),
    };
    let card = |hit: &SearchHit| {
        json!({
            "hole_id": hit.hole_id, "hole_title": short(&hit.hole_title), "node_id": hit.node_id,
            "title": short(&hit.title), "content": format!("{}{}{}", hit.before, hit.matched, hit.after),
        })
    };
    let reserved = if passages.is_empty() { 0 } else { call.budget / 3 };
    let mut room = call.budget - FRAME_BYTES - reserved;
    let for_cards = room / 4;
    room -= for_cards;
    let best = fit(of_holes.iter().map(|passage| json!(passage)), &mut room);
    room += for_cards;
    let cards = fit(hits.iter().map(card), &mut room);
    let library = fit(passages.iter().map(|passage| json!(passage)), &mut (room + reserved));

    let truncated = best.len() < of_holes.len() || cards.len() < hits.len() || library.len() < passages.len();
    let mut result = json!({ "passages": best, "cards": cards, "library": library });
    if truncated {
        result["truncated"] = true.into();
    }
    if let Some(notice) = notice {
        result["notice"] = notice.into();
    }
    Ok(result)
}
