//! Which of its texts a card shows while it is asked again.
//!
//! A version begins only with its first text, and one that is cut short gives way to a whole one. So a
//! card that once said something is never empty.

use rabbithole_wire::{AgentRef, AskState};

use super::{queue, still_pending};
use crate::{
    app::Write,
    error::{Error, Result},
    store::{AskRow, NodeRow},
};

/// Puts a settled version on show. The caller saves and announces the node.
pub async fn show_version(write: &mut Write, node: &mut NodeRow, number: u32) -> Result<()> {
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
pub(super) async fn rest(write: &mut Write, node: &NodeRow, ask: AskRow) -> Result<()> {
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
    node.revision += 1;
    Ok(())
}

/// Whether the card shows a text from before the present attempt.
pub(super) async fn shows_earlier(write: &mut Write, node: &NodeRow) -> Result<bool> {
    Ok(node.version <= write.last_version(node.key).await?)
}

/// Makes way for an attempt's first text.
pub(super) async fn make_way(
    write: &mut Write,
    node: &mut NodeRow,
    ask: &mut AskRow,
    author: &AgentRef,
) -> Result<()> {
    if shows_earlier(write, node).await? {
        ask.shown_before = Some(node.version);
        write.save_ask(ask).await?;
        queue::begin_version(write, node).await?;
        node.author = Some(author.clone());
        write.save_node(node).await?;
        write.announce_node(node.key).await?;
    }
    Ok(())
}

/// Keeps what an unfinished attempt has streamed as a version. False if it has streamed nothing.
pub(super) async fn keep_unfinished(write: &mut Write, node: &mut NodeRow, ask: &AskRow) -> Result<bool> {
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
pub(super) async fn fall_back(write: &mut Write, node: &mut NodeRow) -> Result<()> {
    if let Some(best) = write.best_version(node.key).await?.filter(|best| *best != node.version) {
        node.version_count = write.last_version(node.key).await?;
        put_on_show(write, node, best).await?;
    }
    write.save_node(node).await
}
