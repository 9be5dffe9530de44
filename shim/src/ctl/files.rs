//! Commands that bring files in and take them out.

use std::{
    io::{self, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use rabbithole_wire::{
    DocumentAdded, ExportFormat, ExportQuery, HoleMade, ImportPath, Imported, NewDocument, NewHole, Upload,
    limits,
};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use zip::ZipArchive;

use super::{
    Add, Export, Format, Open, canvas, holes,
    output::{Report, count, table, warn},
};
use crate::{
    client::{Daemon, hole_route, with_query},
    full_path, new_id,
    whole_files::{self, Drafts},
};

pub async fn open(daemon: &Daemon, Open { source, title, browser }: Open) -> Result<Report> {
    let id = Some(new_id());
    let made: HoleMade = if source == "-" {
        upload_stdin(daemon, "/uploads", id, title).await?
    } else {
        let (file_path, url) = path_or_url(source)?;
        daemon.post("/holes", &NewHole { id, title, file_path, url, ..NewHole::default() }).await?
    };
    warn(made.warnings.unwrap_or_default());
    canvas::present(daemon, made.hole, browser).await
}

pub async fn add(daemon: &Daemon, Add { hole, source, title }: Add) -> Result<Report> {
    let (hole, id) = (holes::find(daemon, &hole).await?, Some(new_id()));
    let DocumentAdded { hole_id, node_id, warnings } = if source == "-" {
        upload_stdin(daemon, &hole_route(&hole.hole_id, "/uploads"), id, title).await?
    } else {
        let (file_path, url) = path_or_url(source)?;
        let new = NewDocument { id, title, file_path, url, ..NewDocument::default() };
        daemon.post(&hole_route(&hole.hole_id, "/documents"), &new).await?
    };
    warn(warnings.unwrap_or_default());
    let text = format!("Added to {} as card {node_id}.", hole.title);
    Ok(Report { text, json: json!({ "hole_id": hole_id, "node_id": node_id }) })
}

fn path_or_url(source: String) -> Result<(Option<String>, Option<String>)> {
    let start = source.to_lowercase();
    let names_paper = ["arxiv:", "doi:", "arxiv.org/", "doi.org/"].iter().any(|name| start.starts_with(name));
    let is_url = (source.contains("://") || names_paper) && !Path::new(&source).exists();
    Ok(if is_url { (None, Some(source)) } else { (Some(full_path(source)?), None) })
}

async fn upload_stdin<T: DeserializeOwned>(
    daemon: &Daemon,
    route: &str,
    id: Option<String>,
    title: Option<String>,
) -> Result<T> {
    let route = with_query(route, &Upload { name: "Untitled".into(), id, title });
    Ok(daemon.upload(&route, read_stdin()?.into()).await?)
}

pub(super) fn read_stdin() -> Result<Vec<u8>> {
    let mut content = Vec::new();
    if io::stdin().take(limits::DOCUMENT_FILE_BYTES as u64 + 1).read_to_end(&mut content)?
        > limits::DOCUMENT_FILE_BYTES
    {
        bail!("stdin holds over {} MiB. Open a smaller document.", limits::DOCUMENT_FILE_BYTES >> 20);
    }
    Ok(content)
}

pub async fn import(daemon: &Daemon, path: PathBuf) -> Result<Report> {
    let imported: Imported = daemon.post("/imports/local", &ImportPath { path: full_path(path)? }).await?;
    warn(imported.problems.clone());
    let rows = imported.holes.iter().map(|hole| {
        let outcome = match hole.restored {
            Some(cards) => format!("Restored {}", count(cards, "card")),
            None if hole.existing => "Already here".into(),
            None => "Imported".into(),
        };
        [outcome, hole.hole_id.clone(), hole.title.clone()]
    });
    Ok(Report { text: table(rows), json: json!(imported) })
}

pub async fn export(daemon: &Daemon, export: Export) -> Result<Report> {
    let hole = holes::find(daemon, &export.hole).await?;
    let query = ExportQuery {
        notes: (export.notes || export.no_notes).then_some(export.notes),
        format: match export.format {
            Format::Rabbithole => ExportFormat::Rabbithole,
            Format::Html => ExportFormat::Html,
            Format::Markdown => ExportFormat::Markdown,
            Format::Obsidian => ExportFormat::Obsidian,
            Format::Anki => ExportFormat::Anki,
        },
    };
    let bytes = daemon.download(&with_query(&hole_route(&hole.hole_id, "/export"), &query)).await?;
    if export.output == Path::new("-") {
        return Ok(io::stdout().write_all(&bytes).map(|()| Report::SILENT)?);
    }
    let path = full_path(&export.output)?;
    // A limit on the size of files should fail the write, as a full disk does, and not end the program.
    let _file_too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    let written = match export.format {
        Format::Obsidian => unpack(&bytes, Path::new(&path), export.force),
        _ => whole_files::write(Path::new(&path), &bytes).map_err(Into::into),
    };
    written.with_context(|| format!("{path} was not written. Name another with -o"))?;
    Ok(Report { text: format!("Wrote {path}"), json: json!({ "hole_id": hole.hole_id, "path": path }) })
}

/// Notes from an earlier export may have been edited since, so none is replaced unasked.
fn unpack(zip: &[u8], folder: &Path, force: bool) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(zip))?;
    if let Some(name) = archive.file_names().find(|name| !force && folder.join(name).exists()) {
        bail!("it already has “{name}”, which --force would replace");
    }
    let mut drafts = Drafts::default();
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        let name = file.enclosed_name().context("the export names a file outside it")?;
        drafts.add(&folder.join(name), file)?;
    }
    Ok(drafts.put_in_place()?)
}
