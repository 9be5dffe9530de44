//! Listing and renaming holes.

use rabbithole_wire::{HolePatch, HoleQuery, NodePatch};

use super::{
    fixture::{Folder, HOLE, ROOT, next_millisecond},
    holes,
};

async fn list(folder: &Folder, query: HoleQuery) -> (Vec<String>, Option<String>) {
    let page = holes::list(&folder.db, query).await.unwrap();
    (page.holes.into_iter().map(|hole| hole.hole_id).collect(), page.next_cursor)
}

#[tokio::test]
async fn writing_moves_a_hole_to_the_top_and_folding_a_card_does_not() {
    let folder = Folder::new().await;
    next_millisecond();
    folder.add_hole("newer", "Newer", "Text.").await;
    next_millisecond();
    folder.edit(ROOT, NodePatch { collapsed: Some(true), ..NodePatch::default() }).await.unwrap();
    assert_eq!(list(&folder, HoleQuery::default()).await.0, ["newer", HOLE]);
    folder.add_note("note", ROOT, "Text").await;
    assert_eq!(list(&folder, HoleQuery::default()).await.0, [HOLE, "newer"]);
}

#[tokio::test]
async fn a_query_finds_titles_by_every_word_whatever_the_case_or_accents_in_pages() {
    let folder = Folder::new().await;
    for (id, title) in [("a", "Éclair recipes"), ("b", "Bread recipes"), ("c", "RECIPES: eclairs")] {
        folder.add_hole(id, title, "Text.").await;
    }
    let query = HoleQuery { query: Some("recipes eclair".into()), limit: Some(1), ..HoleQuery::default() };
    let (first, cursor) = list(&folder, query.clone()).await;
    let (second, cursor) = list(&folder, HoleQuery { cursor, ..query }).await;
    assert_eq!([first, second], [["c"], ["a"]]);
    assert_eq!(cursor, None);
}

#[tokio::test]
async fn the_root_is_renamed_with_its_hole_unless_it_has_a_name_of_its_own() {
    let folder = Folder::new().await;
    let rename = async |title: &str| {
        holes::edit(&folder.db, HOLE, HolePatch { title: Some(title.into()), following: None })
            .await
            .unwrap();
        folder.card(ROOT).await.title
    };
    assert_eq!(rename("On two\nlines").await, "On two lines");
    folder.edit(ROOT, NodePatch { title: Some("Its own".into()), ..NodePatch::default() }).await.unwrap();
    assert_eq!(rename("Another").await, "Its own");
}
