//! A hole as a file.

pub mod html;
mod markdown;
mod obsidian;

use std::{
    collections::{HashMap, HashSet},
    io,
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rabbithole_wire::{ExportFormat, ExportQuery, NodeKind, NodeStatus, Version};

use super::{Bundle, Card, Content, node_format};
use crate::{
    app::App,
    error::{Error, Result},
    holes,
    store::{NodeRow, Tx},
    text,
};

const NAME_BYTES: usize = 100;

pub struct Export {
    pub file_name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub async fn export(
    app: &Arc<App>,
    hole_id: &str,
    ExportQuery { format, notes }: ExportQuery,
) -> Result<Export> {
    let mut bundle = load(app, hole_id).await?;
    let app = app.clone();
    let export = move || {
        let with_notes = notes.unwrap_or(format != ExportFormat::Html);
        if !with_notes {
            leave_out_notes(&mut bundle);
        }
        if format != ExportFormat::Rabbithole {
            bundle
                .cards
                .iter_mut()
                .for_each(|card| (card.versions, card.kept_for_export) = (Vec::new(), None));
        }
        if !with_notes || format != ExportFormat::Rabbithole {
            keep_used_assets(&mut bundle);
        }
        let name = safe_name(&bundle.hole.title);
        let (extension, media_type, bytes) = match format {
            ExportFormat::Rabbithole => {
                ("rabbithole", "application/vnd.rabbithole+json", node_format::write(bundle)?)
            }
            ExportFormat::Html => ("html", "text/html; charset=utf-8", html::write(&app.web, bundle)?),
            ExportFormat::Markdown => ("md", "text/markdown; charset=utf-8", markdown::write(bundle)?),
            ExportFormat::Obsidian => ("zip", "application/zip", obsidian::write(bundle)?),
        };
        Ok::<_, io::Error>(Export { file_name: format!("{name}.{extension}"), media_type, bytes })
    };
    tokio::task::spawn_blocking(export).await?.map_err(Error::internal)
}

async fn load(app: &App, hole_id: &str) -> Result<Bundle> {
    let mut tx = app.read().await?;
    holes::find(&mut tx, hole_id).await?;
    let mut bundle =
        Bundle { hole: tx.counted_hole(hole_id).await?, view: tx.view(hole_id).await?, ..Bundle::default() };
    // A path on this machine is nobody else's business.
    bundle.hole.file = None;
    for row in tx.nodes(hole_id).await? {
        bundle.cards.push(load_card(&mut tx, row).await?);
    }
    let files = tx.assets(hole_id).await?.into_iter();
    bundle.assets = files.map(|(name, file)| (name, Content::File(app.home.files().join(file)))).collect();
    Ok(bundle)
}

async fn load_card(tx: &mut Tx, mut row: NodeRow) -> Result<Card> {
    let mut versions = tx.versions(row.key).await?;
    if row.kind == NodeKind::Document && row.ask.take().is_some() {
        // A transcription that is unfinished gives way to the last whole text.
        row.version =
            versions.iter().rfind(|version| !version.interrupted).map_or(1, |version| version.version);
    }
    if row.status() == NodeStatus::Pending {
        // Wherever the file is opened, the ask starts again, and what has streamed is an earlier version.
        let markdown = tx.body(row.key).await?;
        if !markdown.is_empty() {
            let (title, author, created_at) = (row.title.clone(), row.author.clone(), crate::stamps::now());
            versions.push(Version {
                version: row.version,
                title,
                markdown,
                author,
                interrupted: true,
                created_at,
            });
            row.version += 1;
        }
        row.author = None;
    }
    let shown = versions.iter_mut().find(|version| version.version == row.version);
    Ok(Card {
        markdown: shown.map(|version| std::mem::take(&mut version.markdown)).unwrap_or_default(),
        versions,
        renamed: row.renamed,
        kept_for_export: tx.kept_for_export(row.key).await?,
        node: row.into(),
    })
}

/// An answer that grew from a note moves up to the note's parent, and loses its quote of the note.
fn leave_out_notes(bundle: &mut Bundle) {
    let mut replacements: HashMap<String, Option<String>> = HashMap::new();
    bundle.cards.retain_mut(|Card { node, versions, .. }| {
        if let Some(above) = node.parent_id.as_ref().and_then(|id| replacements.get(id)) {
            node.parent_id = above.clone();
            if let Some(origin) = &mut node.origin {
                let quote = text::abbreviate(&origin.selected_text, crate::asks::PROVISIONAL_TITLE_CHARS);
                let titles = versions.iter_mut().map(|version| &mut version.title).chain([&mut node.title]);
                titles.filter(|title| **title == quote).for_each(|title| *title = "Follow-up".into());
                (origin.selected_text, origin.anchor) = (String::new(), None);
            }
        }
        let is_note = node.kind == NodeKind::Note;
        if is_note {
            replacements.insert(node.id.clone(), node.parent_id.clone());
        }
        !is_note
    });
    bundle.hole.node_count = bundle.cards.len();
}

fn keep_used_assets(bundle: &mut Bundle) {
    let mut used = HashSet::new();
    for Card { node, markdown, versions, kept_for_export, .. } in &bundle.cards {
        let texts = versions.iter().map(|version| &version.markdown).chain([markdown]);
        used.extend(texts.flat_map(|text| text::markdown::asset_names(text)));
        used.extend(
            kept_for_export.iter().filter_map(|kept| Some(kept["origin"]["crop_asset"].as_str()?.into())),
        );
        used.extend(node.origin.iter().flat_map(|origin| origin.attachments.clone()).flatten());
        used.extend(node.pdf.iter().map(|pdf| pdf.asset.clone()));
    }
    bundle.assets.retain(|name, _| used.contains(name));
}

fn data_url(name: &str, content: Content) -> io::Result<String> {
    let media_type = mime_guess::from_path(name).first_or_octet_stream();
    Ok(format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content.into_bytes()?)))
}

/// A title as a file's name, on any system and inside an Obsidian link. It is never a path.
fn safe_name(title: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let name = text::one_line(&title.replace(|c| r#"/\:*?"<>|#^[]%`$"#.contains(c), " "));
    let name = name[..name.floor_char_boundary(NAME_BYTES)].trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    match name {
        "" => "Untitled".into(),
        _ if DEVICES.contains(&stem.to_lowercase().as_str()) => format!("_{name}"),
        _ => name.into(),
    }
}
