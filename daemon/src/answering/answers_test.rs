//! What an agent's writes do to the card that it answers.

use rabbithole_wire::{
    AnswerOutcome, AnswerPart, BranchRequest, EVERY_HOLE, ErrorCode, NodePatch, NodeStatus, OpenSession,
    limits,
};

use super::{
    asks,
    fixture::{Daemon, Session, part, question},
    sessions,
};
use crate::cards::fixture::{HOLE, assert_refused};

/// An agent that holds the ask of the card `a`.
async fn answering() -> (Daemon, Session, BranchRequest) {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    let request = daemon.take(&agent).await;
    (daemon, agent, request)
}

#[tokio::test]
async fn a_last_part_that_repeats_what_was_streamed_is_not_doubled() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    for (streamed, last, whole) in [
        ("One ", "two.", "One two."),
        ("Two ", "Two three.", "Two three."),
        ("Three.\n\n", "Three.", "Three.\n\n"),
        ("Four.", "", "Four."),
        ("Five, five", "Five", "Five, fiveFive"),
    ] {
        let id = daemon.ask(streamed.trim()).await.node_id;
        let request = daemon.take(&agent).await;
        daemon.stream(&agent, &request, streamed).await;
        daemon.answer(&agent, &request, last).await;
        assert_eq!(daemon.body(&id).await, whole);
    }
}

#[tokio::test]
async fn a_write_sent_twice_counts_once_and_a_second_ending_is_a_duplicate() {
    let (daemon, agent, request) = answering().await;
    for part in [AnswerPart { partial: true, ..part(&request, "One. ") }, part(&request, "Two.")] {
        for _ in 0..2 {
            let receipt = daemon.answers.write(&agent.id, part.clone()).await.unwrap();
            assert_eq!(receipt.outcome, AnswerOutcome::Written);
        }
    }
    assert_eq!(daemon.answer(&agent, &request, "Three.").await, AnswerOutcome::Duplicate);
    assert_eq!(daemon.versions("a").await, [("One. Two.".into(), false)]);
}

#[tokio::test]
async fn a_part_that_is_refused_costs_nothing_of_the_answer() {
    let (daemon, agent, request) = answering().await;
    let write = async |part| daemon.answers.write(&agent.id, part).await;
    assert_refused(write(part(&request, " ")).await, ErrorCode::Invalid, "is empty");
    daemon.stream(&agent, &request, "Kept.").await;
    for partial in [true, false] {
        let too_much = AnswerPart { partial, ..part(&request, &"x".repeat(limits::CONTENT_BYTES)) };
        assert_refused(write(too_much).await, ErrorCode::TooLarge, "Split the text");
    }
    let unknown = AnswerPart { request_id: "unknown".into(), ..part(&request, "Text") };
    assert_refused(write(unknown).await, ErrorCode::NotFound, "`request_id` is unknown");
    assert_eq!(daemon.answer(&agent, &request, "").await, AnswerOutcome::Written);
    assert_eq!(daemon.body("a").await, "Kept.");
}

#[tokio::test]
async fn an_answer_names_its_card_unless_the_person_has() {
    let (daemon, agent, request) = answering().await;
    let finish = async |request: BranchRequest| {
        let titled = AnswerPart { title: Some("The agent's".into()), ..part(&request, "Text.") };
        daemon.answers.write(&agent.id, titled).await.unwrap();
        daemon.card("a").await
    };
    assert_eq!(daemon.card("a").await.title, "Why?");
    let card = finish(request).await;
    assert_eq!((&*card.title, card.unread, card.status()), ("The agent's", true, NodeStatus::Answered));

    daemon.edit("a", NodePatch { title: Some("Mine".into()), ..NodePatch::default() }).await.unwrap();
    daemon.ask_again("a").await.unwrap();
    assert_eq!(finish(daemon.take(&agent).await).await.title, "Mine");
}

#[tokio::test]
async fn only_the_holder_writes() {
    let (daemon, agent, request) = answering().await;
    let other = daemon.join("Claude").await;
    assert_eq!(daemon.answer(&other, &request, "Not mine.").await, AnswerOutcome::Cancelled);
    daemon.answer(&agent, &request, "Mine.").await;
    assert_eq!(daemon.body("a").await, "Mine.");
}

#[tokio::test]
async fn an_agent_that_mixes_up_its_sessions_is_put_right_and_loses_nothing() {
    let (daemon, on_hole, _) = answering().await;
    daemon.add_hole("other", "Other", "Text.").await;
    asks::ask(&daemon.db, &daemon.roster, "other", question("b")).await.unwrap();
    let on_all = daemon.open(&on_hole.agent, EVERY_HOLE).await.unwrap();
    let request = daemon.take(&on_all).await;
    let mixed_up = daemon.answers.write(&on_hole.id, part(&request, "Text")).await;
    assert_refused(mixed_up, ErrorCode::Invalid, &on_all.id);

    let by_its_hole = daemon.open(&on_hole.agent, "other").await.unwrap();
    assert_eq!(by_its_hole.id, on_all.id);
    assert_eq!(daemon.take(&by_its_hole).await.request_id, request.request_id);
}

#[tokio::test]
async fn starting_over_leaves_nothing_of_what_was_streamed() {
    let (daemon, agent, request) = answering().await;
    daemon.stream(&agent, &request, "Let me think.").await;
    daemon.answers.start_over(&agent.id, &request.request_id).await.unwrap();
    daemon.answer(&agent, &request, "So.").await;
    assert_eq!(daemon.versions("a").await, [("So.".into(), false)]);
}

#[tokio::test]
async fn each_card_keeps_its_own_image_however_its_writer_attached_one_under_a_taken_name() {
    const SHOWN: &str = "![Figure](asset:fig.svg)";
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    let begin = async |id: &str| {
        daemon.ask(id).await;
        daemon.take(&agent).await
    };
    // The image holds the id of its card.
    let attach = async |request: &BranchRequest, text: &str, partial: bool| {
        let assets = daemon.attachment("fig.svg", &request.node_id);
        daemon.answers.write(&agent.id, AnswerPart { assets, partial, ..part(request, text) }).await.unwrap();
    };
    attach(&begin("first").await, SHOWN, false).await;
    attach(&begin("whole").await, SHOWN, false).await;

    let request = begin("early").await;
    attach(&request, "Soon: ", true).await;
    daemon.stream(&agent, &request, SHOWN).await;
    assert_eq!(daemon.image_in("early").await, "early");
    daemon.answer(&agent, &request, &format!("Soon: {SHOWN}")).await;

    let (request, (start, end)) = (begin("split").await, SHOWN.split_at(SHOWN.len() - 5));
    daemon.stream(&agent, &request, start).await;
    attach(&request, end, false).await;

    let (hole_id, assets) = (HOLE.into(), daemon.attachment("fig.svg", "resumed"));
    let open = OpenSession { agent: agent.agent.clone(), hole_id, assets, ..OpenSession::default() };
    sessions::open(&daemon.db, &daemon.roster, &daemon.cache, open).await.unwrap();
    daemon.answer(&agent, &begin("resumed").await, SHOWN).await;

    for id in ["first", "whole", "early", "split", "resumed"] {
        assert_eq!(daemon.image_in(id).await, id);
    }
    assert_eq!(daemon.body("first").await, SHOWN);
}
