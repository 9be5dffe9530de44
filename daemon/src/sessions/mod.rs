//! Sessions: one agent's attachment to a hole, or to every hole.

mod listen;
mod roster;
mod upkeep;

use std::{collections::HashSet, sync::Arc};

use rabbithole_wire::{Agent, AgentRef, CloseReason, EVERY_HOLE, OpenSession, SessionOpened, limits};

pub use self::{
    listen::{abandon, listen},
    roster::{Attendee, Call, Roster},
    upkeep::keep_up,
};
use crate::{
    app::{App, Write},
    asks::{
        addressees,
        queue::{self, Blame},
    },
    error::{Error, Result},
    holes::{self, asset_names, assets},
    input, pdfs,
    store::{Durability, RESPONDER_SHIM, SessionRow, Tx},
    text,
};

const AGENT_NAME_CHARS: usize = 60;

/// Continues the agent's session on a hole, or starts one.
pub async fn open(app: &Arc<App>, open: OpenSession) -> Result<SessionOpened> {
    let (scope, host) = (open.hole_id, host_name(&open.agent));
    let mut stored = Vec::new();
    if scope != EVERY_HOLE {
        stored.extend(pdfs::ingest::staged(app, open.ingest_id).await?);
        stored.extend(assets::store_files(app, open.assets).await?);
    }
    let mut write =
        app.write(if stored.is_empty() { Durability::Committed } else { Durability::Synced }).await?;

    let earlier = write.latest_session(&open.agent.id(), Some(&scope)).await?;
    // A close that the agent has not been told of is still owed to it.
    let continued = earlier.filter(|session| session.told_by.is_none());
    // An agent that serves every hole may come back for its ask by the hole's own id.
    let serving_all = write.latest_session(&open.agent.id(), Some(EVERY_HOLE)).await?;
    let holds_ask_here =
        |session: &SessionRow| session.holding.as_ref().is_some_and(|(hole_id, _)| *hole_id == scope);
    let session = match continued.or(serving_all.filter(holds_ask_here)) {
        Some(session) => session,
        None => {
            if scope != EVERY_HOLE {
                holes::find(&mut write, &scope).await?;
            }
            let session = SessionRow {
                id: input::id_or_new(Some(open.id))?,
                scope: scope.clone(),
                agent: name_agent(&mut write, &open.agent).await?,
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
            app.roster.session_began(&scope);
            session
        }
    };
    asset_names::attach_as_agent(&mut write, &scope, &session.agent.id, stored).await?;
    if session.close_reason.is_none() {
        addressees::take_places(&mut write, &session, &host).await?;
    }
    app.roster.heard_from(&session.id, app.settings().silence);
    write.wake(&session.id);
    write.commit().await?;
    Ok(SessionOpened { session_id: session.id, scope: session.scope, has_tab: app.roster.has_tab(&scope) })
}

fn host_name(agent: &Agent) -> String {
    text::abbreviate(&agent.name, AGENT_NAME_CHARS)
}

/// An agent keeps its name. A second one from the same host is numbered.
pub async fn name_agent(tx: &mut Tx, agent: &Agent) -> Result<AgentRef> {
    input::within("shim_id", &agent.shim_id, limits::ID_CHARS)?;
    input::within("chat_id", agent.chat_id.as_deref().unwrap_or_default(), limits::ID_CHARS)?;
    if let Some(session) = tx.latest_session(&agent.id(), None).await? {
        return Ok(session.agent);
    }
    let host = host_name(agent);
    let taken: HashSet<_> = tx.live_sessions().await?.into_iter().map(|session| session.agent.name).collect();
    let mut name = host.clone();
    for number in 2.. {
        if !taken.contains(&name) {
            break;
        }
        name = format!("{host} {number}");
    }
    Ok(AgentRef { id: agent.id(), name })
}

pub async fn attendees(app: &App, tx: &mut Tx) -> Result<Vec<Attendee>> {
    Ok(app.roster.attendees(tx.live_sessions().await?, app.settings().silence))
}

/// The open sessions that are attached, or whose shim still has time to come back after a restart.
pub async fn expected(app: &App, tx: &mut Tx) -> Result<Vec<SessionRow>> {
    let mut open = tx.live_sessions().await?;
    open.retain(|session| session.close_reason.is_none());
    let (here, away) = open.into_iter().partition(|session| app.roster.has_lifeline(&session.shim_id));
    let attached = app.roster.attendees(here, app.settings().silence);
    Ok(attached.into_iter().map(|attendee| attendee.session).chain::<Vec<_>>(away).collect())
}

pub async fn anyone_attached(write: &mut Write, hole_id: &str) -> Result<bool> {
    let app = write.app.clone();
    if app.settings().standing_by().next().is_some() {
        return Ok(true);
    }
    let attendees = attendees(&app, write).await?;
    Ok(attendees
        .iter()
        .any(|Attendee { session, .. }| session.close_reason.is_none() && session.serves(hole_id)))
}

/// An answer under way may still finish: the session keeps its ask until it listens again.
async fn close(write: &mut Write, session: &SessionRow, reason: CloseReason) -> Result<()> {
    if session.close_reason.is_none() {
        tracing::info!("session {} of {} closed: {reason:?}", session.id, session.agent.name);
        write.set_close(&session.id, Some(reason), None).await?;
        write.wake(&session.id);
        if matches!(reason, CloseReason::Disconnected | CloseReason::Timeout) {
            queue::leave_as_backlog(write, session.hole_id()).await?;
        }
    }
    Ok(())
}

/// Agents that serve every hole stay.
pub async fn close_hole(write: &mut Write, hole_id: &str, reason: CloseReason) -> Result<()> {
    for session in write.live_sessions().await?.iter().filter(|session| session.scope == hole_id) {
        close(write, session, reason).await?;
    }
    Ok(())
}

pub async fn done(app: &Arc<App>, hole_id: &str) -> Result<()> {
    let mut write = app.write(Durability::Synced).await?;
    holes::find(&mut write, hole_id).await?;
    close_hole(&mut write, hole_id, CloseReason::Done).await?;
    queue::leave_as_backlog(&mut write, Some(hole_id)).await?;
    write.commit().await
}

/// Tells every attached agent that the person stopped the daemon. Responders will not go on unbidden.
pub async fn close_attached(app: &Arc<App>) -> Result<()> {
    let mut write = app.write(Durability::Synced).await?;
    for attendee in attendees(app, &mut write).await? {
        close(&mut write, &attendee.session, CloseReason::Stopped).await?;
    }
    for responder in write.responder_sessions().await? {
        if let Some(ask) = write.held_ask(&responder.id).await? {
            queue::release(&mut write, ask, Blame::Nobody).await?;
        }
    }
    queue::leave_as_backlog(&mut write, None).await?;
    write.commit().await
}

/// The session's agent is gone, and its ask goes to another.
async fn dismiss(write: &mut Write, session: &SessionRow) -> Result<()> {
    close(write, session, CloseReason::AgentExited).await?;
    match write.held_ask(&session.id).await? {
        Some(ask) => queue::release(write, ask, Blame::Attempt).await,
        None => Ok(()),
    }
}

pub async fn shim_left(app: &Arc<App>, shim_id: &str) -> Result<()> {
    let mut write = app.write(Durability::Committed).await?;
    let mut sessions = write.live_sessions().await?;
    sessions.retain(|session| session.shim_id == shim_id);
    // All close before any lets go, so that no ask moves to another chat of the same dead shim.
    for session in &sessions {
        close(&mut write, session, CloseReason::AgentExited).await?;
    }
    for session in &sessions {
        dismiss(&mut write, session).await?;
    }
    write.commit().await
}
