//! Finding a hole by what a person calls it, and commands about whole holes.

use anyhow::{Result, bail};
use rabbithole_text::first_chars;
use rabbithole_wire::{Hole, HolePage, HolePatch, HoleQuery};
use serde_json::json;

use super::output::{Report, table};
use crate::client::{Daemon, Method, hole_route, with_query};

pub const SHORT_ID: usize = 8;
const PAGE: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    List,
    Trash,
}

/// The one hole that an id, a title or the start of an id names, in that order.
pub async fn find_in(daemon: &Daemon, name: &str, places: &[Place]) -> Result<Hole> {
    let mut holes = Vec::new();
    for place in places {
        holes.extend(all(daemon, *place, Some(name)).await?);
    }
    let rank = |hole: &Hole| (hole.hole_id == name, hole.title == name, !hole.hole_id.starts_with(name));
    let best = holes.iter().map(rank).max();
    holes.retain(|hole| Some(rank(hole)) == best && !name.is_empty());
    let list = if places == [Place::Trash] { "rabbitholectl list --trash" } else { "rabbitholectl list" };
    match holes.len() {
        0 => bail!("No hole has the id or title {name:?}. `{list}` shows them."),
        1 => Ok(holes.remove(0)),
        many => bail!(
            "{name:?} fits {many} holes. Name one by its id:\n{}",
            listing(&holes[..many.min(10)]).trim_end()
        ),
    }
}

pub async fn find(daemon: &Daemon, name: &str) -> Result<Hole> {
    find_in(daemon, name, &[Place::List]).await
}

pub fn short_id(id: &str) -> &str {
    first_chars(id, SHORT_ID)
}

pub fn listing(holes: &[Hole]) -> String {
    let row = |hole: &Hole| {
        let updated = first_chars(&hole.updated_at, "2000-01-01T00:00".len()).replace('T', " ");
        [
            short_id(&hole.hole_id).into(),
            updated,
            hole.node_count.to_string(),
            hole.saved_asks.to_string(),
            hole.title.clone(),
        ]
    };
    table(
        [["ID", "UPDATED (UTC)", "CARDS", "WAITING", "TITLE"].map(String::from)]
            .into_iter()
            .chain(holes.iter().map(row)),
    )
}

pub async fn all(daemon: &Daemon, place: Place, name: Option<&str>) -> Result<Vec<Hole>> {
    let (name, trash) = (name.map(String::from), Some(place == Place::Trash));
    let mut query = HoleQuery { name, trash, limit: Some(PAGE), ..HoleQuery::default() };
    let mut holes = Vec::new();
    loop {
        let page: HolePage = daemon.get(&with_query("/holes", &query)).await?;
        holes.extend(page.holes);
        query.cursor = page.next_cursor;
        if query.cursor.is_none() {
            return Ok(holes);
        }
    }
}

pub async fn list(daemon: &Daemon) -> Result<Report> {
    let holes = all(daemon, Place::List, None).await?;
    let text = match holes.as_slice() {
        [] => "There are no holes yet. `rabbitholectl open FILE` makes one.".into(),
        holes => listing(holes),
    };
    Ok(Report { json: json!({ "holes": holes }), text })
}

pub async fn done(daemon: &Daemon, name: &str) -> Result<Report> {
    let hole = find(daemon, name).await?;
    daemon.post::<()>(&hole_route(&hole.hole_id, "/done"), &()).await?;
    Ok(Report { text: format!("Done with {}.", hole.title), json: json!({ "hole_id": hole.hole_id }) })
}

pub async fn rename(daemon: &Daemon, name: &str, title: String) -> Result<Report> {
    let route = hole_route(&find(daemon, name).await?.hole_id, "");
    let hole: Hole =
        daemon.send(Method::PATCH, &route, &HolePatch { title: Some(title), following: None }).await?;
    Ok(Report { text: format!("Renamed to {}.", hole.title), json: json!(hole) })
}
