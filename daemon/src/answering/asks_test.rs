//! What a person may ask, and what asking again and stopping do.

use rabbithole_wire::{AnswerOutcome, ErrorCode, NewAsk};

use super::fixture::{Daemon, question};
use crate::cards::fixture::{ROOT, assert_refused};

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
}
