//! Holes and the cards in them.

pub mod asset_names;
pub mod assets;
pub mod cards;
mod create;
pub mod index;
pub mod search;
pub mod trash;
pub mod warnings;

use std::sync::Arc;

use rabbithole_wire::{Change, Hole, HolePage, HolePatch, HoleQuery, Node, Outline};
use serde_json::Value;

pub use self::create::create;
use crate::{
    app::{App, Write},
    documents::following,
    error::{Error, Result},
    input,
    store::{Durability, HoleFilter, HoleRow, NodeRow, Tx},
    text,
};

const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;
pub const VIEW_BYTES: usize = 64 << 10;

/// A hole that may be in the trash.
pub async fn find_anywhere(tx: &mut Tx, hole_id: &str) -> Result<HoleRow> {
    tx.hole(hole_id).await?.ok_or_else(|| {
        let id = text::abbreviate(hole_id, 80);
        Error::not_found(format!(
            "There is no hole with the id {id:?}. `list_rabbitholes` and `rabbitholectl list` show the ids."
        ))
    })
}

pub async fn find(tx: &mut Tx, hole_id: &str) -> Result<HoleRow> {
    let hole = find_anywhere(tx, hole_id).await?;
    if hole.deleted_at.is_some() {
        let message = format!("That hole is in the trash. `rabbitholectl restore {hole_id}` brings it back.");
        return Err(Error::not_found(message));
    }
    Ok(hole)
}

pub async fn find_node(tx: &mut Tx, hole_id: &str, node_id: &str) -> Result<NodeRow> {
    find(tx, hole_id).await?;
    let node = tx.node(hole_id, node_id).await?.filter(|node| node.trashed_with.is_none());
    node.ok_or_else(|| no_such_node(node_id))
}

fn no_such_node(node_id: &str) -> Error {
    Error::not_found(format!(
        "This hole has no card with the id {:?}; it may have been deleted. \
         `read_rabbithole` and `rabbitholectl show` list its cards.",
        text::abbreviate(node_id, 80)
    ))
}

fn bad_cursor() -> Error {
    Error::invalid("That `cursor` is not from this list. Leave it out to start again.")
}

pub async fn list(app: &App, query: HoleQuery) -> Result<HolePage> {
    let limit = query.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_PAGE).min(LARGEST_PAGE);
    let words = text::fold(query.query.as_deref().unwrap_or_default());
    let cursor = input::given(query.cursor);
    let filter = HoleFilter {
        trash: query.trash.unwrap_or(false),
        words: words.split_whitespace().collect(),
        name: query.name.as_deref(),
        after: cursor.as_deref().map(|cursor| cursor.split_once('~').ok_or_else(bad_cursor)).transpose()?,
        limit: limit + 1,
    };
    let mut holes = app.read().await?.counted_holes(&filter).await?;
    let next_cursor = (holes.len() > limit).then(|| HolePage::cursor_after(&holes[limit - 1]));
    holes.truncate(limit);
    Ok(HolePage { holes, next_cursor })
}

pub async fn outline(app: &App, hole_id: &str) -> Result<Outline> {
    let mut tx = app.read().await?;
    let seq = find(&mut tx, hole_id).await?.seq;
    let hole = tx.counted_hole(hole_id).await?;
    // A change that no watch reported, as on a network drive, is caught here.
    if hole.file.is_some() {
        app.files_changed.notify_one();
    }
    Ok(Outline {
        resume_prompt: hole.resume_prompt(),
        hole,
        seq,
        nodes: tx.nodes(hole_id).await?.into_iter().map(Node::from).collect(),
        assets: assets::urls(app, hole_id, tx.assets(hole_id).await?),
        view: tx.view(hole_id).await?,
    })
}

/// The number of the hole's latest change, or 0 for a hole that is not there.
pub async fn seq(app: &App, hole_id: &str) -> Result<i64> {
    Ok(app.read().await?.hole(hole_id).await?.map_or(0, |hole| hole.seq))
}

pub async fn edit(app: &Arc<App>, hole_id: &str, patch: HolePatch) -> Result<Hole> {
    let mut write = app.write(Durability::Synced).await?;
    let mut hole = find(&mut write, hole_id).await?;
    if let Some(title) = input::new_title(patch.title)? {
        // The root card goes along, unless it has a name of its own.
        let mut root = find_node(&mut write, hole_id, &hole.root_id).await?;
        if root.title == hole.title {
            root.title.clone_from(&title);
            root.renamed = true;
            write.save_node(&root).await?;
            write.announce_node(root.key).await?;
        }
        hole.title = title;
    }
    if let Some(following) = patch.following {
        following::set(&mut write, hole_id, following).await?;
    }
    write.save_hole(&hole).await?;
    let hole = announce(&mut write, hole_id).await?;
    write.commit().await?;
    app.files_changed.notify_one();
    Ok(hole)
}

/// Announces a hole as it now stands.
pub async fn announce(write: &mut Write, hole_id: &str) -> Result<Hole> {
    let hole = write.counted_hole(hole_id).await?;
    write.announce(&hole.hole_id, Change::Hole { hole: hole.clone() });
    Ok(hole)
}

pub async fn save_view(app: &Arc<App>, hole_id: &str, view: Value) -> Result<()> {
    if view.to_string().len() > VIEW_BYTES {
        return Err(Error::too_large(format!("A view holds at most {VIEW_BYTES} bytes. Store less in it.")));
    }
    let mut write = app.write(Durability::Committed).await?;
    find(&mut write, hole_id).await?;
    write.save_view(hole_id, &view).await?;
    write.commit().await
}
