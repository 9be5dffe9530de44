//! Deleting, which never destroys anything, and restoring. Cards, asks and sessions change in one write.

use rabbithole_wire::{CloseReason, Hole};

use crate::{
    answering::{queue, roster::Roster, sessions},
    cards::{find, holes, trash},
    changes::{Database, Write},
    error::Result,
    store::{CardKey, Durability},
};

pub async fn delete_hole(db: &Database, roster: &Roster, hole_id: &str) -> Result<Hole> {
    let mut write = db.write(Durability::Synced).await?;
    trash::delete_hole(&mut write, hole_id).await?;
    queue::release_trashed(&mut write, roster).await?;
    queue::leave_as_backlog(&mut write, Some(hole_id)).await?;
    sessions::close_hole(&mut write, hole_id, CloseReason::Deleted).await?;
    let hole = holes::describe(&mut write, hole_id).await?;
    write.commit().await?;
    Ok(hole)
}

pub async fn restore_hole(db: &Database, hole_id: &str) -> Result<Hole> {
    let mut write = db.write(Durability::Synced).await?;
    restore_with_branches(&mut write, hole_id, []).await?;
    let hole = holes::describe(&mut write, hole_id).await?;
    write.commit().await?;
    Ok(hole)
}

/// Takes a hole out of the trash, and with it the deleted branches that hold those cards.
pub(super) async fn restore_with_branches(
    write: &mut Write,
    hole_id: &str,
    cards: impl IntoIterator<Item = CardKey>,
) -> Result<()> {
    trash::restore_hole(write, hole_id).await?;
    for key in cards {
        trash::restore_card(write, hole_id, key).await?;
    }
    queue::offer_all(write, hole_id).await
}

pub async fn delete_card(db: &Database, roster: &Roster, hole_id: &str, node_id: &str) -> Result<()> {
    let mut write = db.write(Durability::Synced).await?;
    if trash::delete_card(&mut write, hole_id, node_id).await? {
        queue::release_trashed(&mut write, roster).await?;
    }
    write.commit().await
}

pub async fn restore_card(db: &Database, hole_id: &str, node_id: &str) -> Result<()> {
    let mut write = db.write(Durability::Synced).await?;
    find::hole(&mut write, hole_id).await?;
    let card = write.card(hole_id, node_id).await?.ok_or_else(|| find::no_such_card(node_id))?;
    trash::restore_card(&mut write, hole_id, card.key).await?;
    queue::offer_all(&mut write, hole_id).await?;
    write.commit().await
}
