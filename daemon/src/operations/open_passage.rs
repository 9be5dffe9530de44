//! Opening a library document as a hole, at one of its passages.

use rabbithole_library::Library;
use rabbithole_wire::{Hole, NewHole};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::trash;
use crate::{
    cards::holes,
    documents::opening::Opener,
    error::{Error, Result},
    input, stamps,
    store::Durability,
    text::{self, markdown::Plain},
};

const REVEALED_WORDS: usize = 8;

/// The same text always opens as the same hole, with the questions asked there before.
pub async fn open(opener: &Opener, library: &Library, passage_id: &str) -> Result<Hole> {
    let unknown = || Error::not_found("That is not a `passage_id`. Copy one from a search.");
    let (document_id, line) = passage_id.rsplit_once('@').ok_or_else(unknown)?;
    let line = line.parse::<usize>().map_err(|_| unknown())?.saturating_sub(1);
    let document = library.document(document_id).await?;

    let from = text::offset_of_line(&document.markdown, line);
    let opening = Plain::of(document.markdown[from..].lines().next().unwrap_or_default()).text;
    let words = opening.split_whitespace().take(REVEALED_WORDS).collect::<Vec<_>>().join(" ");
    let digest = Sha256::new_with_prefix(&document.summary.source).chain_update(&document.markdown);
    let new = NewHole {
        id: Some(stamps::id_from(digest)),
        title: Some(text::abbreviate(
            &document.summary.title.unwrap_or(document.summary.source),
            input::OWN_TITLE_CHARS,
        )),
        content: Some(document.markdown),
        base_url: document.base_url,
        ..NewHole::default()
    };
    let Hole { hole_id, root_id, .. } = opener.create(new, None).await?.hole;

    let mut write = opener.db.write(Durability::Committed).await?;
    trash::restore_with_branches(&mut write, &hole_id, []).await?;
    let view = json!({ "mode": "reader", "node_id": root_id, "scroll": 0, "reveal": { "line": line, "text": words } });
    write.save_view(&hole_id, &view).await?;
    let hole = holes::describe(&mut write, &hole_id).await?;
    write.commit().await?;
    Ok(hole)
}
