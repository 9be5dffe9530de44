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
    store::{AskKind, AskRow, Durability, SessionRow, Tx},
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

    /// Sets each responder to as much work as there is for it, and as it takes at once.
    async fn hand_out(&self, enrolled: &Settings) -> Result<()> {
        for definition in &enrolled.responders {
            // Most looks find nothing, and should not cost the writer's turn.
            while self.next_ask(&mut self.db.read().await?, definition).await?.is_some() {
                let mut write = self.db.write(Durability::Committed).await?;
                let Some((idle, ask)) = self.next_ask(&mut write, definition).await? else { break };
                // Responders that have changed meanwhile must first make a backlog of what waits.
                if self.settings.get().responders != enrolled.responders {
                    return Ok(());
                }
                let session = match idle {
                    Some(session) => session,
                    None => enrolment::add_session(&mut write, definition.agent()).await?,
                };
                let call_id = stamps::new_id();
                let Some(ask) = queue::claim(&mut write, &ask, &session, &call_id).await? else { break };
                // It remembers nothing between asks, so it is given the thread each time and never the whole hole.
                write.mark_briefed(&session.id, &ask.hole_id).await?;
                let call = self.roster.begin_call(&session, &call_id);
                write.commit().await?;
                tokio::spawn(answer::run(self.answerer.clone(), definition.clone(), session, ask, call));
            }
        }
        Ok(())
    }

    /// With a session that is free for it, if there is one yet.
    async fn next_ask(
        &self,
        tx: &mut Tx,
        definition: &Definition,
    ) -> Result<Option<(Option<SessionRow>, AskRow)>> {
        let agent_id = definition.agent().id;
        let own = tx.responder_sessions().await?.into_iter().filter(|session| session.agent.id == agent_id);
        let (mut idle, busy): (Vec<_>, Vec<_>) =
            own.partition(|session| session.holding.is_none() && !self.roster.liveness(session).in_call);
        let asks = tx.asks_for_responder(&agent_id).await?;
        if asks.is_empty() || busy.len() >= definition.at_once {
            return Ok(None);
        }
        let (agents, settings) = (attendance::expected(&self.roster, tx).await?, self.settings.get());
        let falls_to_us = |ask: &AskRow| {
            let able =
                settings.standing_by().filter(|other| other.takes_images || ask.kind == AskKind::Question);
            let first = able
                .map(|other| other.agent().id)
                .find(|id| ask.not_for.as_ref().is_none_or(|agent| agent.id != *id));
            !agents.iter().any(|agent| ask.is_for(agent)) && first.as_ref() == Some(&agent_id)
        };
        Ok(asks
            .into_iter()
            .find(|ask| ask.addressed_to.is_some() || falls_to_us(ask))
            .map(|ask| (idle.pop(), ask)))
    }
}
