//! Everything that happens to sessions because time passed. It sleeps until the next deadline, so an
//! idle daemon does no work.

use std::{sync::Arc, time::Duration};

use rabbithole_wire::CloseReason;
use tokio::time::{Instant, sleep, timeout_at};

use super::{Attendee, close, dismiss, roster::ATTACHED_BETWEEN_CALLS};
use crate::{
    app::{App, Write},
    asks::queue::{self, Blame},
    error::Result,
    stamps,
    store::{Durability, SessionRow},
};

/// Gathers a burst of changes into one look.
const SETTLE: Duration = Duration::from_millis(15);
const RETRY: Duration = Duration::from_secs(5);
const CLOSED_SESSIONS_KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const FORGOTTEN_PER_TURN: u32 = 200;

#[derive(Clone, Copy)]
enum Due {
    Dismiss,
    Close(CloseReason),
    /// Its ask goes to another agent, if one is waiting.
    Silent,
    /// Only its presence changes.
    Away,
}

pub async fn keep_up(app: Arc<App>) {
    if let Err(error) = forget_old_sessions(&app).await {
        tracing::warn!("old sessions were not cleared: {error}");
    }
    loop {
        let Some(swept) = app.shutdown.run_until_cancelled(sweep(&app)).await else { return };
        let next = swept.unwrap_or_else(|error| {
            tracing::warn!("sessions could not be kept up: {error}");
            Some(Instant::now() + RETRY)
        });
        match next {
            Some(deadline) => drop(timeout_at(deadline, app.roster.changed.notified()).await),
            None => app.roster.changed.notified().await,
        }
        sleep(SETTLE).await;
    }
}

async fn forget_old_sessions(app: &Arc<App>) -> Result<()> {
    let mut has_more = true;
    while has_more {
        let mut write = app.write(Durability::Committed).await?;
        has_more =
            write.forget_closed_sessions(&stamps::ago(CLOSED_SESSIONS_KEPT), FORGOTTEN_PER_TURN).await?;
        write.commit().await?;
    }
    Ok(())
}

/// Publishes who is here, does what is due, and returns when something next will be.
async fn sweep(app: &Arc<App>) -> Result<Option<Instant>> {
    let now = Instant::now();
    let (mut tx, settings) = (app.read().await?, app.settings());
    let sessions = tx.live_sessions().await?;
    let mut attendees = app.roster.attendees(sessions.clone(), settings.silence);
    for definition in &settings.responders {
        let session = tx.latest_session(&definition.agent().id, None).await?;
        attendees.extend(session.map(|session| Attendee::responder(session, definition.describe())));
    }
    drop(tx);
    app.roster.attendance.send_replace(attendees);

    let mut next = None;
    for session in sessions {
        let deadlines = deadlines(app, &session);
        next = deadlines.iter().map(|(at, _)| *at).filter(|at| *at > now).chain(next).min();
        if deadlines.iter().any(|(at, due)| *at <= now && !matches!(due, Due::Away)) {
            let mut write = app.write(Durability::Committed).await?;
            act(&mut write, &session.id).await?;
            write.commit().await?;
        }
    }
    Ok(next)
}

fn deadlines(app: &App, session: &SessionRow) -> Vec<(Instant, Due)> {
    let (signs, settings) = (app.roster.signs(session), app.settings());
    let mut deadlines = Vec::new();
    if !signs.in_call {
        deadlines.push((signs.heard + ATTACHED_BETWEEN_CALLS, Due::Away));
        if !signs.has_lifeline {
            deadlines.push((signs.heard + settings.reconnect_grace, Due::Dismiss));
        }
        if session.holding.is_some() {
            deadlines.push((signs.heard + settings.silence, Due::Silent));
        }
    }
    if session.close_reason.is_none() {
        deadlines.extend(
            signs.tab_closed.map(|at| (at + settings.tab_grace, Due::Close(CloseReason::Disconnected))),
        );
        deadlines.push((signs.person_seen + settings.session_timeout, Due::Close(CloseReason::Timeout)));
    }
    deadlines
}

/// Looks again in the writer's turn, since the agent may have called in meanwhile.
async fn act(write: &mut Write, session_id: &str) -> Result<()> {
    let Some(session) = write.session(session_id).await? else { return Ok(()) };
    let due = deadlines(&write.app, &session).into_iter().filter(|(at, _)| *at <= Instant::now());
    for (_, due) in due {
        match due {
            Due::Dismiss => return dismiss(write, &session).await,
            Due::Close(reason) => return close(write, &session, reason).await,
            Due::Silent => {
                if let Some(ask) = write.held_ask(session_id).await?
                    && !write.app.roster.calls_waiting_for(&ask).is_empty()
                {
                    queue::release(write, ask, Blame::Attempt).await?;
                }
            }
            Due::Away => {}
        }
    }
    Ok(())
}
