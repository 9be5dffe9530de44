//! Which sessions have an agent behind them.

use super::roster::{Attendee, Roster};
use crate::{
    error::Result,
    store::{SessionRow, Tx},
};

pub async fn attendees(roster: &Roster, tx: &mut Tx) -> Result<Vec<Attendee>> {
    Ok(roster.attendees(tx.live_sessions().await?))
}

/// The open sessions that are attached, or whose shim still has time to come back after a restart.
pub async fn expected(roster: &Roster, tx: &mut Tx) -> Result<Vec<SessionRow>> {
    let mut open = tx.live_sessions().await?;
    open.retain(|session| session.close_reason.is_none());
    let (here, away) = open.into_iter().partition(|session| roster.has_lifeline(&session.shim_id));
    let attached = roster.attendees(here);
    Ok(attached.into_iter().map(|attendee| attendee.session).chain::<Vec<_>>(away).collect())
}

pub async fn anyone_attached(roster: &Roster, tx: &mut Tx, hole_id: &str) -> Result<bool> {
    if roster.has_responder_on_standby() {
        return Ok(true);
    }
    let attendees = attendees(roster, tx).await?;
    Ok(attendees
        .iter()
        .any(|Attendee { session, .. }| session.close_reason.is_none() && session.serves(hole_id)))
}
