//! The tour: a small hole that comes with its answers, so that the idea is plain before anything is connected.

use rabbithole_wire::Imported;
use serde_json::{Value, json};

use super::transfer::{imports, save::Saver};
use crate::{
    documents::scratch,
    error::{Error, Result},
};

const TITLE: &str = "A tour of Rabbithole";

fn answer(id: &str, parent_id: &str, [title, selected_text, question, markdown]: [&str; 4]) -> Value {
    let origin = json!({ "selected_text": selected_text, "question": question });
    json!({ "id": id, "parent_id": parent_id, "title": format!("Example: {title}"), "origin": origin, "markdown": markdown })
}

/// It is imported, so opening it again changes nothing that the person has added.
pub async fn open(saver: &Saver) -> Result<Imported> {
    let nodes = [
        json!({ "id": "tour", "title": TITLE, "markdown": include_str!("../../../docs/tour.md") }),
        answer(
            "tour-why",
            "tour",
            [
                "why only probably",
                "mistakes a new one for an old one",
                "How can that happen?",
                include_str!("tour/why.md"),
            ],
        ),
        answer(
            "tour-size",
            "tour-why",
            ["ten bits an item", "A larger array", "How much larger?", include_str!("tour/size.md")],
        ),
    ];
    let scratch = scratch::folder(&saver.home)?;
    let path = scratch.path().join("tour");
    let hole = json!({ "hole_id": "tour", "root_id": "tour", "title": TITLE, "nodes": nodes });
    std::fs::write(&path, hole.to_string()).map_err(Error::storage)?;
    imports::import_upload(saver, path, TITLE.into()).await
}
