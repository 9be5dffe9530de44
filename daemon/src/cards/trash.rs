//! Moving holes and cards to the trash and back. What that means for their asks is the caller's to settle.

use rabbithole_wire::{Trash, TrashedBranch};

use super::find;
use crate::{
    changes::{Database, Write},
    error::{Error, Result},
    stamps,
    store::{BranchRow, CardKey, HoleRow},
};

pub async fn branches(db: &Database) -> Result<Trash> {
    let branch = |BranchRow { hole_id, hole_title, node_id, title, cards }| TrashedBranch {
        hole_id,
        hole_title,
        node_id,
        title,
        cards: cards as usize,
    };
    Ok(Trash { branches: db.read().await?.trashed_branches().await?.into_iter().map(branch).collect() })
}

pub async fn delete_hole(write: &mut Write, hole_id: &str) -> Result<()> {
    let mut hole = find::hole_anywhere(write, hole_id).await?;
    hole.deleted_at.get_or_insert_with(stamps::now);
    write.save_hole(&hole).await
}

pub async fn restore_hole(write: &mut Write, hole_id: &str) -> Result<()> {
    let hole = find::hole_anywhere(write, hole_id).await?;
    write.save_hole(&HoleRow { deleted_at: None, ..hole }).await
}

/// False when it was in the trash already.
pub async fn delete_card(write: &mut Write, hole_id: &str, node_id: &str) -> Result<bool> {
    if find::hole(write, hole_id).await?.root_id == node_id {
        return Err(Error::invalid("The root card cannot be deleted alone. Delete the hole instead."));
    }
    let card = write.card(hole_id, node_id).await?.ok_or_else(|| find::no_such_card(node_id))?;
    if card.trashed_with.is_none() {
        write.trash_subtree(hole_id, card.key).await?;
        write.touch(hole_id);
    }
    Ok(card.trashed_with.is_none())
}

/// Brings a card back with what was deleted along with it, and any deleted cards above it.
pub async fn restore_card(write: &mut Write, hole_id: &str, key: CardKey) -> Result<()> {
    for deletion in write.lineage(key).await?.iter().filter_map(|ancestor| ancestor.trashed_with) {
        write.restore_subtree(hole_id, deletion).await?;
    }
    write.touch(hole_id);
    Ok(())
}
