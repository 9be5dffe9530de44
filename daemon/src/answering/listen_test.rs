//! How a blocked call ends. `operations::model_test` tries these in random orders.

use std::time::Duration;

use rabbithole_wire::{AnswerOutcome, AskState, CloseReason, ErrorCode, Event};

use super::{
    fixture::{Daemon, Session, close_reason},
    sessions,
};
use crate::cards::fixture::{HOLE, assert_refused};

#[tokio::test]
async fn a_call_that_runs_out_of_time_is_offered_nothing_more() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let event = daemon.call(&agent, Duration::from_millis(1)).event().await;
    assert_eq!(event, Event::KeepListening { session_id: agent.id, hole_id: HOLE.into() });
    daemon.ask("a").await;
    assert_eq!(daemon.card("a").await.ask.unwrap().state, AskState::Queued);
}

#[tokio::test]
async fn a_second_call_takes_over_from_the_first() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let (first, second) = (daemon.wait(&agent).await, daemon.wait(&agent).await);
    assert!(matches!(first.event().await, Event::AlreadyListening { .. }));
    daemon.ask("a").await;
    assert_eq!(second.request().await.node_id, "a");
}

#[tokio::test]
async fn the_ask_of_an_abandoned_call_goes_to_the_next_that_waits() {
    let daemon = Daemon::new().await;
    let (codex, claude) = (daemon.join("Codex").await, daemon.join("Claude").await);
    let (cancelled, next) = (daemon.wait(&codex).await, daemon.wait(&claude).await);
    let (asked, call_id) = (daemon.ask("a").await, cancelled.id.clone());
    cancelled.request().await;
    daemon.calls.abandon(&codex.id, &call_id).await.unwrap();
    assert_eq!(next.request().await.request_id, asked.request_id);
    assert_eq!(daemon.card("a").await.author.unwrap().name, "Claude");
}

#[tokio::test]
async fn abandoning_an_earlier_call_undoes_nothing_of_a_later_one() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let (earlier, later) = (daemon.wait(&agent).await, daemon.wait(&agent).await);
    daemon.calls.abandon(&agent.id, &earlier.id).await.unwrap();
    daemon.ask("a").await;
    let request = later.request().await;
    daemon.calls.abandon(&agent.id, &earlier.id).await.unwrap();
    assert_eq!(daemon.answer(&agent, &request, "Mine.").await, AnswerOutcome::Written);
}

#[tokio::test]
async fn a_close_that_an_abandoned_call_carried_is_still_owed() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let call = daemon.wait(&agent).await;
    let call_id = call.id.clone();
    sessions::done(&daemon.db, HOLE).await.unwrap();
    assert_eq!(close_reason(call.event().await), Some(CloseReason::Done));
    daemon.calls.abandon(&agent.id, &call_id).await.unwrap();
    let again = daemon.open(&agent.agent, HOLE).await.unwrap();
    assert_eq!(close_reason(daemon.listen(&again).await), Some(CloseReason::Done));
}

#[tokio::test]
async fn a_restart_tells_a_call_to_come_back_and_a_stop_does_not() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let mut call = daemon.wait(&agent).await;
    daemon.calls.shutdown.cancel();
    assert_refused(call.returned().await, ErrorCode::Restarting, "Try again");

    let daemon = daemon.restart().await;
    let call = daemon.wait(&agent).await;
    daemon.calls.shutdown.mark_as_stop();
    daemon.calls.shutdown.cancel();
    assert_eq!(close_reason(call.event().await), Some(CloseReason::Stopped));
}

#[tokio::test]
async fn a_session_that_is_unknown_is_closed() {
    let daemon = Daemon::new().await;
    let unknown = Session { id: "unknown".into(), ..daemon.join("Codex").await };
    assert_eq!(close_reason(daemon.listen(&unknown).await), Some(CloseReason::SessionClosed));
}
