//! Which of a hole's documents an ask is put to.

use std::collections::HashSet;

use rabbithole_wire::Origin;

use crate::{
    error::{Error, Result},
    input,
    store::{CardKey, CardRow, Tx},
    text,
};

/// `parent` is the card that the ask is made on, if any.
pub async fn check(tx: &mut Tx, hole_id: &str, parent: Option<CardKey>, left_out: &[String]) -> Result<()> {
    if left_out.is_empty() {
        return Ok(());
    }
    for id in left_out {
        // One in the trash counts, as it may have been deleted while the ask was on its way.
        if tx.card(hole_id, id).await?.is_none_or(|card| card.document.is_none()) {
            return Err(Error::invalid(format!(
                "{:?} cannot be left out, as it is not one of this hole's documents. \
                 `rabbitholectl show` lists their ids.",
                text::abbreviate(id, 80)
            )));
        }
    }
    if thread(tx, parent).await?.first().is_some_and(|top| left_out.contains(&top.id)) {
        return Err(Error::invalid(
            "An ask cannot leave out the document that it is made on. Put it to the whole hole instead.",
        ));
    }
    if tx.documents(hole_id).await?.iter().all(|card| left_out.contains(&card.id)) {
        return Err(Error::invalid("That leaves out every document of the hole. Keep at least one."));
    }
    Ok(())
}

/// Leaves out, besides, what the thread down to `last` does.
pub async fn inherit(tx: &mut Tx, last: Option<CardKey>, origin: &mut Origin) -> Result<()> {
    let inherited = thread(tx, last).await?.into_iter().rev().find_map(|card| card.origin?.left_out);
    let mut seen = HashSet::new();
    let left_out = inherited.into_iter().chain(origin.left_out.take()).flatten();
    origin.left_out = input::non_empty(left_out.filter(|id| seen.insert(id.clone())).collect());
    input::origin(origin)
}

async fn thread(tx: &mut Tx, last: Option<CardKey>) -> Result<Vec<CardRow>> {
    match last {
        Some(key) => tx.lineage(key).await,
        None => Ok(Vec::new()),
    }
}
