//! Adding and changing cards.

use super::fixture::{Folder, ROOT};

#[tokio::test]
async fn a_note_sent_twice_is_one_card_with_its_first_text() {
    let folder = Folder::new().await;
    folder.add_note("note", ROOT, "First").await;
    folder.add_note("note", ROOT, "Second").await;
    assert_eq!(folder.body("note").await, "First");
}
