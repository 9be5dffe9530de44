//! Listing, reading and editing whole holes.

use rabbithole_wire::{Hole, HolePage, HolePatch, HoleQuery, Node, Outline};
use serde_json::Value;

use super::{editing, find};
use crate::{
    changes::Database,
    error::{Error, Result},
    input,
    store::{Durability, HoleFilter, Tx},
    text,
};

const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;
pub const VIEW_BYTES: usize = 64 << 10;

pub async fn list(db: &Database, query: HoleQuery) -> Result<HolePage> {
    let limit = query.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_PAGE).min(LARGEST_PAGE);
    let words = text::fold(query.query.as_deref().unwrap_or_default());
    let cursor = input::given(query.cursor);
    let filter = HoleFilter {
        trash: query.trash.unwrap_or(false),
        words: words.split_whitespace().collect(),
        name: query.name.as_deref(),
        after: cursor
            .as_deref()
            .map(|cursor| cursor.split_once('~').ok_or_else(find::bad_cursor))
            .transpose()?,
        limit: limit + 1,
    };
    let mut holes: Vec<_> =
        db.read().await?.counted_holes(&filter).await?.into_iter().map(Hole::from).collect();
    let next_cursor = (holes.len() > limit).then(|| HolePage::cursor_after(&holes[limit - 1]));
    holes.truncate(limit);
    Ok(HolePage { holes, next_cursor })
}

/// A hole that is known to be there, as it now stands.
pub async fn describe(tx: &mut Tx, hole_id: &str) -> Result<Hole> {
    Ok(tx.counted_hole(hole_id).await?.into())
}

pub async fn outline(db: &Database, hole_id: &str) -> Result<Outline> {
    let mut tx = db.read().await?;
    let seq = find::hole(&mut tx, hole_id).await?.seq;
    let hole = describe(&mut tx, hole_id).await?;
    let cards = tx.cards(hole_id).await?;
    // A change that no watch reported, as on a network drive, is caught here.
    if cards.iter().flat_map(|card| &card.document).any(|document| document.file.is_some()) {
        db.feed.files_changed.notify_one();
    }
    Ok(Outline {
        resume_prompt: hole.resume_prompt(),
        hole,
        seq,
        nodes: cards.into_iter().map(Node::from).collect(),
        assets: db.signer.asset_urls(hole_id, tx.assets(hole_id).await?),
        view: tx.view(hole_id).await?,
    })
}

/// The number of the hole's latest change, or 0 for a hole that is not there.
pub async fn seq(db: &Database, hole_id: &str) -> Result<i64> {
    Ok(db.read().await?.hole(hole_id).await?.map_or(0, |hole| hole.seq))
}

pub async fn edit(db: &Database, hole_id: &str, patch: HolePatch) -> Result<Hole> {
    let mut write = db.write(Durability::Synced).await?;
    let mut hole = find::hole(&mut write, hole_id).await?;
    if let Some(title) = input::new_title(patch.title)? {
        // The root card goes along, unless it has a name of its own.
        let mut root = find::card(&mut write, hole_id, &hole.root_id).await?;
        if root.title == hole.title {
            root.title.clone_from(&title);
            root.renamed = true;
            write.save_card(&root).await?;
        }
        hole.title = title;
    }
    if let Some(following) = patch.following {
        let root = find::card(&mut write, hole_id, &hole.root_id).await?;
        editing::set_following(&mut write, &root, following).await?;
    }
    write.save_hole(&hole).await?;
    let hole = describe(&mut write, hole_id).await?;
    write.commit().await?;
    Ok(hole)
}

pub async fn save_view(db: &Database, hole_id: &str, view: Value) -> Result<()> {
    if view.to_string().len() > VIEW_BYTES {
        return Err(Error::too_large(format!("A view holds at most {VIEW_BYTES} bytes. Store less in it.")));
    }
    let mut write = db.write(Durability::Committed).await?;
    find::hole(&mut write, hole_id).await?;
    write.save_view(hole_id, &view).await?;
    write.commit().await
}
