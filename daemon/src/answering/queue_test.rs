//! Which agent gets which ask, and what is kept of an attempt that fails.

use rabbithole_wire::{AnswerOutcome, EVERY_HOLE, ErrorCode, NewAsk, NodePatch, NodeStatus};

use super::{
    asks,
    fixture::{Daemon, question},
    queue::MOST_FAILURES,
};
use crate::cards::fixture::{assert_refused, next_millisecond};

fn showing(version: u32) -> NodePatch {
    NodePatch { version: Some(version), ..NodePatch::default() }
}

#[tokio::test]
async fn the_parents_author_comes_first_and_then_the_longest_wait() {
    let daemon = Daemon::new().await;
    let (first, second, author) = (daemon.join("A").await, daemon.join("B").await, daemon.join("C").await);
    daemon.answered("parent", &author, "Mine.").await;
    let calls = [daemon.wait(&first).await, daemon.wait(&second).await, daemon.wait(&author).await];
    for id in ["for the author", "for the first", "for the second"] {
        daemon.ask_with(NewAsk { parent_node_id: Some("parent".into()), ..question(id) }).await.unwrap();
    }
    for (call, id) in calls.into_iter().zip(["for the first", "for the second", "for the author"]) {
        assert_eq!(call.request().await.node_id, id);
    }
}

#[tokio::test]
async fn an_agent_takes_the_oldest_ask_of_the_holes_that_it_serves() {
    let daemon = Daemon::new().await;
    daemon.add_hole("other", "Other", "Text.").await;
    for id in ["1", "3"] {
        next_millisecond();
        asks::ask(&daemon.db, &daemon.roster, "other", question(id)).await.unwrap();
        daemon.ask(&format!("after {id}")).await;
    }
    assert_eq!(daemon.take(&daemon.join("On one hole").await).await.node_id, "after 1");
    let on_all = daemon.join_on(EVERY_HOLE, "On all").await;
    for id in ["1", "3", "after 3"] {
        let request = daemon.take(&on_all).await;
        assert_eq!(request.node_id, id);
        daemon.answer(&on_all, &request, "So.").await;
    }
}

#[tokio::test]
async fn listening_while_holding_an_ask_gives_it_again_as_a_new_attempt_once_text_was_sent() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    daemon.ask("b").await;
    let first = daemon.take(&agent).await;
    assert_eq!(daemon.take(&agent).await.request_id, first.request_id);

    daemon.stream(&agent, &first, "Lost thread").await;
    let again = daemon.take(&agent).await;
    assert_eq!((&*again.node_id, &*daemon.body("a").await), ("a", "Lost thread"));
    assert_eq!(daemon.stream(&agent, &first, " found").await, AnswerOutcome::Cancelled);
    daemon.stream(&agent, &again, "Afresh").await;
    assert_eq!(daemon.body("a").await, "Afresh");
    assert_eq!(daemon.versions("a").await, [("Lost thread".into(), true)]);
}

#[tokio::test]
async fn an_ask_that_keeps_failing_waits_for_the_person() {
    let daemon = Daemon::new().await;
    daemon.ask("fatal").await;
    for _ in 0..2 {
        for _ in 0..MOST_FAILURES {
            let agent = daemon.join("Codex").await;
            daemon.take(&agent).await;
            daemon.leave(&agent).await;
        }
        let card = daemon.card("fatal").await;
        assert_eq!(card.status(), NodeStatus::Stopped);
        assert!(card.ask.unwrap().problem.unwrap().contains("Ask again"));
        assert!(daemon.has_nothing_for(&daemon.join("Claude").await).await);
        daemon.ask_again("fatal").await.unwrap();
    }
}

#[tokio::test]
async fn stopping_keeps_the_text_so_far_and_asking_again_keeps_it_as_a_version() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    let request = daemon.take(&agent).await;
    daemon.stream(&agent, &request, "Half").await;
    daemon.stop("a").await.unwrap();
    assert_eq!(daemon.answer(&agent, &request, " more").await, AnswerOutcome::Cancelled);
    assert_eq!((daemon.card("a").await.status(), &*daemon.body("a").await), (NodeStatus::Stopped, "Half"));

    daemon.ask_again("a").await.unwrap();
    daemon.answer(&agent, &daemon.take(&agent).await, "Whole").await;
    assert_eq!(daemon.versions("a").await, [("Half".into(), true), ("Whole".into(), false)]);
    for (version, status) in [(1, NodeStatus::Stopped), (2, NodeStatus::Answered)] {
        daemon.edit("a", showing(version)).await.unwrap();
        assert_eq!(daemon.card("a").await.status(), status);
    }
    assert_refused(daemon.edit("a", showing(3)).await, ErrorCode::NotFound, "no version 3");
}

#[tokio::test]
async fn a_card_keeps_its_answer_and_author_until_another_attempt_has_text() {
    let daemon = Daemon::new().await;
    let (codex, claude) = (daemon.join("Codex").await, daemon.join("Claude").await);
    let shown =
        async || format!("{} by {}", daemon.body("a").await, daemon.card("a").await.author.unwrap().name);
    daemon.answered("a", &codex, "Good").await;
    daemon.ask_again("a").await.unwrap();
    let request = daemon.take(&claude).await;
    daemon.stream(&claude, &request, "").await;
    assert_eq!(shown().await, "Good by Codex");

    daemon.stream(&claude, &request, "Half").await;
    assert_eq!(shown().await, "Half by Claude");
    assert_refused(daemon.edit("a", showing(1)).await, ErrorCode::Conflict, "Stop it first");
    daemon.leave(&claude).await;
    assert_eq!(shown().await, "Good by Codex");
    assert_eq!(daemon.card("a").await.status(), NodeStatus::Pending);
}

#[tokio::test]
async fn an_attempt_that_is_cut_short_gives_way_to_the_version_that_the_person_had_chosen() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.answered("a", &agent, "Good").await;
    daemon.ask_again("a").await.unwrap();
    daemon.answer(&agent, &daemon.take(&agent).await, "Good, and more").await;
    assert_eq!(daemon.body("a").await, "Good, and more");

    daemon.edit("a", showing(1)).await.unwrap();
    daemon.ask_again("a").await.unwrap();
    daemon.stream(&agent, &daemon.take(&agent).await, "Half").await;
    daemon.stop("a").await.unwrap();
    let card = daemon.card("a").await;
    assert_eq!((card.status(), card.version, card.version_count), (NodeStatus::Answered, 1, 3));
    assert_eq!(daemon.body("a").await, "Good");
}
