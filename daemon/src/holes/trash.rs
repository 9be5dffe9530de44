//! Deleting, which never destroys anything, and restoring.

use std::sync::Arc;

use rabbithole_wire::{Change, CloseReason, Hole, Trash, TrashedBranch};

use super::{announce, find, find_anywhere, no_such_node};
use crate::{
    app::{App, Write},
    asks::queue,
    error::{Error, Result},
    sessions, stamps,
    store::{BranchRow, Durability, HoleRow, NodeKey},
};

pub async fn branches(app: &App) -> Result<Trash> {
    let branch = |BranchRow { hole_id, hole_title, node_id, title, cards }| TrashedBranch {
        hole_id,
        hole_title,
        node_id,
        title,
        cards: cards as usize,
    };
    Ok(Trash { branches: app.read().await?.trashed_branches().await?.into_iter().map(branch).collect() })
}

pub async fn delete_hole(app: &Arc<App>, hole_id: &str) -> Result<Hole> {
    let mut write = app.write(Durability::Synced).await?;
    let mut hole = find_anywhere(&mut write, hole_id).await?;
    hole.deleted_at.get_or_insert_with(stamps::now);
    write.save_hole(&hole).await?;
    queue::release_trashed(&mut write).await?;
    queue::leave_as_backlog(&mut write, Some(hole_id)).await?;
    sessions::close_hole(&mut write, hole_id, CloseReason::Deleted).await?;
    let hole = announce(&mut write, hole_id).await?;
    write.commit().await?;
    Ok(hole)
}

pub async fn restore_hole(app: &Arc<App>, hole_id: &str) -> Result<Hole> {
    let mut write = app.write(Durability::Synced).await?;
    take_out_of_trash(&mut write, hole_id).await?;
    let hole = announce(&mut write, hole_id).await?;
    write.commit().await?;
    app.files_changed.notify_one();
    Ok(hole)
}

pub async fn take_out_of_trash(write: &mut Write, hole_id: &str) -> Result<()> {
    let hole = find_anywhere(write, hole_id).await?;
    write.save_hole(&HoleRow { deleted_at: None, ..hole }).await?;
    queue::offer_all(write, hole_id).await
}

pub async fn delete_node(app: &Arc<App>, hole_id: &str, node_id: &str) -> Result<()> {
    let mut write = app.write(Durability::Synced).await?;
    if find(&mut write, hole_id).await?.root_id == node_id {
        return Err(Error::invalid("The root card cannot be deleted alone. Delete the hole instead."));
    }
    let node = write.node(hole_id, node_id).await?.ok_or_else(|| no_such_node(node_id))?;
    if node.trashed_with.is_none() {
        let node_ids = write.trash_subtree(node.key).await?;
        write.announce(hole_id, Change::Removed { node_ids });
        write.touch(hole_id);
        queue::release_trashed(&mut write).await?;
    }
    write.commit().await
}

/// Brings a card back with what was deleted along with it, and any deleted cards above it.
pub async fn restore_node(app: &Arc<App>, hole_id: &str, node_id: &str) -> Result<()> {
    let mut write = app.write(Durability::Synced).await?;
    find(&mut write, hole_id).await?;
    let node = write.node(hole_id, node_id).await?.ok_or_else(|| no_such_node(node_id))?;
    bring_back(&mut write, hole_id, node.key).await?;
    write.commit().await
}

pub async fn bring_back(write: &mut Write, hole_id: &str, key: NodeKey) -> Result<()> {
    for deletion in write.lineage(key).await?.iter().filter_map(|ancestor| ancestor.trashed_with) {
        for key in write.restore_subtree(hole_id, deletion).await? {
            write.announce_node(key).await?;
        }
    }
    write.touch(hole_id);
    queue::offer_all(write, hole_id).await
}
