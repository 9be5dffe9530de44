//! Writing a `.rabbithole` file that the Node version can open too.

use std::{collections::HashMap, io};

use rabbithole_text::pages;
use rabbithole_wire::{Node, NodeKind, NodeStatus, PdfText, Rect};
use serde_json::{Map, Value, json};

use super::fields::{EXTENSION, Extension, FORMAT, FORMAT_VERSION, SCHEMA_VERSION};
use crate::{
    answering::briefing,
    documents::pdfs::files,
    operations::transfer::{
        bundle::{Bundle, Card},
        layout,
    },
};

pub fn write(bundle: Bundle) -> io::Result<Vec<u8>> {
    let rects = layout::rects(&bundle);
    let Bundle { hole, view, cards, assets } = bundle;
    let pdf_assets: HashMap<String, String> = (cards.iter())
        .filter_map(|Card { node, .. }| Some((node.id.clone(), node.pdf.as_ref()?.asset.clone())))
        .collect();
    let view_state = view.as_ref().and_then(|view| view_state(view, &hole.root_id));
    let node = |(card, rect): (Card, Rect)| {
        let view = view.clone().filter(|_| card.node.id == hole.root_id);
        let marked_pdf = card.node.parent_id.as_ref().and_then(|parent| pdf_assets.get(parent));
        write_node(card, rect, view, marked_pdf.map_or("", |asset| files::sha256_of(asset)))
    };
    let nodes: Vec<Value> = cards.into_iter().zip(rects).map(node).collect();
    let mut encoded = Map::new();
    for (name, content) in assets {
        encoded.insert(name, content.base64()?.into());
    }
    let mut file = json!({ "format": FORMAT, "format_version": FORMAT_VERSION, "hole": {
        "schema_version": SCHEMA_VERSION, "hole_id": hole.hole_id, "title": hole.title, "root_id": hole.root_id,
        "created_at": hole.created_at, "updated_at": hole.updated_at, "view_state": view_state,
    } });
    (file["hole"]["nodes"], file["assets"]) = (nodes.into(), encoded.into());
    Ok(serde_json::to_vec(&file)?)
}

fn view_state(view: &Value, root_id: &str) -> Option<Value> {
    let mut state = json!({
        "mode": view["mode"].as_str()?,
        "node_id": view["node_id"].as_str().unwrap_or(root_id),
        "scroll": Some(&view["scroll"]).filter(|scroll| scroll.is_number()).unwrap_or(&json!(0)),
    });
    if view["view"].is_object() {
        state["view"] = view["view"].clone();
    }
    Some(state)
}

fn write_node(card: Card, rect: Rect, view: Option<Value>, pdf_sha256: &str) -> Value {
    let Card { node, markdown, versions, renamed, questions, kept_for_export, .. } = card;
    let kept = kept_for_export.unwrap_or_default();
    let mut extensions = kept["extensions"].as_object().cloned().unwrap_or_default();
    extensions.remove("note");
    if node.pdf.is_none() {
        extensions.remove("pdf");
    }
    if node.docked {
        extensions.insert("note".into(), json!({ "docked": true }));
    }
    if let Some(checks) = &node.checks {
        let states = checks.iter().map(|(block, result)| {
            let last = json!({ "option": result.option, "correct": result.correct });
            (block.clone(), json!({ "attempts": result.attempts, "last": last, "revealed": result.revealed }))
        });
        extensions.insert("learn".into(), states.collect());
    }
    if let Some(pdf) = extensions.get_mut("pdf").and_then(Value::as_object_mut)
        && node.pdf.as_ref().is_some_and(|pdf| pdf.text == PdfText::Transcribed)
        && let Some(original) = versions.first().filter(|first| first.version != node.version)
    {
        pdf.insert("converted".into(), true.into());
        pdf.insert("original_markdown".into(), original.markdown.as_str().into());
    }

    // The Node version's `lines` are offsets into the text as it was before it had page markers.
    let has_offsets = kept["extensions"]["pdf"]["lines"].get(0).is_some();
    let markdown = if has_offsets { pages::without_markers(&markdown) } else { markdown };

    let source = kept["base_url_source"].as_str().unwrap_or("explicit");
    let position = if node.docked { kept.get("position").cloned() } else { None };
    let mut written = json!({
        "id": node.id,
        "parent_id": node.parent_id,
        "title": node.title,
        "markdown": markdown,
        "base_url": node.base_url,
        "base_url_source": node.base_url.as_ref().map(|_| source),
        "origin": write_origin(&node, &kept["origin"], pdf_sha256),
        "position": position.unwrap_or(json!({ "x": rect.x, "y": rect.y })),
        "size": (!node.docked).then(|| json!({ "w": rect.w, "h": rect.h })),
        "font_scale": node.text_scale.map_or_else(|| kept.get("font_scale").cloned().unwrap_or(json!(1)), |scale| json!((f64::from(scale) * 100.0).round() / 100.0)),
        "collapsed": node.collapsed,
        "status": if node.status == NodeStatus::Pending { "pending" } else { "answered" },
        "read": !node.unread && node.status != NodeStatus::Pending,
        "created_at": node.created_at,
    });
    let position = node.rect.is_none().then_some((rect.x, rect.y));
    extensions
        .insert(EXTENSION.into(), json!(Extension { node, versions, renamed, questions, position, view }));
    written["extensions"] = extensions.into();
    written
}

fn write_origin(node: &Node, kept: &Value, pdf_sha256: &str) -> Value {
    let origin = node.origin.clone().unwrap_or_default();
    let is_selection = !origin.selected_text.is_empty() || origin.anchor.is_some();
    let anchor = is_selection.then(|| {
        let anchor = origin.anchor.clone().unwrap_or_default();
        let mut written = json!({ "offset_start": anchor.start, "offset_end": anchor.end });
        if let Some(pdf) = anchor.pdf {
            let pdf_sha256 = kept["anchor"]["pdf"]["source_sha256"].as_str().unwrap_or(pdf_sha256);
            written["pdf"] = json!({ "version": 2, "source_sha256": pdf_sha256, "kind": pdf.kind, "fragments": pdf.fragments });
        }
        written
    });
    match node.kind {
        NodeKind::Document => Value::Null,
        NodeKind::Note if !is_selection => json!({ "kind": "note" }),
        NodeKind::Note => {
            json!({ "kind": "note", "selected_text": origin.selected_text, "anchor": anchor, "branch_type": "selection" })
        }
        NodeKind::Answer => {
            let question =
                if origin.question.is_empty() { briefing::spell_out(&origin) } else { origin.question };
            let mut written = json!({
                "selected_text": origin.selected_text, "question": question, "lens": origin.lens, "anchor": anchor,
                "branch_type": if is_selection { "selection" } else { "followup" },
            });
            let extras = [
                ("attachment_assets", origin.attachments.map(Value::from)),
                ("crop_asset", kept.get("crop_asset").cloned()),
            ];
            for (name, value) in extras {
                if let Some(value) = value {
                    written[name] = value;
                }
            }
            written
        }
    }
}
