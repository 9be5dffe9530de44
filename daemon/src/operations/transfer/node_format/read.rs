//! Reading both generations of the Node version's holes, and its portable files.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use rabbithole_wire::{
    Anchor, Hole, Node, NodeKind, NodeStatus, Origin, Pdf, PdfText, QuizResult, Rect, Version,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::fields::{EXTENSION, Extension, FORMAT, FORMAT_VERSION, SCHEMA_VERSION};
use crate::operations::transfer::{
    bundle::{Bundle, Card, Content},
    layout,
};

/// A field that is absent or of another type reads as nothing.
fn field<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

fn text(value: &Value) -> String {
    field(value).unwrap_or_default()
}

pub fn read(mut file: Value) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    let (format_version, is_portable) = (file["format_version"].as_u64(), file["format"] == FORMAT);
    if is_portable {
        for (name, encoded) in file["assets"].as_object().into_iter().flatten() {
            // One that cannot be decoded is reported with the empty ones.
            let bytes = BASE64_STANDARD.decode(encoded.as_str().unwrap_or_default()).unwrap_or_default();
            bundle.assets.insert(name.clone(), Content::Bytes(bytes));
        }
        file = file["hole"].take();
    }
    if format_version > Some(FORMAT_VERSION) || file["schema_version"].as_u64() > Some(SCHEMA_VERSION) {
        bail!("a newer Rabbithole wrote it");
    }
    bundle.hole = Hole {
        hole_id: field(&file["hole_id"]).context("it has no hole_id")?,
        root_id: field(&file["root_id"]).context("it has no root_id")?,
        title: text(&file["title"]),
        created_at: text(&file["created_at"]),
        updated_at: text(&file["updated_at"]),
        ..Hole::default()
    };
    bundle.view = Some(file["view_state"].take()).filter(Value::is_object);
    let Value::Array(nodes) = file["nodes"].take() else { bail!("it has no nodes") };
    for mut stored in nodes {
        let ours =
            stored.get_mut("extensions").and_then(Value::as_object_mut).and_then(|all| all.remove(EXTENSION));
        let mut card = card(stored, &bundle.hole.root_id)?;
        if let Some(mut ours) = ours.as_ref().and_then(field::<Extension>) {
            bundle.view = ours.view.take().or(bundle.view);
            extend(&mut card, ours);
        }
        bundle.cards.push(card);
    }
    Ok(bundle)
}

fn card(mut stored: Value, root_id: &str) -> Result<Card> {
    let id: String = field(&stored["id"]).context("one of its nodes has no id")?;
    let markdown = stored.as_object_mut().and_then(|fields| fields.remove("markdown")).unwrap_or_default();
    let (origin, extensions) = (&stored["origin"], &stored["extensions"]);
    let kind = match origin {
        _ if id == root_id || !origin.is_object() => NodeKind::Document,
        _ if origin["kind"] == "note" => NodeKind::Note,
        _ => NodeKind::Answer,
    };
    let is_pending = kind == NodeKind::Answer && stored["status"] == "pending";
    let mut node = Node {
        id,
        parent_id: field(&stored["parent_id"]),
        kind,
        title: text(&stored["title"]),
        status: if is_pending { NodeStatus::Pending } else { NodeStatus::Answered },
        origin: Some(read_origin(origin))
            .filter(|origin| kind == NodeKind::Answer || *origin != Origin::default()),
        version: 1,
        base_url: field(&stored["base_url"]),
        collapsed: stored["collapsed"] == true,
        unread: kind == NodeKind::Answer && !is_pending && stored["read"] == false,
        docked: extensions["note"]["docked"] == true,
        text_scale: field(&stored["font_scale"]).filter(|scale| *scale != 1.0),
        checks: extensions["learn"].as_object().map(read_checks),
        pdf: read_pdf(&extensions["pdf"]),
        created_at: text(&stored["created_at"]),
        ..Node::default()
    };
    node.document = (kind == NodeKind::Document && node.parent_id.is_none()).then(Default::default);
    let (w, h) =
        field(&stored["size"]["w"]).zip(field(&stored["size"]["h"])).unwrap_or(layout::usual_size(&node));
    let position = field(&stored["position"]["x"]).zip(field(&stored["position"]["y"]));
    node.rect = position.filter(|_| !node.docked).map(|(x, y)| Rect { x, y, w, h });
    // A transcribed PDF has its extracted text as an earlier version.
    let extracted =
        field(&extensions["pdf"]["original_markdown"]).filter(|_| extensions["pdf"]["converted"] == true);
    let versions = Vec::from_iter(extracted.map(|markdown| Version {
        version: 1,
        title: node.title.clone(),
        markdown,
        created_at: node.created_at.clone(),
        ..Version::default()
    }));
    node.version += versions.len() as u32;
    Ok(Card { node, markdown: text(&markdown), versions, kept_for_export: Some(stored), ..Card::default() })
}

