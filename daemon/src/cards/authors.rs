//! The names that agents write under.

use std::collections::HashSet;

use rabbithole_wire::{Agent, AgentRef, limits};

use crate::{error::Result, input, store::Tx, text};

const AGENT_NAME_CHARS: usize = 60;

pub fn host_name(agent: &Agent) -> String {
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
