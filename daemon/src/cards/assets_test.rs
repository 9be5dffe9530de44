//! Which files become assets, under which names, and who may fetch them.

use rabbithole_wire::{Agent, ErrorCode, NewNode};

use super::{
    assets, editing,
    fixture::{Folder, HOLE, ROOT, assert_refused},
    holes,
};
use crate::error::Result;

async fn upload(folder: &Folder, name: &str, content: &str) -> Result<()> {
    assets::upload(&folder.db, &folder.home, HOLE, name.into(), content.into()).await
}

#[tokio::test]
async fn a_name_is_plain_and_ends_as_an_images_does() {
    let folder = Folder::new().await;
    for name in ["../up.png", "page.html", "a.html.png", "Upper.png", "-a.png", ".png", "png", "é.png"] {
        assert_refused(upload(&folder, name, "Image").await, ErrorCode::Invalid, "cannot be an asset name");
    }
    assert_refused(upload(&folder, "a.png", "").await, ErrorCode::Invalid, "is empty");
    upload(&folder, "figure_1-a.png", "Image").await.unwrap();
}

#[tokio::test]
async fn no_file_is_stored_unless_all_can_be() {
    let folder = Folder::new().await;
    let both = [folder.attachment("good.png", "Image"), folder.attachment("empty.png", "")];
    let stored =
        assets::store_files(&folder.home, Some(both.into_iter().flatten().flatten().collect())).await;
    assert_refused(stored.map(drop), ErrorCode::Invalid, "empty.png");
    assert_eq!(std::fs::read_dir(folder.home.files()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_new_card_keeps_its_own_image_when_the_name_is_taken() {
    let folder = Folder::new().await;
    let agent = Some(Agent { shim_id: "shim".into(), chat_id: None, name: "Codex".into() });
    for (id, agent) in [("first", agent.clone()), ("second", agent), ("note", None)] {
        let new = NewNode {
            id: Some(id.into()),
            parent_node_id: Some(ROOT.into()),
            title: Some("Title".into()),
            content: "![](asset:fig.svg)".into(),
            assets: folder.attachment("fig.svg", id),
            agent,
            ..NewNode::default()
        };
        editing::add(&folder.db, &folder.home, HOLE, new).await.unwrap();
    }
    for id in ["first", "second", "note"] {
        assert_eq!(folder.image_in(id).await, id);
    }
}

#[tokio::test]
async fn a_signature_opens_one_name_with_one_content() {
    let folder = Folder::new().await;
    for name in ["a.png", "b.png"] {
        upload(&folder, name, "The same").await.unwrap();
    }
    let urls = holes::outline(&folder.db, HOLE).await.unwrap().assets;
    let signature = urls["a.png"].split_once("signature=").unwrap().1;
    let fetch =
        async |name: &str| assets::locate(&folder.db, &folder.home, HOLE, name, Some(signature)).await;
    fetch("a.png").await.unwrap();
    upload(&folder, "a.png", "Replaced").await.unwrap();
    for name in ["a.png", "b.png", "unknown.png"] {
        assert_refused(fetch(name).await, ErrorCode::Unauthorized, "Reload the hole");
    }
}
