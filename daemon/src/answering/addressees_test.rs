//! Asks that are meant for one agent, or kept from one.

use rabbithole_wire::{EVERY_HOLE, ErrorCode, NewAsk, Readdress};

use super::{
    asks,
    fixture::{Daemon, Session, question},
};
use crate::cards::fixture::{HOLE, ROOT, assert_refused};

fn question_for(session: &Session, id: &str) -> NewAsk {
    NewAsk { agent_id: Some(session.agent.id()), ..question(id) }
}

fn second_opinion_of(id: &str) -> NewAsk {
    NewAsk { id: Some("second".into()), second_opinion_of: Some(id.into()), ..NewAsk::default() }
}

#[tokio::test]
async fn an_addressed_ask_waits_for_its_agent_until_the_person_offers_it_to_anyone() {
    let daemon = Daemon::new().await;
    let (codex, claude) = (daemon.join("Codex").await, daemon.join("Claude").await);
    let call = daemon.wait(&claude).await;
    daemon.ask_with(question_for(&codex, "a")).await.unwrap();
    daemon.leave(&codex).await;
    let card = daemon.card("a").await;
    assert_eq!((card.author, &*card.ask.unwrap().addressed_to.unwrap().name), (None, "Codex"));
    asks::readdress(&daemon.db, &daemon.roster, HOLE, "a", Readdress::default()).await.unwrap();
    assert_eq!(call.request().await.node_id, "a");

    let unknown = NewAsk { agent_id: Some("nobody".into()), ..question("b") };
    assert_refused(daemon.ask_with(unknown).await, ErrorCode::NotFound, "Leave it out to ask anyone");
}

#[tokio::test]
async fn an_ask_goes_to_its_addressee_again_after_a_stop_or_an_answer_also_once_that_has_come_back() {
    let daemon = Daemon::new().await;
    let (codex, claude) = (daemon.join("Codex").await, daemon.join("Claude").await);
    daemon.ask_with(question_for(&codex, "a")).await.unwrap();
    daemon.stop("a").await.unwrap();
    daemon.ask_again("a").await.unwrap();
    assert!(daemon.has_nothing_for(&claude).await);
    daemon.answer(&codex, &daemon.take(&codex).await, "Yes.").await;

    daemon.leave(&codex).await;
    let back = daemon.join("Codex").await;
    daemon.ask_again("a").await.unwrap();
    assert!(daemon.has_nothing_for(&claude).await);
    assert_eq!(daemon.take(&back).await.node_id, "a");

    // A draft may still name the one that left.
    daemon.ask_with(question_for(&codex, "draft")).await.unwrap();
    let heir = daemon.card("draft").await.ask.unwrap().addressed_to.unwrap();
    assert_eq!((heir.id, &*heir.name), (back.agent.id(), "Codex"));
}

#[tokio::test]
async fn an_ask_saved_for_an_agent_that_left_goes_to_the_next_of_its_host_to_join() {
    for scope in [HOLE, EVERY_HOLE] {
        let daemon = Daemon::new().await;
        let (first, second) = (daemon.join("Codex").await, daemon.join("Codex").await);
        daemon.leave(&second).await;
        daemon.ask_with(question_for(&second, "a")).await.unwrap();

        // One that was here all along is another agent, and so is one of another host.
        assert!(daemon.has_nothing_for(&daemon.open(&first.agent, HOLE).await.unwrap()).await);
        assert!(daemon.has_nothing_for(&daemon.join("Claude").await).await);
        let daemon = daemon.restart().await;
        assert_eq!(daemon.take(&daemon.join_on(scope, "Codex").await).await.node_id, "a", "on {scope}");
    }
}

#[tokio::test]
async fn a_second_opinion_sits_beside_the_first_and_never_goes_to_its_author() {
    let daemon = Daemon::new().await;
    let author = daemon.join("Codex").await;
    daemon.answered("first", &author, "One opinion.").await;
    let call = daemon.wait(&author).await;
    daemon.ask_with(second_opinion_of("first")).await.unwrap();
    assert_eq!(daemon.card("second").await.author, None);
    call.hang_up().await;

    daemon.stop("second").await.unwrap();
    daemon.ask_again("second").await.unwrap();
    assert!(daemon.has_nothing_for(&author).await);
    daemon.leave(&author).await;
    assert!(daemon.has_nothing_for(&daemon.join("Codex").await).await);

    let request = daemon.take(&daemon.join("Claude").await).await;
    assert_eq!([request.node_id, request.parent_node_id, request.question], ["second", ROOT, "Why?"]);
}

#[tokio::test]
async fn only_an_answer_has_a_second_opinion() {
    let daemon = Daemon::new().await;
    assert_refused(daemon.ask_with(second_opinion_of(ROOT)).await, ErrorCode::Invalid, "Ask anew");
}
