//! Finding what a caller named, or saying why it is not there.

use crate::{
    error::{Error, Result},
    store::{CardRow, HoleRow, Tx},
    text,
};

/// A hole that may be in the trash.
pub async fn hole_anywhere(tx: &mut Tx, hole_id: &str) -> Result<HoleRow> {
    tx.hole(hole_id).await?.ok_or_else(|| {
        let id = text::abbreviate(hole_id, 80);
        Error::not_found(format!(
            "There is no hole with the id {id:?}. `list_rabbitholes` and `rabbitholectl list` show the ids."
        ))
    })
}

pub async fn hole(tx: &mut Tx, hole_id: &str) -> Result<HoleRow> {
    let hole = hole_anywhere(tx, hole_id).await?;
    if hole.deleted_at.is_some() {
        let message = format!("That hole is in the trash. `rabbitholectl restore {hole_id}` brings it back.");
        return Err(Error::not_found(message));
    }
    Ok(hole)
}

pub async fn card(tx: &mut Tx, hole_id: &str, node_id: &str) -> Result<CardRow> {
    hole(tx, hole_id).await?;
    let card = tx.card(hole_id, node_id).await?.filter(|card| card.trashed_with.is_none());
    card.ok_or_else(|| no_such_card(node_id))
}

pub fn no_such_card(node_id: &str) -> Error {
    Error::not_found(format!(
        "This hole has no card with the id {:?}; it may have been deleted. \
         `read_rabbithole` and `rabbitholectl show` list its cards.",
        text::abbreviate(node_id, 80)
    ))
}

pub fn bad_cursor() -> Error {
    Error::invalid("That `cursor` is not from this list. Leave it out to start again.")
}
