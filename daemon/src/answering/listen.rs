//! The blocking call.

use std::{sync::Arc, time::Duration};

use rabbithole_wire::{CloseReason, Event, Listen, SessionClosed};
use tokio::time::{Instant, sleep_until};

use super::{
    briefing::{self, Briefer},
    queue::{self, Blame},
    roster::{Call, Roster},
};
use crate::{
    changes::{Database, Write},
    error::{Error, Result},
    shutdown::Shutdown,
    store::{Durability, SessionRow},
};

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

/// The calls in which agents wait for an ask.
#[derive(Clone)]
pub struct Calls {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub briefer: Briefer,
    pub shutdown: Shutdown,
}

impl Calls {
    pub async fn listen(&self, session_id: &str, listen: Listen) -> Result<Event> {
        let deadline = Instant::now() + Duration::from_millis(listen.wait_ms).min(LONGEST_WAIT);
        let Some(session) = self.db.read().await?.session(session_id).await? else {
            return Ok(Event::SessionClosed(SessionClosed {
                session_id: session_id.into(),
                ..Default::default()
            }));
        };
        let call = self.roster.begin_call(&session, &listen.call_id);
        let SessionRow { id: session_id, scope: hole_id, .. } = session.clone();
        loop {
            let (out_of_time, stopping) = (Instant::now() >= deadline, self.shutdown.is_cancelled());
            if call.was_taken_over() {
                return Ok(Event::AlreadyListening { session_id, hole_id });
            }
            match self.look(&session_id, &call, &listen, !out_of_time).await {
                Ok(Some(event)) => return Ok(event),
                // Even when the close could not be written down.
                _ if stopping && self.shutdown.was_stopped() => {
                    let (hole_id, reason) = (Some(hole_id), CloseReason::Stopped);
                    return Ok(Event::SessionClosed(SessionClosed {
                        session_id,
                        hole_id,
                        reason,
                        ..Default::default()
                    }));
                }
                Ok(None) => {}
                Err(error) => return Err(error),
            }
            if out_of_time {
                return Ok(Event::KeepListening { session_id, hole_id });
            }
            if stopping {
                return Err(Error::restarting());
            }
            tokio::select! {
                () = call.woken() => {}
                () = sleep_until(deadline) => {}
                () = self.shutdown.cancelled() => {}
            }
            // An ask that was offered to this call is written down already, and needs no turn of the writer.
            if !self.shutdown.was_stopped()
                && !call.was_taken_over()
                && let Some(event) =
                    self.briefer.for_held_ask(&session, &listen.call_id, listen.budget).await?
            {
                return Ok(event);
            }
        }
    }

    /// Whatever the database has for this call. Signals only ever say "look again".
    async fn look(
        &self,
        session_id: &str,
        call: &Call,
        listen: &Listen,
        will_wait: bool,
    ) -> Result<Option<Event>> {
        let mut write = self.db.write(Durability::Committed).await?;
        if call.was_taken_over() {
            return Ok(None);
        }
        // Only erasing its hole removes a session that is in a call.
        let Some(mut session) = write.session(session_id).await? else {
            let (session_id, reason) = (session_id.into(), CloseReason::Deleted);
            return Ok(Some(Event::SessionClosed(SessionClosed {
                session_id,
                reason,
                ..Default::default()
            })));
        };
        // It was given up for dead, yet here it is.
        if session.close_reason == Some(CloseReason::AgentExited)
            && self.roster.has_lifeline(&session.shim_id)
        {
            session.close_reason = None;
            write.set_close(session_id, None, None).await?;
        }
        if let Some(reason) = session.close_reason {
            tell_of_close(&mut write, &self.roster, &session, &listen.call_id).await?;
            write.commit().await?;
            let closed =
                briefing::session_closed(&mut self.db.read().await?, &session, reason, listen.budget).await?;
            return Ok(Some(Event::SessionClosed(closed)));
        }
        // In the writer's turn, so that no new ask is offered ahead of an older one, or after the last look.
        call.set_waiting(&session, will_wait);
        let taken = queue::take(&mut write, &session, &listen.call_id).await?;
        write.commit().await?;
        self.roster.changed.notify_one();
        if taken.is_none() {
            return Ok(None);
        }
        // If the ask was stopped since the commit, that has woken this call too.
        self.briefer.for_held_ask(&session, &listen.call_id, listen.budget).await
    }

    /// Undoes whatever a call delivered, since the agent will never see it.
    pub async fn abandon(&self, session_id: &str, call_id: &str) -> Result<()> {
        self.roster.end_call(session_id, call_id);
        let mut write = self.db.write(Durability::Committed).await?;
        let is_this_call = |id: &Option<String>| id.as_deref() == Some(call_id);
        if let Some(session) =
            write.session(session_id).await?.filter(|session| is_this_call(&session.close_delivered_by))
        {
            write.set_close(session_id, session.close_reason, None).await?;
        }
        if let Some(ask) = write.held_ask(session_id).await?.filter(|ask| is_this_call(&ask.call_id)) {
            queue::release(&mut write, &self.roster, ask, Blame::Nobody).await?;
        }
        write.commit().await
    }
}

async fn tell_of_close(
    write: &mut Write,
    roster: &Roster,
    session: &SessionRow,
    call_id: &str,
) -> Result<()> {
    if session.close_delivered_by.is_none() {
        write.set_close(&session.id, session.close_reason, Some(call_id)).await?;
    }
    match write.held_ask(&session.id).await? {
        Some(ask) => queue::release(write, roster, ask, Blame::Nobody).await,
        None => Ok(()),
    }
}
