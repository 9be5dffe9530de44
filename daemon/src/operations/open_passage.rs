//! Opening a library document at one of its passages, or adding it to a hole.

use rabbithole_library::Library;
use rabbithole_wire::{DocumentAdded, Hole, NewDocument, NewHole};
use serde_json::json;

use super::trash;
use crate::{
    cards::{find, holes},
    documents::{hit::Hit, opening::Opener, reading::Source},
    error::Result,
    store::{CardRow, Durability},
};

/// Goes to the hole that has the document, with the questions asked there before, or else makes one.
pub async fn open(opener: &Opener, library: &Library, passage_id: &str, query: &str) -> Result<Hole> {
    let hit = Hit::find(library, passage_id).await?;
    let found = hit.card(&mut opener.db.read().await?, None).await?;
    let CardRow { key, hole_id, id, .. } = match found {
        Some(card) => card,
        None => root_of_own_hole(opener, &hit).await?,
    };

    let mut write = opener.db.write(Durability::Committed).await?;
    trash::restore_with_branches(&mut write, &hole_id, []).await?;
    write.mark_in_library(key, hit.origin(), true).await?;
    let reveal = hit.place_in(&write.body(key).await?, query);
    write
        .save_view(&hole_id, &json!({ "mode": "reader", "node_id": id, "scroll": 0, "reveal": reveal }))
        .await?;
    let hole = holes::describe(&mut write, &hole_id).await?;
    write.commit().await?;
    Ok(hole)
}

/// The hole may be there already: in the trash, or from a release that did not note where it came from.
async fn root_of_own_hole(opener: &Opener, hit: &Hit) -> Result<CardRow> {
    if opener.db.read().await?.hole(&hit.hole_id).await?.is_none() {
        let document = Source::AlreadyRead(Box::new(hit.read(&opener.home).await?));
        opener
            .create(NewHole { id: Some(hit.hole_id.clone()), ..NewHole::default() }, Some(document))
            .await?;
    }
    let mut tx = opener.db.read().await?;
    let root_id = find::hole_anywhere(&mut tx, &hit.hole_id).await?.root_id;
    tx.card(&hit.hole_id, &root_id).await?.ok_or_else(|| find::no_such_card(&root_id))
}

/// A hole that has the document already gets no second one.
pub async fn add(
    opener: &Opener,
    library: &Library,
    hole_id: &str,
    passage_id: &str,
    new: NewDocument,
) -> Result<DocumentAdded> {
    find::hole(&mut opener.db.read().await?, hole_id).await?;
    let hit = Hit::find(library, passage_id).await?;
    let found = hit.card(&mut opener.db.read().await?, Some(hole_id)).await?;
    if let Some(card) = found {
        return Ok(DocumentAdded { hole_id: hole_id.into(), node_id: card.id, warnings: None });
    }
    let document = Source::AlreadyRead(Box::new(hit.read(&opener.home).await?));
    opener.add(hole_id, new, Some(document)).await
}
