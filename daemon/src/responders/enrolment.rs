//! Keeping the responders' sessions in step with the settings.

use rabbithole_wire::{AgentRef, CloseReason, EVERY_HOLE};

use crate::{
    answering::{
        queue::{self, Blame},
        roster::Roster,
    },
    changes::{Database, Write},
    error::{Error, Result},
    settings::{Backend, Definition, LiveSettings, Settings},
    stamps,
    store::{Durability, RESPONDER_SHIM, SessionRow},
};

/// What has outlasted a session's time-out while the daemon was down is a backlog, as it would have become.
pub async fn leave_old_asks(db: &Database, settings: &LiveSettings) -> Result<()> {
    let long_ago = stamps::ago(settings.get().session_timeout);
    let mut write = db.write(Durability::Committed).await?;
    queue::leave_where(&mut write, |ask, _| ask.asked_at < long_ago).await?;
    write.commit().await
}

/// Makes the responders' sessions match the settings, and frees asks that a former daemon held.
pub async fn enrol(db: &Database, roster: &Roster, settings: &LiveSettings) -> Result<()> {
    let mut write = db.write(Durability::Committed).await?;
    let (settings, sessions) = (settings.get(), write.responder_sessions().await?);
    for session in &sessions {
        let definition = settings.responder(&session.agent.id);
        if let Some(ask) = write.held_ask(&session.id).await?
            && (definition.is_none() || !roster.liveness(session).in_call)
        {
            queue::release(&mut write, roster, ask, Blame::Attempt).await?;
        }
    }
    for agent in settings.responders.iter().map(Definition::agent) {
        if sessions.iter().any(|session| session.agent.id == agent.id) {
            write.rename_agent(&agent).await?;
        } else {
            add_session(&mut write, agent).await?;
        }
    }
    // What waits was asked with other models in mind.
    if record_lineup(&mut write, &settings, &sessions).await? {
        queue::leave_as_backlog(&mut write, None).await?;
    }
    for gone in sessions.iter().filter(|session| settings.responder(&session.agent.id).is_none()) {
        write.set_close(&gone.id, Some(CloseReason::AgentExited), None).await?;
    }
    write.commit().await?;
    roster.changed.notify_one();
    Ok(())
}

pub async fn add_session(write: &mut Write, agent: AgentRef) -> Result<SessionRow> {
    let (id, scope, shim_id) = (stamps::new_id(), EVERY_HOLE.into(), RESPONDER_SHIM.into());
    let session = SessionRow { id, scope, shim_id, agent, ..SessionRow::default() };
    write.insert_session(&session).await?;
    Ok(session)
}

/// True if a responder has come, gone or changed its place, model or destination since the last record.
async fn record_lineup(write: &mut Write, settings: &Settings, enrolled: &[SessionRow]) -> Result<bool> {
    let describe = |definition: &Definition| {
        let destination = match &definition.backend {
            Backend::Endpoint(endpoint) => endpoint.url.clone(),
            Backend::Command(program) => Some(program.name()),
        };
        (definition.agent(), definition.standby, destination)
    };
    let described: Vec<_> = settings.responders.iter().map(describe).collect();
    let lineup = serde_json::to_string(&described).map_err(Error::internal)?;
    let before = write.responder_lineup().await?;
    if before.as_ref() == Some(&lineup) {
        return Ok(false);
    }
    write.save_responder_lineup(&lineup).await?;
    // A database from before there was a record knows only their names.
    let is_kept = |session: &SessionRow| settings.responder(&session.agent.id).is_some();
    Ok(before.is_some() || enrolled.len() != described.len() || !enrolled.iter().all(is_kept))
}
