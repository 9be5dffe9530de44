//! One more document for a hole.

use rabbithole_text::markdown::body_start;
use rabbithole_wire::{DocumentAdded, NewDocument, NodeKind};

use super::{
    opening::{Opener, warnings_about},
    reading::Source,
};
use crate::{
    cards::{asset_names, assets, authors, find},
    error::{Error, Result},
    input,
    store::{CardRow, Durability, Tx},
    text::{self, markdown},
};

const FIRST_WORDS_CHARS: usize = 80;
/// A title is looked for no further into a text.
const OPENING_BYTES: usize = 4096;

impl Opener {
    /// The document is `given` if there is one, else what `new` names.
    pub async fn add(&self, hole_id: &str, new: NewDocument, given: Option<Source>) -> Result<DocumentAdded> {
        let node_id = input::id_or_new(new.id)?;
        let title = input::title(new.title)?;
        let base_url = input::base_url(new.base_url)?;
        let rect = new.rect.map(input::rect).transpose()?;
        if was_added(&mut self.db.read().await?, hole_id, &node_id).await? {
            return self.added(hole_id, node_id, new.agent.is_some(), Vec::new()).await;
        }
        let source = given.or(Source::first_of(new.content, new.file_path, new.url)).ok_or_else(|| {
            Error::invalid("There is no document to add. Give `content`, `file_path`, `url` or `passage_id`.")
        })?;
        let mut document = self.read(source).await?;
        let title = title.or(document.title.take()).unwrap_or_else(|| first_words(&document.markdown));
        let named_by_sender = assets::store_files(&self.home, new.assets).await?;

        let mut write = self.db.write(Durability::Synced).await?;
        if was_added(&mut write, hole_id, &node_id).await? {
            drop(write);
            return self.added(hole_id, node_id, new.agent.is_some(), Vec::new()).await;
        }
        let mut card = CardRow::new(hole_id, node_id.clone(), None, NodeKind::Document, title);
        (card.base_url, card.rect) = (base_url, rect);
        if let Some(agent) = &new.agent {
            card.author = Some(authors::name_agent(&mut write, agent).await?);
            card.unread = true;
        }
        // The document's own images and its PDF are named after their content, so only these can collide.
        let sender = card.author.as_ref().map_or(&card.id, |author| &author.id);
        let renamed =
            asset_names::attach_as_agent(&mut write, &self.home, hole_id, sender, named_by_sender).await?;
        document.markdown = renamed.apply(document.markdown);
        write.touch(hole_id);
        let warnings = self.commit_document(write, card, document).await?;
        self.added(hole_id, node_id, new.agent.is_some(), warnings).await
    }

    async fn added(
        &self,
        hole_id: &str,
        node_id: String,
        by_agent: bool,
        mut warnings: Vec<String>,
    ) -> Result<DocumentAdded> {
        let mut tx = self.db.read().await?;
        let card = tx.card(hole_id, &node_id).await?.ok_or_else(|| find::no_such_card(&node_id))?;
        warnings.extend(warnings_about(&mut tx, card, by_agent).await?);
        Ok(DocumentAdded { hole_id: hole_id.into(), node_id, warnings: input::non_empty(warnings) })
    }
}

async fn was_added(tx: &mut Tx, hole_id: &str, node_id: &str) -> Result<bool> {
    find::hole(tx, hole_id).await?;
    match tx.card(hole_id, node_id).await? {
        Some(card) if card.document.is_none() => {
            Err(Error::conflict("That `id` belongs to a card that is not a document. Use a new one."))
        }
        card => Ok(card.is_some()),
    }
}

/// A title for pasted text.
fn first_words(text: &str) -> String {
    let opening = rabbithole_text::first_bytes(&text[body_start(text)..], OPENING_BYTES);
    let first_line =
        opening.lines().map(|line| markdown::Plain::of(line).text).find(|line| !line.trim().is_empty());
    let title = markdown::front_matter_value(text, "title").filter(|title| !title.trim().is_empty());
    text::abbreviate(title.or(first_line.as_deref()).unwrap_or("Untitled"), FIRST_WORDS_CHARS)
}
