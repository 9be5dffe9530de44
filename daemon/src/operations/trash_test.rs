//! What deleting and restoring do to asks and sessions.

use rabbithole_wire::{AnswerOutcome, CloseReason, EVERY_HOLE, NewAsk};

use super::trash;
use crate::{
    answering::fixture::{Daemon, close_reason, part, question},
    cards::fixture::{HOLE, ROOT},
};

#[tokio::test]
async fn a_deleted_branch_drops_the_answer_under_way_and_comes_back_with_its_ask() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.add_note("branch", ROOT, "Text").await;
    daemon.ask_with(NewAsk { parent_node_id: Some("branch".into()), ..question("a") }).await.unwrap();
    let request = daemon.take(&agent).await;
    daemon.stream(&agent, &request, "Start").await;

    trash::delete_card(&daemon.db, &daemon.roster, HOLE, "branch").await.unwrap();
    let receipt = daemon.answers.write(&agent.id, part(&request, " and end")).await.unwrap();
    assert_eq!((receipt.outcome, receipt.node_id), (AnswerOutcome::Cancelled, None));

    let call = daemon.wait(&agent).await;
    trash::restore_card(&daemon.db, HOLE, "branch").await.unwrap();
    assert_eq!(call.request().await.node_id, "a");
    assert_eq!(daemon.versions("a").await, [("Start".into(), true)]);
}

#[tokio::test]
async fn a_deleted_hole_ends_its_own_sessions_and_offers_its_asks_when_restored() {
    let daemon = Daemon::new().await;
    let (on_hole, on_all) = (daemon.join("Codex").await, daemon.join_on(EVERY_HOLE, "Claude").await);
    daemon.ask("a").await;
    let request = daemon.take(&on_all).await;
    let call = daemon.wait(&on_hole).await;

    trash::delete_hole(&daemon.db, &daemon.roster, HOLE).await.unwrap();
    assert_eq!(close_reason(call.event().await), Some(CloseReason::Deleted));
    assert_eq!(daemon.answer(&on_all, &request, "Late").await, AnswerOutcome::Cancelled);

    let call = daemon.wait(&on_all).await;
    trash::restore_hole(&daemon.db, HOLE).await.unwrap();
    assert_eq!(call.request().await.node_id, "a");
}
