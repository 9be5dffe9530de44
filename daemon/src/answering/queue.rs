//! The ask state machine: `queued → claimed → answered`, or `stopped`.
//!
//! No waiting call is ever left beside a queued ask that it may take: an ask that enters the queue is
//! offered to the waiting calls, and a call takes the oldest ask before it waits. Both happen in the
//! writer's turn.

use rabbithole_wire::AskState;

use super::roster::Roster;
use crate::{
    cards::versions,
    changes::Write,
    error::Result,
    stamps,
    store::{AskKind, AskRow, CardRow, SessionRow},
};

/// After this many failed attempts in a row, an ask waits for the person.
pub const MOST_FAILURES: u32 = 5;

/// Whether losing its holder counts against an ask.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    Attempt,
    Nobody,
}

/// Saves an ask as queued, and hands it to a waiting agent if there is one.
pub async fn put(write: &mut Write, roster: &Roster, ask: &AskRow) -> Result<()> {
    write.save_ask(ask).await?;
    offer(write, roster, ask).await
}

/// Gives one ask to one session, unless that is busy or may not have it.
pub async fn claim(
    write: &mut Write,
    ask: &AskRow,
    session: &SessionRow,
    call_id: &str,
) -> Result<Option<AskRow>> {
    let claimed = write.claim(ask.card_key, session, call_id).await?;
    if claimed.is_some() {
        show_as_author(write, ask, session).await?;
        write.wake(&session.id);
    }
    Ok(claimed)
}

/// For asks that come back from the trash or from a file. There may be thousands, so the calls come to them.
pub async fn offer_all(write: &mut Write, hole_id: &str) -> Result<()> {
    for session in write.live_sessions().await?.iter().filter(|session| session.serves(hole_id)) {
        write.wake(&session.id);
    }
    Ok(())
}

/// The agent that wrote the parent comes first, then whoever has waited longest.
async fn offer(write: &mut Write, roster: &Roster, ask: &AskRow) -> Result<()> {
    let mut calls = roster.calls_waiting_for(ask);
    if calls.len() > 1
        && let Some(parent_key) = write.card_by_key(ask.card_key).await?.parent_key
        && let Some(author) = write.card_by_key(parent_key).await?.author
    {
        calls.sort_by_key(|(session, _)| session.agent.id != author.id);
    }
    for (session, call_id) in calls {
        if claim(write, ask, &session, &call_id).await?.is_some() {
            return Ok(());
        }
    }
    write.leave_for_responders();
    Ok(())
}

/// Shows the holder as the card's author, unless the card still shows what another wrote.
async fn show_as_author(write: &mut Write, ask: &AskRow, session: &SessionRow) -> Result<()> {
    let mut card = write.card_by_key(ask.card_key).await?;
    if !versions::shows_earlier(write, &card).await? {
        card.author = Some(session.agent.clone());
        write.save_card(&card).await?;
    }
    Ok(())
}

/// The ask that a listening call should return: the one its session holds, else the oldest it may take.
pub async fn take(write: &mut Write, session: &SessionRow, call_id: &str) -> Result<Option<AskRow>> {
    let mut taken = None;
    match write.held_ask(&session.id).await? {
        Some(held) if held.call_id.as_deref() == Some(call_id) => return Ok(Some(held)),
        // An earlier call took it, and its reply may never have reached the agent.
        Some(held) => {
            if let Some(ask) = end_attempt(write, held, Blame::Attempt).await? {
                write.save_ask(&ask).await?;
                taken = write.claim(ask.card_key, session, call_id).await?;
            }
        }
        None => {}
    }
    if taken.is_none() {
        taken = write.claim_oldest(session, call_id).await?;
    }
    if let Some(ask) = &taken {
        show_as_author(write, ask, session).await?;
    }
    Ok(taken)
}

/// Takes an ask from its holder and queues it again.
pub async fn release(write: &mut Write, roster: &Roster, ask: AskRow, blame: Blame) -> Result<()> {
    match end_attempt(write, ask, blame).await? {
        Some(ask) => put(write, roster, &ask).await,
        None => Ok(()),
    }
}

/// Saves an ask that a responder failed at. An agent may still take it, but no responder will unbidden.
pub async fn set_aside(write: &mut Write, roster: &Roster, ask: AskRow, problem: String) -> Result<()> {
    match end_attempt(write, ask, Blame::Nobody).await? {
        Some(ask) => put(write, roster, &AskRow { saved: true, problem: Some(problem), ..ask }).await,
        None => Ok(()),
    }
}

/// Makes what is unanswered, in one hole or in all, a backlog that no responder spends on unbidden.
pub async fn leave_as_backlog(write: &mut Write, hole_id: Option<&str>) -> Result<()> {
    leave_where(write, |ask, _| hole_id.is_none_or(|id| id == ask.hole_id)).await
}

/// An ask that is held goes on, but is left too: its holder may yet let go of it.
pub async fn leave_where(write: &mut Write, is_left: impl Fn(&AskRow, &CardRow) -> bool) -> Result<()> {
    if write.responder_sessions().await?.is_empty() {
        return Ok(());
    }
    for ask in write.unsaved_asks().await? {
        if is_left(&ask, &write.card_by_key(ask.card_key).await?) {
            write.save_ask(&AskRow { saved: true, ..ask }).await?;
        }
    }
    Ok(())
}

/// Asks in the trash stay queued, where no agent sees them until they are restored.
pub async fn release_trashed(write: &mut Write, roster: &Roster) -> Result<()> {
    for ask in write.claimed_asks_in_trash().await? {
        release(write, roster, ask, Blame::Nobody).await?;
    }
    leave_where(write, |_, card| card.trashed_with.is_some()).await
}

/// Returns the ask as it should be queued, unless it has failed too often and was stopped.
async fn end_attempt(write: &mut Write, mut ask: AskRow, blame: Blame) -> Result<Option<AskRow>> {
    ask.failures += u32::from(blame == Blame::Attempt);
    if ask.failures >= MOST_FAILURES {
        let problem =
            format!("Agents took this ask {MOST_FAILURES} times without finishing it. Ask again to retry.");
        stop(write, ask, Some(problem)).await?;
        return Ok(None);
    }
    let mut card = write.card_by_key(ask.card_key).await?;
    // Text from two attempts must never mix, so the next one gets its own request id and version.
    if versions::keep_unfinished(write, &mut card, &ask).await? {
        ask.request_id = stamps::new_id();
        write.add_attempt(&ask.request_id, card.key).await?;
        versions::fall_back(write, &mut card).await?;
    }
    Ok(Some(vacate(write, ask, AskState::Queued)))
}

pub async fn stop(write: &mut Write, ask: AskRow, problem: Option<String>) -> Result<()> {
    let mut card = write.card_by_key(ask.card_key).await?;
    // A PDF's card shows its pages, so a transcription stays where the person stopped it.
    let stays = ask.kind == AskKind::Transcription && problem.is_none();
    if versions::keep_unfinished(write, &mut card, &ask).await? && !stays {
        versions::fall_back(write, &mut card).await?;
    }
    let ask = AskRow { problem, ..vacate(write, ask, AskState::Stopped) };
    versions::rest(write, &card, ask).await
}

/// The ask in a state that has no holder.
pub fn vacate(write: &mut Write, ask: AskRow, state: AskState) -> AskRow {
    if let Some(session_id) = &ask.session_id {
        write.wake(session_id);
    }
    AskRow { state, session_id: None, call_id: None, streamed: 0, ..ask }
}