fn read_origin(origin: &Value) -> Origin {
    let anchor = &origin["anchor"];
    Origin {
        question: text(&origin["question"]),
        selected_text: text(&origin["selected_text"]),
        lens: field(&origin["lens"]),
        // Its offsets count differently from ours, so with no `exact` they only choose among repeats.
        anchor: anchor.is_object().then(|| Anchor {
            start: field(&anchor["offset_start"]).unwrap_or(0),
            end: field(&anchor["offset_end"]).unwrap_or(0),
            pdf: field(&anchor["pdf"]),
            ..Anchor::default()
        }),
        attachments: field::<Vec<String>>(&origin["attachment_assets"]).filter(|names| !names.is_empty()),
        synthesis: (origin["synthesis"] == true).then(Vec::new),
        second_opinion_of: None,
        ..Origin::default()
    }
}

fn read_checks(learn: &serde_json::Map<String, Value>) -> BTreeMap<String, QuizResult> {
    let result = |state: &Value| {
        Some(QuizResult {
            attempts: field(&state["attempts"]).unwrap_or(1),
            option: field(&state["last"]["option"])?,
            correct: state["last"]["correct"] == true,
            revealed: state["revealed"] == true,
            ..QuizResult::default()
        })
    };
    learn.iter().filter_map(|(block, state)| Some((block.clone(), result(state)?))).collect()
}

fn read_pdf(pdf: &Value) -> Option<Pdf> {
    Some(Pdf {
        asset: field(&pdf["source"]["asset"])?,
        page_count: field(&pdf["page_count"])?,
        text: if pdf["converted"] == true { PdfText::Transcribed } else { PdfText::Extracted },
    })
}

/// Adds what only our extension knows.
fn extend(card: &mut Card, ours: Extension) {
    let theirs = std::mem::take(&mut card.node);
    let unplaced = ours.position.is_some() && ours.position == theirs.rect.map(|rect| (rect.x, rect.y));
    let answered_there = ours.node.status == NodeStatus::Pending && theirs.status == NodeStatus::Answered;
    let last_version = ours.versions.iter().map(|version| version.version).max().unwrap_or(0);
    let mut checks = theirs.checks;
    for (block, result) in checks.iter_mut().flatten() {
        let same = ours
            .node
            .checks
            .as_ref()
            .and_then(|all| all.get(block))
            .filter(|own| own.attempts == result.attempts);
        *result = same.unwrap_or(result).clone();
    }
    let has_same_words = match (&ours.node.origin, &theirs.origin) {
        (Some(ours), Some(theirs)) => {
            (ours.question.is_empty() || ours.question == theirs.question)
                && ours.selected_text == theirs.selected_text
        }
        _ => true,
    };
    card.was_stored = has_same_words && (card.markdown.is_empty() || card.markdown.len() == ours.node.length);
    card.node = Node {
        id: theirs.id,
        parent_id: theirs.parent_id,
        title: theirs.title,
        status: if answered_there { NodeStatus::Answered } else { ours.node.status },
        // An answer given there must not replace the earlier one that the card showed while it waited.
        version: if answered_there { last_version.saturating_add(1) } else { ours.node.version },
        rect: if theirs.docked { ours.node.rect } else { theirs.rect.filter(|_| !unplaced) },
        collapsed: theirs.collapsed,
        docked: theirs.docked,
        checks,
        ..ours.node
    };
    (card.versions, card.renamed, card.questions) = (ours.versions, ours.renamed, ours.questions);
}
