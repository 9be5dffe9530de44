//! How sessions begin and end.

use rabbithole_wire::{Agent, AnswerOutcome, AskState, CloseReason, EVERY_HOLE, ErrorCode};

use super::{
    attendance,
    fixture::{Daemon, close_reason},
    sessions,
};
use crate::cards::fixture::{HOLE, assert_refused};

async fn names_of_those_here(daemon: &Daemon) -> Vec<String> {
    let attendees =
        attendance::attendees(&daemon.roster, &mut daemon.db.read().await.unwrap()).await.unwrap();
    attendees.into_iter().map(|attendee| attendee.session.agent.name).collect()
}

#[tokio::test]
async fn an_agent_keeps_its_session_and_its_name_and_a_namesake_is_numbered() {
    let daemon = Daemon::new().await;
    let (first, second) = (daemon.join("Codex").await, daemon.join("Codex").await);
    assert_eq!(daemon.open(&second.agent, HOLE).await.unwrap().id, second.id);
    assert_eq!(names_of_those_here(&daemon).await, ["Codex", "Codex 2"]);
    daemon.leave(&first).await;
    daemon.join("Codex").await;
    assert_eq!(names_of_those_here(&daemon).await, ["Codex 2", "Codex"]);
    assert_refused(daemon.open(&second.agent, "nowhere").await.map(drop), ErrorCode::NotFound, "no hole");
}

#[tokio::test]
async fn an_ask_is_saved_only_when_no_agent_is_attached() {
    let daemon = Daemon::new().await;
    daemon.ask("before").await;
    let agent = daemon.join("Codex").await;
    daemon.ask("between calls").await;
    daemon.leave(&agent).await;
    daemon.ask("after").await;
    for (id, is_saved) in [("before", true), ("between calls", false), ("after", true)] {
        assert_eq!(daemon.card(id).await.ask.unwrap().saved, is_saved, "{id}");
    }
}

#[tokio::test]
async fn a_close_between_two_calls_arrives_once_and_the_next_open_is_a_new_session() {
    let daemon = Daemon::new().await;
    let first = daemon.join("Codex").await;
    sessions::done(&daemon.db, HOLE).await.unwrap();
    daemon.ask("after Done").await;
    assert_eq!(daemon.open(&first.agent, HOLE).await.unwrap().id, first.id);
    assert_eq!(close_reason(daemon.listen(&first).await), Some(CloseReason::Done));
    let second = daemon.open(&first.agent, HOLE).await.unwrap();
    assert_ne!(second.id, first.id);
    assert!(daemon.take(&second).await.saved);
}

#[tokio::test]
async fn after_done_an_answer_under_way_finishes_and_queued_asks_stay() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    let request = daemon.take(&agent).await;
    daemon.ask("queued").await;
    sessions::done(&daemon.db, HOLE).await.unwrap();
    daemon.stream(&agent, &request, "Still ").await;
    assert_eq!(daemon.answer(&agent, &request, "wanted.").await, AnswerOutcome::Written);
    assert_eq!(close_reason(daemon.listen(&agent).await), Some(CloseReason::Done));
    assert_eq!(daemon.body("a").await, "Still wanted.");
    assert_eq!(daemon.db.read().await.unwrap().count_queued_asks().await.unwrap(), 1);
    assert_eq!(names_of_those_here(&daemon).await, [""; 0]);
}

#[tokio::test]
async fn an_agent_on_every_hole_outlasts_done() {
    let daemon = Daemon::new().await;
    let call = daemon.wait(&daemon.join_on(EVERY_HOLE, "Codex").await).await;
    sessions::done(&daemon.db, HOLE).await.unwrap();
    daemon.ask("a").await;
    assert_eq!(call.request().await.node_id, "a");
}

#[tokio::test]
async fn no_ask_moves_to_another_chat_of_a_dead_shim() {
    let daemon = Daemon::new().await;
    let holder = daemon.join("Codex").await;
    let other_chat = Agent { chat_id: Some("other".into()), ..holder.agent.clone() };
    let other_chat = daemon.open(&other_chat, HOLE).await.unwrap();
    daemon.ask("a").await;
    daemon.take(&holder).await;
    let call = daemon.wait(&other_chat).await;
    daemon.leave(&holder).await;
    assert_eq!(close_reason(call.event().await), Some(CloseReason::AgentExited));
    let ask = daemon.db.read().await.unwrap().ask(daemon.card("a").await.key).await.unwrap().unwrap();
    assert_eq!((ask.state, ask.failures), (AskState::Queued, 1));
}

#[tokio::test]
async fn an_agent_that_was_given_up_for_dead_carries_on_when_it_calls() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.leave(&agent).await;
    daemon.ask("a").await;
    daemon.roster.lifeline_opened(&agent.agent.shim_id);
    assert_eq!(daemon.take(&agent).await.node_id, "a");
}
