//! Correcting a card, between the asks that also write it.

use rabbithole_wire::{Agent, AskAgain, ErrorCode, NodeStatus, Rewrite, Rewritten, VersionQuery};

use super::{asks, fixture::Daemon};
use crate::{
    cards::{
        editing,
        fixture::{HOLE, ROOT, assert_refused},
        rewriting,
    },
    error::Result,
};

fn by_hand(content: &str) -> Rewrite {
    Rewrite { content: content.into(), ..Rewrite::default() }
}

fn by_agent(content: &str) -> Rewrite {
    let agent = Agent { shim_id: "reviser".into(), chat_id: None, name: "Reviser".into() };
    Rewrite { agent: Some(agent), ..by_hand(content) }
}

async fn rewrite(daemon: &Daemon, id: &str, new: Rewrite) -> Result<Rewritten> {
    rewriting::rewrite(&daemon.db, &daemon.home, HOLE, id, new).await
}

/// Each as "author: text".
async fn versions(daemon: &Daemon, id: &str) -> Vec<String> {
    let listed = editing::list_versions(&daemon.db, HOLE, id, VersionQuery::default()).await.unwrap();
    (listed.versions.into_iter())
        .map(|version| format!("{}: {}", version.author.unwrap_or_default().name, version.markdown))
        .collect()
}

#[tokio::test]
async fn each_text_of_an_answer_is_a_version_with_its_author() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    daemon.answer(&agent, &daemon.take(&agent).await, "First").await;
    assert_eq!(rewrite(&daemon, "a", by_hand("Second")).await.unwrap().version, 2);
    rewrite(&daemon, "a", by_agent("Third")).await.unwrap();
    asks::ask_again(&daemon.db, &daemon.roster, HOLE, "a", AskAgain::default()).await.unwrap();
    daemon.answer(&agent, &daemon.take(&agent).await, "Fourth").await;
    assert_eq!(
        versions(&daemon, "a").await,
        ["Codex: First", "You: Second", "Reviser: Third", "Codex: Fourth"]
    );
}

#[tokio::test]
async fn a_retry_and_an_unchanged_text_make_no_version() {
    let daemon = Daemon::new().await;
    let once = || Rewrite { id: Some("once".into()), ..by_hand("Second") };
    rewrite(&daemon, ROOT, once()).await.unwrap();
    rewrite(&daemon, ROOT, by_hand("Third")).await.unwrap();
    assert_eq!(rewrite(&daemon, ROOT, once()).await.unwrap().version, 2);
    assert_eq!(rewrite(&daemon, ROOT, by_hand("Third")).await.unwrap().version, 3);
    assert_eq!(versions(&daemon, ROOT).await, [": Some text.", "You: Second", "You: Third"]);
}

#[tokio::test]
async fn an_answer_under_way_must_be_stopped_and_can_then_be_finished_by_hand() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    daemon.ask("a").await;
    daemon.stream(&agent, &daemon.take(&agent).await, "Half").await;
    assert_refused(rewrite(&daemon, "a", by_hand("Whole")).await, ErrorCode::Conflict, "Stop it first");
    asks::stop(&daemon.db, HOLE, "a").await.unwrap();
    rewrite(&daemon, "a", by_hand("Whole")).await.unwrap();
    assert_eq!(daemon.card("a").await.status(), NodeStatus::Answered);
    assert_eq!(versions(&daemon, "a").await, ["Codex: Half", "You: Whole"]);
}

#[tokio::test]
async fn an_agent_changes_neither_a_note_nor_a_title_that_the_person_chose() {
    let daemon = Daemon::new().await;
    daemon.add_note("note", ROOT, "Mine").await;
    assert_refused(rewrite(&daemon, "note", by_agent("Theirs")).await, ErrorCode::Invalid, "own words");
    assert_refused(rewrite(&daemon, ROOT, by_hand(" \n")).await, ErrorCode::Invalid, "is empty");
    rewrite(&daemon, ROOT, Rewrite { title: Some("Mine".into()), ..by_hand("Second") }).await.unwrap();
    rewrite(&daemon, ROOT, Rewrite { title: Some("Theirs".into()), ..by_agent("Third") }).await.unwrap();
    assert_eq!((daemon.card(ROOT).await.title, daemon.body(ROOT).await), ("Mine".into(), "Third".into()));
}
