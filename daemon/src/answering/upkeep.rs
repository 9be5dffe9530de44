//! Everything that happens to sessions because time passed. It sleeps until the next deadline, so an
//! idle daemon does no work.

use std::{sync::Arc, time::Duration};

use rabbithole_wire::CloseReason;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    queue::{self, Blame},
    roster::{ATTACHED_BETWEEN_CALLS, Attendee, Roster},
    sessions,
};
use crate::{
    changes::{Database, Write},
    error::Result,
    settings::LiveSettings,
    shutdown::Shutdown,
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

/// Keeps sessions, and the list of who is here, up to date.
#[derive(Clone)]
pub struct Upkeep {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub settings: LiveSettings,
    pub shutdown: Shutdown,
}

impl Upkeep {
    pub async fn run(self) {
        if let Err(error) = self.forget_old_sessions().await {
            tracing::warn!("old sessions were not cleared: {error}");
        }
        loop {
            let Some(swept) = self.shutdown.run_until_cancelled(self.sweep()).await else { return };
            let next = swept.unwrap_or_else(|error| {
                tracing::warn!("sessions could not be kept up: {error}");
                Some(Instant::now() + RETRY)
            });
            match next {
                Some(deadline) => drop(timeout_at(deadline, self.roster.changed.notified()).await),
                None => self.roster.changed.notified().await,
            }
            sleep(SETTLE).await;
        }
    }

    async fn forget_old_sessions(&self) -> Result<()> {
        let mut has_more = true;
        while has_more {
            let mut write = self.db.write(Durability::Committed).await?;
            has_more =
                write.forget_closed_sessions(&stamps::ago(CLOSED_SESSIONS_KEPT), FORGOTTEN_PER_TURN).await?;
            write.commit().await?;
        }
        Ok(())
    }

    /// Publishes who is here, does what is due, and returns when something next will be.
    pub(super) async fn sweep(&self) -> Result<Option<Instant>> {
        let now = Instant::now();
        let (mut tx, settings) = (self.db.read().await?, self.settings.get());
        let live = tx.live_sessions().await?;
        let mut attendees = self.roster.attendees(live.clone());
        let sessions = tx.responder_sessions().await?;
        for definition in &settings.responders {
            let own = sessions.iter().filter(|session| session.agent.id == definition.agent().id);
            attendees.extend(own.map(|session| Attendee::responder(session.clone(), definition.describe())));
        }
        drop(tx);
        self.roster.attendance.send_replace(attendees);

        let mut next = None;
        for session in live {
            let deadlines = self.deadlines(&session);
            next = deadlines.iter().map(|(at, _)| *at).filter(|at| *at > now).chain(next).min();
            if deadlines.iter().any(|(at, due)| *at <= now && !matches!(due, Due::Away)) {
                let mut write = self.db.write(Durability::Committed).await?;
                self.act(&mut write, &session.id).await?;
                write.commit().await?;
            }
        }
        Ok(next)
    }

    fn deadlines(&self, session: &SessionRow) -> Vec<(Instant, Due)> {
        let (liveness, settings) = (self.roster.liveness(session), self.settings.get());
        let mut deadlines = Vec::new();
        if !liveness.in_call {
            deadlines.push((liveness.heard + ATTACHED_BETWEEN_CALLS, Due::Away));
            if !liveness.has_lifeline {
                deadlines.push((liveness.heard + settings.reconnect_grace, Due::Dismiss));
            }
            if session.holding.is_some() {
                deadlines.push((liveness.heard + settings.silence, Due::Silent));
            }
        }
        if session.close_reason.is_none() {
            deadlines.extend(
                liveness
                    .tab_closed
                    .map(|at| (at + settings.tab_grace, Due::Close(CloseReason::Disconnected))),
            );
            deadlines
                .push((liveness.person_seen + settings.session_timeout, Due::Close(CloseReason::Timeout)));
        }
        deadlines
    }

    /// Looks again in the writer's turn, since the agent may have called in meanwhile.
    async fn act(&self, write: &mut Write, session_id: &str) -> Result<()> {
        let Some(session) = write.session(session_id).await? else { return Ok(()) };
        let due = self.deadlines(&session).into_iter().filter(|(at, _)| *at <= Instant::now());
        for (_, due) in due {
            match due {
                Due::Dismiss => return sessions::dismiss(write, &self.roster, &session).await,
                Due::Close(reason) => return sessions::close(write, &session, reason).await,
                Due::Silent => {
                    if let Some(ask) = write.held_ask(session_id).await?
                        && !self.roster.calls_waiting_for(&ask).is_empty()
                    {
                        queue::release(write, &self.roster, ask, Blame::Attempt).await?;
                    }
                }
                Due::Away => {}
            }
        }
        Ok(())
    }
}
