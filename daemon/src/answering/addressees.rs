//! Who may take an ask.
//!
//! An agent's id lasts only as long as its process or chat, but to the person it is the same Codex when it
//! comes back. So an agent that joins a hole takes the place of those of its host that have left.

use rabbithole_wire::AgentRef;

use super::{attendance, roster::Roster};
use crate::{
    changes::Write,
    error::{Error, Result},
    input,
    settings::responder_id,
    store::{Naming, SessionRow, Tx},
};

#[derive(Default)]
pub struct Audience {
    pub addressed_to: Option<AgentRef>,
    pub not_for: Option<AgentRef>,
}

impl Audience {
    /// With the agent that the person named, if they named one, and with each agent as it is known today.
    pub async fn chosen(
        self,
        write: &mut Write,
        roster: &Roster,
        hole_id: &str,
        agent_id: Option<String>,
    ) -> Result<Self> {
        let addressed_to = match input::given(agent_id) {
            Some(agent_id) => Some(named(write, roster, &agent_id).await?),
            None => self.addressed_to,
        };
        Ok(match (addressed_to, self.not_for) {
            (Some(agent), _) => Self {
                addressed_to: Some(today(write, roster, hole_id, agent, Naming::Addressee).await?),
                not_for: None,
            },
            (None, Some(agent)) => Self {
                addressed_to: None,
                not_for: Some(today(write, roster, hole_id, agent, Naming::Excluded).await?),
            },
            (None, None) => Self::default(),
        })
    }

    pub fn is_responder(&self, roster: &Roster) -> bool {
        self.addressed_to.as_ref().is_some_and(|agent| roster.responder(&agent.id).is_some())
    }
}

/// A responder also goes by its bare name.
async fn named(write: &mut Write, roster: &Roster, agent_id: &str) -> Result<AgentRef> {
    if let Some(responder) = roster.responder(&responder_id(agent_id)) {
        return Ok(responder);
    }
    let unknown = || {
        Error::not_found(format!(
            "No agent or responder is known as {agent_id:?}. Leave it out to ask anyone."
        ))
    };
    Ok(write.latest_session(agent_id, None).await?.ok_or_else(unknown)?.agent)
}

/// Agents that are here together have different names, so a namesake came after the other had gone.
async fn today(
    write: &mut Write,
    roster: &Roster,
    hole_id: &str,
    agent: AgentRef,
    naming: Naming,
) -> Result<AgentRef> {
    let attached = attached(write, roster).await?;
    if !has_left(write, roster, &agent, naming, &attached).await? {
        return Ok(agent);
    }
    let heir =
        attached.into_iter().find(|session| session.serves(hole_id) && session.agent.name == agent.name);
    Ok(heir.map_or(agent, |session| session.agent))
}

/// Hands a session that is joining its hole what was meant for, or kept from, agents of `host` that have left.
pub async fn inherit_asks(
    write: &mut Write,
    roster: &Roster,
    joining: &SessionRow,
    host: &str,
) -> Result<()> {
    let attached = attached(write, roster).await?;
    if attached.iter().any(|session| session.id == joining.id) {
        return Ok(());
    }
    for naming in [Naming::Addressee, Naming::Excluded] {
        for agent in write.named_agents(joining.hole_id(), naming).await? {
            if agent.id != joining.agent.id
                && is_of_host(&agent.name, host)
                && has_left(write, roster, &agent, naming, &attached).await?
            {
                write.replace_named_agent(joining.hole_id(), naming, &agent.id, &joining.agent).await?;
            }
        }
    }
    Ok(())
}

async fn attached(tx: &mut Tx, roster: &Roster) -> Result<Vec<SessionRow>> {
    Ok(attendance::attendees(roster, tx).await?.into_iter().map(|attendee| attendee.session).collect())
}

/// Nobody takes a responder's place. An author that could still come back itself stays excluded.
async fn has_left(
    write: &mut Write,
    roster: &Roster,
    agent: &AgentRef,
    naming: Naming,
    attached: &[SessionRow],
) -> Result<bool> {
    let is_responder = agent.id.starts_with(&responder_id(""));
    if is_responder || attached.iter().any(|session| session.agent.id == agent.id) {
        return Ok(false);
    }
    Ok(match naming {
        Naming::Addressee => true,
        Naming::Excluded => {
            let last = write.latest_session(&agent.id, None).await?;
            last.is_none_or(|session| !roster.has_lifeline(&session.shim_id))
        }
    })
}

/// Such as `Codex` or `Codex 2`.
fn is_of_host(name: &str, host: &str) -> bool {
    let is_number = |rest: &str| rest.strip_prefix(' ').is_some_and(|number| number.parse::<u32>().is_ok());
    name.strip_prefix(host).is_some_and(|rest| rest.is_empty() || is_number(rest))
}
