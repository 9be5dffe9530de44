//! What a person may ask, and what asking again and stopping do.

use rabbithole_wire::{AnswerOutcome, AskAgain, ErrorCode, NewAsk, NodeKind, NodeStatus, limits};
use serde_json::json;

use super::{
    asks,
    fixture::{Daemon, question, unless_stuck},
};
use crate::cards::fixture::{HOLE, ROOT, assert_refused};

#[tokio::test]
async fn an_ask_sent_twice_is_one_card_and_one_answer() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    assert_eq!(daemon.ask("a").await, daemon.ask("a").await);
    let request = daemon.take(&agent).await;
    daemon.stream(&agent, &request, "Because ").await;
    assert_eq!(daemon.answer(&agent, &request, "it is.").await, AnswerOutcome::Written);
    assert_eq!(daemon.ask("a").await.request_id, request.request_id);
    assert_eq!(daemon.body("a").await, "Because it is.");
}

#[tokio::test]
async fn an_ask_that_cannot_be_made_says_why() {
    let daemon = Daemon::new().await;
    daemon.add_note("note", ROOT, "Mine").await;
    assert_refused(daemon.ask_with(question("note")).await, ErrorCode::Conflict, "not an ask");
    let blank = NewAsk { question: " ".into(), ..question("a") };
    assert_refused(daemon.ask_with(blank).await, ErrorCode::Invalid, "pick a lens");
    let orphan = NewAsk { parent_node_id: Some("nowhere".into()), ..question("a") };
    assert_refused(daemon.ask_with(orphan).await, ErrorCode::NotFound, "no card");
    let without_image = NewAsk { attachments: Some(vec!["lost.png".into()]), ..question("a") };
    assert_refused(daemon.ask_with(without_image).await, ErrorCode::Invalid, "Upload it first");
    assert_refused(daemon.ask_with(question("..")).await, ErrorCode::Invalid, "Use a UUID");
    assert_eq!(daemon.card_ids().await, [ROOT, "note"]);
}

#[tokio::test]
async fn no_part_of_an_ask_is_without_a_limit() {
    let daemon = Daemon::new().await;
    let over = |limit: usize| "é".repeat(limit + 1);
    let quads = vec![[[0, 1], [1, 1], [1, 0], [0, 0]]; limits::SELECTION_BOXES + 1];
    let boxes = json!({ "pdf": { "kind": "text", "fragments": [{ "page": 1, "quads": quads }] } });
    for (field, value, words) in [
        ("id", json!(over(limits::ID_CHARS)), "`id` is over 200"),
        ("question", json!(over(limits::QUESTION_CHARS)), "`question` is over 100000"),
        ("selected_text", json!(over(limits::SELECTION_CHARS)), "`selected_text` is over 200000"),
        ("anchor", json!({ "suffix": over(limits::SELECTION_CHARS) }), "`selected_text` is over 200000"),
        ("anchor", boxes, "20000 selected boxes"),
        ("attachments", json!(vec!["a.png"; limits::ATTACHMENTS_PER_ASK + 1]), "8 images"),
        ("synthesis", json!(vec!["a"; limits::SYNTHESIS_CARDS + 1]), "1000 cards"),
        ("synthesis", json!([over(limits::ID_CHARS)]), "`synthesis` is over 200"),
    ] {
        let mut new = json!({ "question": "Why?" });
        new[field] = value;
        assert_refused(
            daemon.ask_with(serde_json::from_value(new).unwrap()).await,
            ErrorCode::TooLarge,
            words,
        );
    }
    assert_eq!(daemon.card_ids().await, [ROOT]);
}

#[tokio::test]
async fn asking_again_is_refused_while_pending_unless_it_repeats_the_same_request() {
    let daemon = Daemon::new().await;
    let again = async |id: &str| {
        let again = AskAgain { id: Some("retry".into()), agent_id: None };
        asks::ask_again(&daemon.db, &daemon.roster, HOLE, id, again).await
    };
    daemon.ask("a").await;
    assert_refused(again("a").await, ErrorCode::Conflict, "Stop it first");
    assert_refused(again(ROOT).await, ErrorCode::Invalid, "Ask a follow-up");
    daemon.stop("a").await.unwrap();
    assert_eq!(again("a").await.unwrap(), again("a").await.unwrap());
    assert_refused(again(ROOT).await, ErrorCode::Conflict, "another card");
    assert_eq!(daemon.take(&daemon.join("Codex").await).await.request_id, "retry");
}

#[tokio::test]
async fn a_note_that_is_asked_becomes_the_question() {
    let daemon = Daemon::new().await;
    daemon.add_note("note", ROOT, " Is it so? ").await;
    daemon.ask_again("note").await.unwrap();
    let card = daemon.card("note").await;
    assert_eq!((card.kind, &*card.title, &*daemon.body("note").await), (NodeKind::Answer, "Is it so?", ""));
    assert_eq!(daemon.take(&daemon.join("Codex").await).await.question, "Is it so?");

    daemon.add_note("long", ROOT, &"x".repeat(limits::QUESTION_CHARS + 1)).await;
    assert_refused(daemon.ask_again("long").await, ErrorCode::TooLarge, "`question` is over");
}

#[tokio::test]
async fn waiting_for_a_card_ends_with_its_answer_or_with_the_daemon() {
    let daemon = Daemon::new().await;
    let (agent, shutdown) = (daemon.join("Codex").await, &daemon.calls.shutdown);
    daemon.ask("a").await;
    let answer = async {
        let request = daemon.take(&agent).await;
        daemon.stream(&agent, &request, "Half, ").await;
        daemon.answer(&agent, &request, "then all.").await;
    };
    let (settled, ()) = tokio::join!(unless_stuck(asks::settled(&daemon.db, shutdown, HOLE, "a")), answer);
    let settled = settled.unwrap();
    assert_eq!((settled.node.status, &*settled.markdown), (NodeStatus::Answered, "Half, then all."));

    daemon.ask("b").await;
    shutdown.cancel();
    assert_refused(asks::settled(&daemon.db, shutdown, HOLE, "b").await, ErrorCode::Restarting, "Try again");
}
