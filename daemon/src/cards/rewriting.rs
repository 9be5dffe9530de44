//! A card's text corrected by the person or revised by an agent. What it said before stays as a version.

use rabbithole_home::Home;
use rabbithole_wire::{AgentRef, NodeKind, NodeStatus, PdfText, Rewrite, Rewritten};

use super::{asset_names, assets, authors, find, versions, warnings};
use crate::{
    changes::{Database, Write},
    error::{Error, Result},
    input,
    store::{AskRow, CardRow, Durability, FileRow},
};

pub fn person() -> AgentRef {
    AgentRef { id: "person".into(), name: "You".into() }
}

pub async fn rewrite(
    db: &Database,
    home: &Home,
    hole_id: &str,
    node_id: &str,
    new: Rewrite,
) -> Result<Rewritten> {
    let write_id = input::id_or_new(new.id)?;
    let title = input::title(new.title)?;
    input::content_size(new.content.len())?;
    if new.content.trim().is_empty() {
        return Err(Error::invalid("The new text is empty. Give the card's whole text, or delete the card."));
    }
    let stored = assets::store_files(home, new.assets).await?;

    let mut write = db.write(Durability::Synced).await?;
    let mut card = find::card(&mut write, hole_id, node_id).await?;
    if let Some(version) = write.version_made_by(card.key, &write_id).await? {
        return Ok(Rewritten { node_id: card.id, version, warnings: None });
    }
    allow(&card, new.agent.is_some())?;
    let author = match &new.agent {
        Some(agent) => authors::name_agent(&mut write, agent).await?,
        None => person(),
    };
    let renamed = asset_names::attach_as_agent(&mut write, home, hole_id, &author.id, stored).await?;
    let text = renamed.apply(new.content);
    // As with an answer, an agent does not replace a title that the person chose.
    let title = title.filter(|title| *title != card.title && !(card.renamed && new.agent.is_some()));
    if title.is_some() || text != write.body(card.key).await? {
        card.unread |= new.agent.is_some();
        if let Some(title) = title {
            (card.title, card.renamed) = (title, new.agent.is_none());
        }
        save(&mut write, &mut card, author, &text).await?;
        write.touch(hole_id);
    }
    write.record_rewrite(card.key, &write_id, card.version).await?;
    let warnings = warnings::about(&mut write, hole_id, &text).await?;
    write.commit().await?;
    Ok(Rewritten { node_id: card.id, version: card.version, warnings: input::non_empty(warnings) })
}

fn allow(card: &CardRow, by_agent: bool) -> Result<()> {
    if card.status() == NodeStatus::Pending {
        return Err(versions::still_pending());
    }
    if card.kind == NodeKind::Note && by_agent {
        return Err(Error::invalid("A note is the person's own words. Add a card under it instead."));
    }
    let file = card.document.as_ref().and_then(|document| document.file.as_ref());
    if let Some(FileRow { path, following: true, .. }) = file {
        return Err(Error::conflict(format!(
            "This card follows {path}. Edit that file, or stop following it on the canvas."
        )));
    }
    Ok(())
}

async fn save(write: &mut Write, card: &mut CardRow, author: AgentRef, text: &str) -> Result<()> {
    // A note has one text and no author.
    if card.kind != NodeKind::Note {
        versions::begin(write, card).await?;
        card.author = Some(author);
    }
    if let Some(pdf) = card.pdf.as_mut().filter(|pdf| pdf.text != PdfText::Extracted) {
        pdf.text = PdfText::Transcribed;
    }
    write.settle(card, text, false).await?;
    // A stopped answer that has been finished by hand is an answer.
    if let Some(ask) = write.ask(card.key).await? {
        versions::rest(write, card, AskRow { problem: None, ..ask }).await?;
    }
    Ok(())
}
