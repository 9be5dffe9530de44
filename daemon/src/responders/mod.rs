//! Responders: agents that live in the daemon.
//!
//! Each has one session on every hole, for as long as it is in the settings, and claims asks from the
//! same queue as any agent. It never waits in a call, so no ask is offered to it: `duty` picks them.

mod answer;
mod command;
mod definition;
mod duty;
pub mod forwarding;
mod prompt;
pub mod registry;
mod title;

use std::{sync::Arc, time::Duration};

use rabbithole_wire::{CloseReason, EVERY_HOLE};
use tokio::time::sleep;

pub use self::definition::Definition;
use self::definition::Voice;
use crate::{
    app::{App, Write},
    asks::queue::{self, Blame},
    error::{Error, Result},
    settings::Settings,
    stamps,
    store::{Durability, RESPONDER_SHIM, SessionRow},
};

const RETRY: Duration = Duration::from_secs(5);
const CHECK_WITHIN: Duration = Duration::from_secs(5);

pub fn agent_id(name: &str) -> String {
    format!("{RESPONDER_SHIM}:{name}")
}

pub async fn keep_running(app: Arc<App>) {
    let mut attendance = app.roster.attendance.subscribe();
    let mut enrolled = None;
    loop {
        let settings = app.settings();
        let round = async {
            if enrolled.as_ref() != Some(&settings.responders) {
                enrol(&app).await?;
                if enrolled.is_none() {
                    leave_old_asks(&app).await?;
                }
                enrolled = Some(settings.responders.clone());
            }
            duty::hand_out(&app, &settings).await
        };
        match round.await {
            // Published after anything that could give a responder work.
            Ok(()) => drop(attendance.changed().await),
            Err(_) if app.shutdown.is_cancelled() => return,
            Err(error) => {
                tracing::warn!("responders were not given their asks: {error}");
                sleep(RETRY).await;
            }
        }
    }
}

/// What has outlasted a session's time-out while the daemon was down is a backlog, as it would have become.
async fn leave_old_asks(app: &Arc<App>) -> Result<()> {
    let long_ago = stamps::ago(app.settings().session_timeout);
    let mut write = app.write(Durability::Committed).await?;
    queue::leave_where(&mut write, |ask, _| ask.asked_at < long_ago).await?;
    write.commit().await
}

/// Makes the responders' sessions match the settings, and frees asks that a former daemon held.
async fn enrol(app: &Arc<App>) -> Result<()> {
    let mut write = app.write(Durability::Committed).await?;
    let (settings, sessions) = (app.settings(), write.responder_sessions().await?);
    for session in &sessions {
        let definition = settings.responder(&session.agent.id);
        if let Some(ask) = write.held_ask(&session.id).await?
            && (definition.is_none() || !app.roster.signs(session).in_call)
        {
            queue::release(&mut write, ask, Blame::Attempt).await?;
        }
    }
    for agent in settings.responders.iter().map(Definition::agent) {
        match sessions.iter().find(|session| session.agent.id == agent.id) {
            Some(session) => write.rename_agent(&session.id, &agent.name).await?,
            None => {
                let (id, scope, shim_id) = (stamps::new_id(), EVERY_HOLE.into(), RESPONDER_SHIM.into());
                write
                    .insert_session(&SessionRow { id, scope, shim_id, agent, ..SessionRow::default() })
                    .await?;
            }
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
    app.roster.changed.notify_one();
    Ok(())
}

/// True if a responder has come, gone or changed its place, model or destination since the last record.
async fn record_lineup(write: &mut Write, settings: &Settings, enrolled: &[SessionRow]) -> Result<bool> {
    let describe = |definition: &Definition| {
        let destination = match &definition.voice {
            Voice::Endpoint(endpoint) => endpoint.url.clone(),
            Voice::Command(program) => Some(program.name()),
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

/// For each responder, what was found or what is wrong. It spends nothing.
pub async fn check(app: &App) -> Vec<(String, Result<String, String>)> {
    let settings = app.settings();
    let checks = settings.responders.iter().map(async |definition| {
        let found = match &definition.voice {
            Voice::Endpoint(endpoint) => {
                async {
                    let service = definition.model(endpoint)?.service;
                    service.models(CHECK_WITHIN).await.map_err(|failure| failure.message)?;
                    Ok(format!("{} answers", service.address()))
                }
                .await
            }
            Voice::Command(program) => program.check(),
        };
        (format!("Responder {}", definition.name), found)
    });
    futures_util::future::join_all(checks).await
}
