//! Adding and changing cards.

use rabbithole_wire::{
    Agent, ErrorCode, Layout, NewNode, NodeKind, NodePatch, Placement, QuizResult, Rect, VersionQuery, limits,
};

use super::{
    editing,
    fixture::{Folder, HOLE, ROOT, assert_refused},
    versions,
};
use crate::store::Durability;

#[tokio::test]
async fn a_note_sent_twice_is_one_card_with_its_first_text() {
    let folder = Folder::new().await;
    folder.add_note("note", ROOT, "First").await;
    folder.add_note("note", ROOT, "Second").await;
    assert_eq!(folder.body("note").await, "First");
}

#[tokio::test]
async fn a_note_may_float_free_and_an_agents_card_hangs_from_the_root() {
    let folder = Folder::new().await;
    let add = async |id: &str, title: Option<&str>, agent: Option<Agent>| {
        let (id, title) = (Some(id.into()), title.map(String::from));
        let new =
            NewNode { id, title, agent, content: "Text".into(), docked: Some(true), ..NewNode::default() };
        editing::add(&folder.db, &folder.home, HOLE, new).await
    };
    let agent = Some(Agent { shim_id: "shim".into(), chat_id: None, name: "Codex".into() });
    add("note", None, None).await.unwrap();
    let note = folder.card("note").await;
    assert_eq!((note.kind, note.parent_id, note.docked, note.unread), (NodeKind::Note, None, false, false));

    assert_refused(add("card", None, agent.clone()).await, ErrorCode::Invalid, "both `title` and `content`");
    add("card", Some("Title"), agent).await.unwrap();
    let card = folder.card("card").await;
    assert_eq!((card.kind, card.parent_id.as_deref(), card.unread), (NodeKind::Document, Some(ROOT), true));
    assert_eq!(card.author.unwrap().name, "Codex");
}

#[tokio::test]
async fn typing_in_a_note_replaces_its_text_and_makes_no_version() {
    let folder = Folder::new().await;
    folder.add_note("note", ROOT, "Draft").await;
    folder.edit("note", NodePatch { content: Some("Final".into()), ..NodePatch::default() }).await.unwrap();
    assert_eq!(folder.versions("note").await, [("Final".into(), false)]);
    assert_eq!(folder.card("note").await.revision, 1);
}

#[tokio::test]
async fn a_patch_that_is_refused_changes_nothing() {
    let folder = Folder::new().await;
    folder.add_note("note", ROOT, "Kept").await;
    let folded = NodePatch { collapsed: Some(true), ..NodePatch::default() };
    let blank = NodePatch { title: Some(" ".into()), ..folded.clone() };
    assert_refused(folder.edit("note", blank).await, ErrorCode::Invalid, "cannot be blank");
    let huge = NodePatch { content: Some("x".repeat(limits::CONTENT_BYTES + 1)), ..folded };
    assert_refused(folder.edit("note", huge).await, ErrorCode::TooLarge, "Split the text");
    assert_eq!((folder.card("note").await.collapsed, &*folder.body("note").await), (false, "Kept"));
}

#[tokio::test]
async fn quiz_results_add_up_to_a_limit() {
    let folder = Folder::new().await;
    let record = async |id: &str, bytes: usize| {
        let result = QuizResult { question: Some("x".repeat(bytes)), ..QuizResult::default() };
        let checks = Some([(id.to_owned(), result)].into());
        folder.edit(ROOT, NodePatch { checks, ..NodePatch::default() }).await
    };
    record("long", limits::QUIZ_RESULTS_BYTES / 2).await.unwrap();
    record("short", 1).await.unwrap();
    assert_refused(record("over", limits::QUIZ_RESULTS_BYTES / 2).await, ErrorCode::TooLarge, "quiz results");
    assert_eq!(Vec::from_iter(folder.card(ROOT).await.quiz_results.unwrap().into_keys()), ["long", "short"]);
}

#[tokio::test]
async fn a_layout_for_the_unplaced_moves_nothing_that_has_a_place() {
    let folder = Folder::new().await;
    let place = async |ids: &[&str], x: f64, only_unplaced: bool| {
        let rect = Rect { x, y: 0.0, w: 100.0, h: 100.0 };
        let cards = ids.iter().map(|id| Placement { id: id.to_string(), rect }).collect();
        editing::place(&folder.db, HOLE, Layout { cards, only_unplaced: Some(only_unplaced) }).await
    };
    let x_of = async |id: &str| folder.card(id).await.rect.unwrap().x;
    folder.add_note("note", ROOT, "Text").await;
    place(&[ROOT], 1.0, false).await.unwrap();
    place(&[ROOT, "note", "unknown"], 2.0, true).await.unwrap();
    assert_refused(place(&[ROOT], f64::NAN, false).await, ErrorCode::Invalid, "a place within");
    assert_eq!([x_of(ROOT).await, x_of("note").await], [1.0, 2.0]);
}

#[tokio::test]
async fn versions_come_in_pages_from_the_newest_back() {
    let folder = Folder::new().await;
    let (mut root, mut write) =
        (folder.card(ROOT).await, folder.db.write(Durability::Committed).await.unwrap());
    for text in ["Second", "Third"] {
        versions::begin(&mut write, &mut root).await.unwrap();
        write.settle(&mut root, text, false).await.unwrap();
    }
    write.commit().await.unwrap();

    let page = async |cursor: Option<String>| {
        let page =
            editing::list_versions(&folder.db, HOLE, ROOT, VersionQuery { limit: Some(2), cursor }).await;
        page.map(|page| (Vec::from_iter(page.versions.iter().map(|kept| kept.version)), page.next_cursor))
    };
    let (newest, cursor) = page(None).await.unwrap();
    assert_eq!((newest, page(cursor).await.unwrap()), (vec![2, 3], (vec![1], None)));
    assert_refused(page(Some("nonsense".into())).await, ErrorCode::Invalid, "Leave it out");
}
