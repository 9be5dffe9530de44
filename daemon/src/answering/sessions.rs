//! Sessions: one agent's attachment to a hole, or to every hole.

use rabbithole_wire::{CloseReason, EVERY_HOLE, OpenSession, SessionOpened};

use super::{
    addressees, attendance,
    queue::{self, Blame},
    roster::Roster,
};
use crate::{
    cards::{asset_names, assets, authors, find},
    changes::{Database, Write},
    documents::pdfs::{cache::Cache, ingest},
    error::{Error, Result},
    input,
    store::{Durability, RESPONDER_SHIM, SessionRow},
};

/// Continues the agent's session on a hole, or starts one.
pub async fn open(db: &Database, roster: &Roster, cache: &Cache, open: OpenSession) -> Result<SessionOpened> {
    let (scope, host) = (open.hole_id, authors::host_name(&open.agent));
    let mut stored = Vec::new();
    if scope != EVERY_HOLE {
        stored.extend(ingest::staged(cache, open.ingest_id).await?);
        stored.extend(assets::store_files(&cache.home, open.assets).await?);
    }
    let mut write =
        db.write(if stored.is_empty() { Durability::Committed } else { Durability::Synced }).await?;

    let earlier = write.latest_session(&open.agent.id(), Some(&scope)).await?;
    // A close that the agent has not been told of is still owed to it.
    let continued = earlier.filter(|session| session.close_delivered_by.is_none());
    // An agent that serves every hole may come back for its ask by the hole's own id.
    let mut serving_all = write.latest_session(&open.agent.id(), Some(EVERY_HOLE)).await?;
    let mut followers = write.live_sessions().await?;
    followers.retain(|session| session.following && session.agent.id == open.agent.id());
    let following = followers.iter().any(|session| session.close_reason.is_none());
    serving_all = followers.into_iter().find(|session| session.holding.is_some()).or(serving_all);
    let holds_ask_here =
        |session: &SessionRow| session.holding.as_ref().is_some_and(|(hole_id, _)| *hole_id == scope);
    let session = match continued.or(serving_all.filter(holds_ask_here)) {
        Some(session) => session,
        None => {
            if scope != EVERY_HOLE {
                find::hole(&mut write, &scope).await?;
            }
            let session = SessionRow {
                id: input::id_or_new(Some(open.id))?,
                scope: scope.clone(),
                following,
                agent: authors::name_agent(&mut write, &open.agent).await?,
                shim_id: open.agent.shim_id,
                ..SessionRow::default()
            };
            if session.shim_id == RESPONDER_SHIM || write.session(&session.id).await?.is_some() {
                return Err(Error::conflict("That `id` or `shim_id` is taken. Use a new UUID."));
            }
            write.insert_session(&session).await?;
            if open.created == Some(true) {
                write.mark_briefed(&session.id, &scope).await?;
            }
            roster.session_began(&scope);
            session
        }
    };
    asset_names::attach_as_agent(&mut write, &cache.home, &scope, &session.agent.id, stored).await?;
    if session.close_reason.is_none() {
        addressees::inherit_asks(&mut write, roster, &session, &host).await?;
    }
    roster.heard_from(&session.id);
    write.wake(&session.id);
    write.commit().await?;
    Ok(SessionOpened { session_id: session.id, scope: session.scope, has_tab: roster.has_tab(&scope) })
}

/// An answer under way may still finish: the session keeps its ask until it listens again.
pub(super) async fn close(write: &mut Write, session: &SessionRow, reason: CloseReason) -> Result<()> {
    if session.close_reason.is_none() {
        tracing::info!("session {} of {} closed: {reason:?}", session.id, session.agent.name);
        write.set_close(&session.id, Some(reason), None).await?;
        write.wake(&session.id);
        let leaves_other_holes =
            session.following && matches!(reason, CloseReason::Done | CloseReason::Deleted);
        if leaves_other_holes || matches!(reason, CloseReason::Disconnected | CloseReason::Timeout) {
            queue::leave_as_backlog(write, session.hole_id()).await?;
        }
    }
    Ok(())
}

/// An agent that came for every hole stays. One that follows from this hole leaves with it.
pub async fn close_hole(write: &mut Write, hole_id: &str, reason: CloseReason) -> Result<()> {
    for session in write.live_sessions().await?.iter().filter(|session| session.scope == hole_id) {
        close(write, session, reason).await?;
    }
    Ok(())
}

pub async fn done(db: &Database, hole_id: &str) -> Result<()> {
    let mut write = db.write(Durability::Synced).await?;
    find::hole(&mut write, hole_id).await?;
    close_hole(&mut write, hole_id, CloseReason::Done).await?;
    for session in write.live_sessions().await?.iter().filter(|session| session.following) {
        close(&mut write, session, CloseReason::Done).await?;
    }
    queue::leave_as_backlog(&mut write, Some(hole_id)).await?;
    write.commit().await
}

/// Tells every attached agent that the person stopped the daemon. Responders will not go on unbidden.
pub async fn close_attached(db: &Database, roster: &Roster) -> Result<()> {
    let mut write = db.write(Durability::Synced).await?;
    for attendee in attendance::attendees(roster, &mut write).await? {
        close(&mut write, &attendee.session, CloseReason::Stopped).await?;
    }
    for responder in write.responder_sessions().await? {
        if let Some(ask) = write.held_ask(&responder.id).await? {
            queue::release(&mut write, roster, ask, Blame::Nobody).await?;
        }
    }
    queue::leave_as_backlog(&mut write, None).await?;
    write.commit().await
}

/// The session's agent is gone, and its ask goes to another.
pub(super) async fn dismiss(write: &mut Write, roster: &Roster, session: &SessionRow) -> Result<()> {
    close(write, session, CloseReason::AgentExited).await?;
    match write.held_ask(&session.id).await? {
        Some(ask) => queue::release(write, roster, ask, Blame::Attempt).await,
        None => Ok(()),
    }
}

pub async fn shim_left(db: &Database, roster: &Roster, shim_id: &str) -> Result<()> {
    let mut write = db.write(Durability::Committed).await?;
    let mut sessions = write.live_sessions().await?;
    sessions.retain(|session| session.shim_id == shim_id);
    // All close before any lets go, so that no ask moves to another chat of the same dead shim.
    for session in &sessions {
        close(&mut write, session, CloseReason::AgentExited).await?;
    }
    for session in &sessions {
        dismiss(&mut write, roster, session).await?;
    }
    write.commit().await
}
