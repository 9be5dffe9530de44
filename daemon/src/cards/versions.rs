//! Which of its texts a card shows.
//!
//! A version begins only with its first text, and one that is cut short gives way to a whole one. So a
//! card that once said something is never empty.

use rabbithole_wire::{AgentRef, AskState};

use crate::{
    changes::Write,
    error::{Error, Result},
    store::{AskRow, NodeRow},
};

/// Puts a settled version on show. The caller saves the node.
pub async fn show(write: &mut Write, node: &mut NodeRow, number: u32) -> Result<()> {
    let ask = write.ask(node.key).await?;
    if ask.as_ref().is_some_and(|ask| ask.streamed > 0) {
        return Err(still_pending());
    }
    put_on_show(write, node, number).await?;
    if let Some(ask) = ask.filter(|ask| matches!(ask.state, AskState::Answered | AskState::Stopped)) {
        rest(write, node, ask).await?;
    }
    Ok(())
}

/// Saves an ask that nobody is working on. It counts as answered if its card shows a whole text.
pub async fn rest(write: &mut Write, node: &NodeRow, ask: AskRow) -> Result<()> {
    let is_whole = write.is_whole(node.key, node.version).await? && ask.problem.is_none();
    write
        .save_ask(&AskRow { state: if is_whole { AskState::Answered } else { AskState::Stopped }, ..ask })
        .await
}

async fn put_on_show(write: &mut Write, node: &mut NodeRow, number: u32) -> Result<()> {
    let missing = || Error::not_found(format!("This card has no version {number}. Pick one that it lists."));
    let version = write.version(node.key, number).await?.ok_or_else(missing)?;
    if !node.renamed {
        node.title = version.title;
    }
    (node.version, node.author, node.length) = (number, version.author, version.markdown.len());
    Ok(())
}

/// Whether the card shows a text from before the present attempt.
pub async fn shows_earlier(write: &mut Write, node: &NodeRow) -> Result<bool> {
    Ok(node.version <= write.last_version(node.key).await?)
}

/// Makes way for an attempt's first text.
pub async fn make_way(
    write: &mut Write,
    node: &mut NodeRow,
    ask: &mut AskRow,
    author: &AgentRef,
) -> Result<()> {
    if shows_earlier(write, node).await? {
        ask.shown_before = Some(node.version);
        write.save_ask(ask).await?;
        begin(write, node).await?;
        node.author = Some(author.clone());
        write.save_node(node).await?;
    }
    Ok(())
}

/// Keeps what an unfinished attempt has streamed as a version. False if it has streamed nothing.
pub async fn keep_unfinished(write: &mut Write, node: &mut NodeRow, ask: &AskRow) -> Result<bool> {
    if ask.streamed > 0 {
        let text = write.streamed(node.key).await?;
        write.settle(node, &text, true).await?;
    } else if !shows_earlier(write, node).await? {
        node.author = None;
        write.save_node(node).await?;
    }
    Ok(ask.streamed > 0)
}

/// Shows the best settled text that the card has, if it has any, and saves the node.
pub async fn fall_back(write: &mut Write, node: &mut NodeRow) -> Result<()> {
    if let Some(best) = write.best_version(node.key).await?.filter(|best| *best != node.version) {
        node.version_count = write.last_version(node.key).await?;
        put_on_show(write, node, best).await?;
    }
    write.save_node(node).await
}

/// Moves a card on to an empty version after its last.
pub async fn begin(write: &mut Write, node: &mut NodeRow) -> Result<()> {
    node.version = write.last_version(node.key).await? + 1;
    node.version_count = node.version;
    (node.length, node.author) = (0, None);
    write.save_node(node).await
}

pub fn still_pending() -> Error {
    Error::conflict("This card is still being answered. Stop it first.")
}
