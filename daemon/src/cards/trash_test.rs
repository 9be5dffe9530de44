//! What a deletion takes, and what restoring brings back.

use rabbithole_wire::{ErrorCode, NodePatch};

use super::{
    fixture::{Folder, HOLE, ROOT, assert_refused},
    trash,
};
use crate::{changes::Write, error::Result, store::Durability};

/// `a` hangs from the root, `b` from `a`, and `c` from `b`.
async fn chain() -> Folder {
    let folder = Folder::new().await;
    for (id, parent_id) in [("a", ROOT), ("b", "a"), ("c", "b")] {
        folder.add_note(id, parent_id, "Text").await;
    }
    folder
}

async fn commit<T>(folder: &Folder, work: impl AsyncFnOnce(&mut Write) -> Result<T>) -> Result<T> {
    let mut write = folder.db.write(Durability::Committed).await?;
    let result = work(&mut write).await?;
    write.commit().await.map(|()| result)
}

async fn delete(folder: &Folder, id: &str) -> Result<bool> {
    commit(folder, async |write| trash::delete_card(write, HOLE, id).await).await
}

async fn restore(folder: &Folder, id: &str) {
    let key = folder.card(id).await.key;
    commit(folder, async |write| trash::restore_card(write, HOLE, key).await).await.unwrap();
}

async fn branches(folder: &Folder) -> Vec<(String, usize)> {
    let trash = trash::branches(&folder.db).await.unwrap();
    trash.branches.into_iter().map(|branch| (branch.node_id, branch.cards)).collect()
}

#[tokio::test]
async fn restoring_brings_back_one_deletion_and_not_an_earlier_one_below_it() {
    let folder = chain().await;
    assert!(delete(&folder, "c").await.unwrap() && delete(&folder, "a").await.unwrap());
    assert!(!delete(&folder, "b").await.unwrap());
    assert_eq!(folder.card_ids().await, [ROOT]);
    assert_eq!(branches(&folder).await, [("c".into(), 1), ("a".into(), 2)]);
    restore(&folder, "a").await;
    assert_eq!(folder.card_ids().await, [ROOT, "a", "b"]);
}

#[tokio::test]
async fn restoring_a_card_brings_back_those_above_it() {
    let folder = chain().await;
    delete(&folder, "c").await.unwrap();
    delete(&folder, "a").await.unwrap();
    restore(&folder, "c").await;
    assert_eq!(folder.card_ids().await, [ROOT, "a", "b", "c"]);
}

#[tokio::test]
async fn the_root_goes_only_with_its_hole() {
    let folder = Folder::new().await;
    assert_refused(delete(&folder, ROOT).await, ErrorCode::Invalid, "Delete the hole instead");
    assert_refused(delete(&folder, "unknown").await, ErrorCode::NotFound, "no card");
}

#[tokio::test]
async fn what_is_in_the_trash_cannot_be_changed_and_a_hole_returns_as_it_went() {
    let folder = chain().await;
    delete(&folder, "b").await.unwrap();
    assert_refused(
        folder.edit("c", NodePatch::default()).await,
        ErrorCode::NotFound,
        "may have been deleted",
    );
    commit(&folder, async |write| trash::delete_hole(write, HOLE).await).await.unwrap();
    assert_refused(folder.edit("a", NodePatch::default()).await, ErrorCode::NotFound, "restore hole");
    assert!(branches(&folder).await.is_empty());

    commit(&folder, async |write| trash::restore_hole(write, HOLE).await).await.unwrap();
    folder.edit("a", NodePatch::default()).await.unwrap();
    assert_eq!(branches(&folder).await, [("b".into(), 2)]);
}
