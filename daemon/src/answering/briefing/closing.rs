//! The end of a session.

use rabbithole_wire::{CloseReason, EVERY_HOLE, SessionClosed};

use super::{
    budget::{Budget, FIELD_NAMES, size},
    notes,
};
use crate::{
    error::Result,
    input::non_empty,
    store::{SessionRow, Tx},
};

pub async fn session_closed(
    tx: &mut Tx,
    session: &SessionRow,
    reason: CloseReason,
    budget: usize,
) -> Result<SessionClosed> {
    let mut closed = SessionClosed {
        session_id: session.id.clone(),
        hole_id: Some(session.scope.clone()),
        reason,
        ..SessionClosed::default()
    };
    if session.scope != EVERY_HOLE {
        let mut budget = Budget::new(budget.saturating_sub(size(&closed) + FIELD_NAMES));
        closed.notes = non_empty(notes::fit(&mut budget, notes::all(tx, &session.scope).await?));
        closed.truncated = budget.was_cut();
    }
    Ok(closed)
}
