//! Which responder takes which ask.
//!
//! One takes what is addressed to it. The first on standby also takes what no attached agent could,
//! unless that is saved. A saved ask, and one that a responder has failed at, waits for the person.

use std::sync::Arc;

use super::{Definition, answer};
use crate::{
    app::App,
    asks::queue,
    error::Result,
    sessions,
    settings::Settings,
    stamps,
    store::{AskRow, Durability, SessionRow, Tx},
};

/// Sets each idle responder to work, if there is any for it.
pub async fn hand_out(app: &Arc<App>, enrolled: &Settings) -> Result<()> {
    for definition in &enrolled.responders {
        // Most looks find nothing, and should not cost the writer's turn.
        if next_ask(app, &mut app.read().await?, definition).await?.is_none() {
            continue;
        }
        let mut write = app.write(Durability::Committed).await?;
        let Some((session, ask)) = next_ask(app, &mut write, definition).await? else { continue };
        // Responders that have changed meanwhile must first make a backlog of what waits.
        if app.settings().responders != enrolled.responders {
            return Ok(());
        }
        let call_id = stamps::new_id();
        let Some(ask) = queue::claim(&mut write, &ask, &session, &call_id).await? else { continue };
        // It remembers nothing between asks, so it is given the thread each time and never the whole hole.
        write.mark_briefed(&session.id, &ask.hole_id).await?;
        let call = app.roster.begin_call(&session, &call_id);
        write.commit().await?;
        tokio::spawn(answer::run(app.clone(), definition.clone(), session, ask, call));
    }
    Ok(())
}

async fn next_ask(app: &App, tx: &mut Tx, definition: &Definition) -> Result<Option<(SessionRow, AskRow)>> {
    let agent_id = definition.agent().id;
    let is_idle = |session: &SessionRow| session.holding.is_none() && !app.roster.signs(session).in_call;
    let Some(session) = tx.latest_session(&agent_id, None).await?.filter(is_idle) else { return Ok(None) };
    let asks = tx.asks_for_responder(&agent_id).await?;
    if asks.is_empty() {
        return Ok(None);
    }
    let (agents, settings) = (sessions::expected(app, tx).await?, app.settings());
    let falls_to_us = |ask: &AskRow| {
        let mut standing_by = settings.standing_by().map(|other| other.agent().id);
        !agents.iter().any(|agent| ask.is_for(agent))
            && standing_by.find(|id| ask.not_for.as_ref().is_none_or(|agent| agent.id != *id)).as_ref()
                == Some(&agent_id)
    };
    Ok(asks.into_iter().find(|ask| ask.addressed_to.is_some() || falls_to_us(ask)).map(|ask| (session, ask)))
}
