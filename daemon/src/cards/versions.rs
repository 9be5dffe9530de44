//! Which of its texts a card shows.
//!
//! A version begins only with its first text, and one that is cut short gives way to a whole one. So a
//! card that once said something is never empty.

use rabbithole_wire::{AgentRef, AskState};

use crate::{
    changes::Write,
    error::{Error, Result},
    store::{AskRow, CardRow},
};

/// Puts a settled version on show. The caller saves the node.
pub async fn show(write: &mut Write, card: &mut CardRow, number: u32) -> Result<()> {
    let ask = write.ask(card.key).await?;
    if ask.as_ref().is_some_and(|ask| ask.streamed > 0) {
        return Err(still_pending());
    }
    put_on_show(write, card, number).await?;
    if let Some(ask) = ask.filter(|ask| matches!(ask.state, AskState::Answered | AskState::Stopped)) {
        rest(write, card, ask).await?;
    }
    Ok(())
}

/// Saves an ask that nobody is working on. It counts as answered if its card shows a whole text.
pub async fn rest(write: &mut Write, card: &CardRow, ask: AskRow) -> Result<()> {
    let is_whole = write.is_whole(card.key, card.version).await? && ask.problem.is_none();
    write
        .save_ask(&AskRow { state: if is_whole { AskState::Answered } else { AskState::Stopped }, ..ask })
        .await
}

async fn put_on_show(write: &mut Write, card: &mut CardRow, number: u32) -> Result<()> {
    let missing = || Error::not_found(format!("This card has no version {number}. Pick one that it lists."));
    let version = write.version(card.key, number).await?.ok_or_else(missing)?;
    if !card.renamed {
        card.title = version.title;
    }
    (card.version, card.author, card.length) = (number, version.author, version.markdown.len());
    Ok(())
}

/// Whether the card shows a text from before the present attempt.
pub async fn shows_earlier(write: &mut Write, card: &CardRow) -> Result<bool> {
    Ok(card.version <= write.last_version(card.key).await?)
}

/// Makes way for an attempt's first text.
pub async fn make_way(
    write: &mut Write,
    card: &mut CardRow,
    ask: &mut AskRow,
    author: &AgentRef,
) -> Result<()> {
    if shows_earlier(write, card).await? {
        ask.shown_before = Some(card.version);
        write.save_ask(ask).await?;
        begin(write, card).await?;
        card.author = Some(author.clone());
        write.save_card(card).await?;
    }
    Ok(())
}

/// Keeps what an unfinished attempt has streamed as a version. False if it has streamed nothing.
pub async fn keep_unfinished(write: &mut Write, card: &mut CardRow, ask: &AskRow) -> Result<bool> {
    if ask.streamed > 0 {
        let text = write.streamed(card.key).await?;
        write.settle(card, &text, true).await?;
    } else if !shows_earlier(write, card).await? {
        card.author = None;
        write.save_card(card).await?;
    }
    Ok(ask.streamed > 0)
}

/// Shows the best settled text that the card has, if it has any, and saves the node.
pub async fn fall_back(write: &mut Write, card: &mut CardRow) -> Result<()> {
    if let Some(best) = write.best_version(card.key).await?.filter(|best| *best != card.version) {
        card.version_count = write.last_version(card.key).await?;
        put_on_show(write, card, best).await?;
    }
    write.save_card(card).await
}

/// Moves a card on to an empty version after its last.
pub async fn begin(write: &mut Write, card: &mut CardRow) -> Result<()> {
    card.version = write.last_version(card.key).await? + 1;
    card.version_count = card.version;
    (card.length, card.author) = (0, None);
    write.save_card(card).await
}

pub fn still_pending() -> Error {
    Error::conflict("This card is still being answered. Stop it first.")
}
