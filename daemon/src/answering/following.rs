//! An agent that opened one hole gets the asks of the others too, once the person says so.

use rabbithole_wire::{AttachedAgent, AttachedAgents, EVERY_HOLE};

use super::{attendance, roster::Roster};
use crate::{
    changes::Database,
    error::{Error, Result},
    store::{Durability, SessionRow, Tx},
};

async fn sessions_of_one_hole(roster: &Roster, tx: &mut Tx) -> Result<Vec<SessionRow>> {
    let sessions = attendance::attendees(roster, tx).await?.into_iter().map(|attendee| attendee.session);
    Ok(sessions.filter(|session| session.scope != EVERY_HOLE && session.close_reason.is_none()).collect())
}

/// Each agent once, with the hole that it came to last.
pub async fn agents(db: &Database, roster: &Roster) -> Result<AttachedAgents> {
    let (mut tx, mut agents) = (db.read().await?, Vec::<AttachedAgent>::new());
    for SessionRow { agent, scope, following, .. } in
        sessions_of_one_hole(roster, &mut tx).await?.into_iter().rev()
    {
        if agents.iter().all(|listed| listed.id != agent.id) {
            let hole_title = tx.hole(&scope).await?.map(|hole| hole.title).unwrap_or_default();
            agents.push(AttachedAgent {
                id: agent.id,
                name: agent.name,
                hole_id: scope,
                hole_title,
                following,
            });
        }
    }
    Ok(AttachedAgents { agents })
}

pub async fn set(db: &Database, roster: &Roster, agent_id: &str, following: bool) -> Result<()> {
    let mut write = db.write(Durability::Synced).await?;
    if sessions_of_one_hole(roster, &mut write).await?.iter().all(|session| session.agent.id != agent_id) {
        return Err(Error::not_found("That agent has left. Ask it to resume a hole."));
    }
    // Also those that it is away from, since it may come back to one.
    let mut sessions = write.live_sessions().await?;
    sessions.retain(|session| session.agent.id == agent_id && session.scope != EVERY_HOLE);
    for session in sessions {
        write.set_following(&session.id, following).await?;
        write.wake(&session.id);
    }
    write.commit().await
}
