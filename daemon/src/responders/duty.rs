//! Which responder takes which ask.
//!
//! One takes what is addressed to it. The first on standby also takes what no attached agent could,
//! unless that is saved. A saved ask, and one that a responder has failed at, waits for the person.

use std::sync::Arc;

use super::{
    answer::{self, Answerer, RETRY},
    enrolment,
};
use crate::{
    answering::{attendance, queue, roster::Roster},
    changes::Database,
    error::Result,
    settings::{Definition, LiveSettings, Settings},
    stamps,
    store::{AskRow, Durability, SessionRow, Tx},
};

/// Gives responders their asks.
#[derive(Clone)]
pub struct Duty {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub settings: LiveSettings,
    pub answerer: Answerer,
}

impl Duty {
    pub async fn keep_running(self) {
        let mut attendees = self.roster.attendance.subscribe();
        let mut enrolled = None;
        loop {
            let settings = self.settings.get();
            let round = async {
                if enrolled.as_ref() != Some(&settings.responders) {
                    enrolment::enrol(&self.db, &self.roster, &self.settings).await?;
                    if enrolled.is_none() {
                        enrolment::leave_old_asks(&self.db, &self.settings).await?;
                    }
                    enrolled = Some(settings.responders.clone());
                }
                self.hand_out(&settings).await
            };
            match round.await {
                // Published after anything that could give a responder work.
                Ok(()) => drop(attendees.changed().await),
                Err(_) if self.answerer.shutdown.is_cancelled() => return,
                Err(error) => {
                    tracing::warn!("responders were not given their asks: {error}");
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    }

    /// Sets each idle responder to work, if there is any for it.
    async fn hand_out(&self, enrolled: &Settings) -> Result<()> {
        for definition in &enrolled.responders {
            // Most looks find nothing, and should not cost the writer's turn.
            if self.next_ask(&mut self.db.read().await?, definition).await?.is_none() {
                continue;
            }
            let mut write = self.db.write(Durability::Committed).await?;
            let Some((session, ask)) = self.next_ask(&mut write, definition).await? else { continue };
            // Responders that have changed meanwhile must first make a backlog of what waits.
            if self.settings.get().responders != enrolled.responders {
                return Ok(());
            }
            let call_id = stamps::new_id();
            let Some(ask) = queue::claim(&mut write, &ask, &session, &call_id).await? else { continue };
            // It remembers nothing between asks, so it is given the thread each time and never the whole hole.
            write.mark_briefed(&session.id, &ask.hole_id).await?;
            let call = self.roster.begin_call(&session, &call_id);
            write.commit().await?;
            tokio::spawn(answer::run(self.answerer.clone(), definition.clone(), session, ask, call));
        }
        Ok(())
    }

    async fn next_ask(&self, tx: &mut Tx, definition: &Definition) -> Result<Option<(SessionRow, AskRow)>> {
        let agent_id = definition.agent().id;
        let is_idle =
            |session: &SessionRow| session.holding.is_none() && !self.roster.liveness(session).in_call;
        let Some(session) = tx.latest_session(&agent_id, None).await?.filter(is_idle) else {
            return Ok(None);
        };
        let asks = tx.asks_for_responder(&agent_id).await?;
        if asks.is_empty() {
            return Ok(None);
        }
        let (agents, settings) = (attendance::expected(&self.roster, tx).await?, self.settings.get());
        let falls_to_us = |ask: &AskRow| {
            let mut standing_by = settings.standing_by().map(|other| other.agent().id);
            !agents.iter().any(|agent| ask.is_for(agent))
                && standing_by.find(|id| ask.not_for.as_ref().is_none_or(|agent| agent.id != *id)).as_ref()
                    == Some(&agent_id)
        };
        Ok(asks
            .into_iter()
            .find(|ask| ask.addressed_to.is_some() || falls_to_us(ask))
            .map(|ask| (session, ask)))
    }
}
