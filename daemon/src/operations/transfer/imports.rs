//! Finding and reading files that hold a hole. The files themselves are never changed.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use rabbithole_wire::{ErrorCode, Imported, Snapshot, limits};

use super::{
    bundle::{Bundle, Card, Content},
    exports::html::DATA_ELEMENT_ID,
    json, node_format,
    save::Saver,
    validation,
};
use crate::{
    documents::stamp,
    error::{Error, Result},
    store::Durability,
};

const NODE_SNAPSHOT_ELEMENT_ID: &str = "rabbithole-portable";

pub fn is_node_hole(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".json")
        && !name.ends_with(".summary.json")
        && !name.starts_with('.')
        && name != "daemon.json"
}

fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).map_err(|error| unreadable(&folder.display().to_string(), error.into()))?;
    let mut paths: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|path| wanted(path) && path.is_file()).collect();
    paths.sort();
    Ok(paths)
}

/// Takes in the holes that the Node version left in our own folder. `passed_over` has the files that were
/// tried before, and how they looked then.
pub async fn adopt_node_holes(saver: &Saver, passed_over: &mut HashMap<PathBuf, String>) -> Result<()> {
    for path in files_in(saver.home.dir(), is_node_hole)? {
        let named_id = path.file_stem().unwrap_or_default().to_string_lossy();
        let stamp = stamp::of(&path);
        if passed_over.get(&path) == Some(&stamp) {
            continue;
        }
        // The original stays where it is, so nothing is lost if this does not reach the disk.
        let adopt = async {
            if saver.db.read().await?.hole(&named_id).await?.is_some() {
                return Ok(Imported::default());
            }
            let bundle = read(path.clone(), path.display().to_string(), true).await?;
            let is_known = saver.db.read().await?.hole(&bundle.hole.hole_id).await?.is_some();
            if is_known { Ok(Imported::default()) } else { saver.save(bundle, Durability::Committed).await }
        };
        match adopt.await {
            Ok(imported) => imported.problems.iter().for_each(|problem| tracing::warn!("{problem}")),
            Err(error) if error.code == ErrorCode::Storage => return Err(error),
            Err(error) => tracing::warn!("{error}"),
        }
        passed_over.insert(path, stamp);
    }
    Ok(())
}

/// A file, or each such file in a folder.
pub async fn import_path(saver: &Saver, path: PathBuf) -> Result<Imported> {
    let import = async |file: PathBuf| {
        let name = file.display().to_string();
        saver.save(read(file, name, true).await?, Durability::Synced).await
    };
    if !path.is_dir() {
        return import(path).await;
    }
    let is_exported = |file: &Path| {
        file.extension().is_some_and(|extension| extension == "rabbithole" || extension == "html")
    };
    let mut all = Imported::default();
    for file in files_in(&path, |file| is_node_hole(file) || is_exported(file))? {
        let one = import(file)
            .await
            .unwrap_or_else(|error| Imported { holes: Vec::new(), problems: vec![error.message] });
        all.holes.extend(one.holes);
        all.problems.extend(one.problems);
    }
    if all.holes.is_empty() {
        let advice = match path.join("rabbithole.db").exists() {
            true => "For the holes in its database, first run `rabbitholectl --dir FOLDER export` on each.",
            false => "Name a folder of .json, .rabbithole or .html files.",
        };
        return Err(Error::invalid(format!(
            "{} holds no hole as a file. {advice} {}",
            path.display(),
            all.problems.join(" ")
        )));
    }
    Ok(all)
}

pub async fn import_upload(saver: &Saver, path: PathBuf, name: String) -> Result<Imported> {
    saver.save(read(path, name, false).await?, Durability::Synced).await
}

fn unreadable(name: &str, cause: anyhow::Error) -> Error {
    let advice = match cause.downcast_ref::<std::io::Error>() {
        Some(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            rabbithole_extract::reading_advice(error)
        }
        _ => "Give a hole's JSON, a .rabbithole file or an exported HTML page.",
    };
    Error::invalid(format!("“{name}” cannot be imported: {cause:#}. {advice}"))
}

async fn read(path: PathBuf, name: String, with_assets_beside: bool) -> Result<Bundle> {
    let read = move || -> anyhow::Result<Bundle> {
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() || metadata.len() > limits::IMPORT_FILE_BYTES as u64 {
            bail!("it is not a file of at most {} MiB", limits::IMPORT_FILE_BYTES >> 20);
        }
        let bytes = fs::read(&path)?;
        // A byte order mark overrides the encoding named here.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let mut bundle = parse(&text)?;
        if is_garbled {
            bail!("it is not in UTF-8, so its accents would be lost");
        }
        validation::mend(&mut bundle)?;
        if with_assets_beside {
            add_assets_beside(&mut bundle, &path);
        }
        Ok(bundle)
    };
    let read_within_limits = move || {
        let bundle = read().map_err(|cause| unreadable(&name, cause))?;
        validation::within_limits(&bundle)
            .map_err(|excess| Error::invalid(format!("“{name}” cannot be imported: {excess}")))?;
        Ok(bundle)
    };
    tokio::task::spawn_blocking(read_within_limits).await?
}

fn parse(text: &str) -> anyhow::Result<Bundle> {
    if text.trim_start().starts_with('{') {
        node_format::read(json::parse(text)?)
    } else if let Some(data) = script_element(text, DATA_ELEMENT_ID) {
        Ok(from_snapshot(json::parse(data)?))
    } else {
        let data = script_element(text, NODE_SNAPSHOT_ELEMENT_ID).context("it holds no hole")?;
        node_format::read(json::parse(data)?)
    }
}

/// The page's own code names the id too, so only a script element that holds an object counts.
fn script_element<'a>(html: &'a str, id: &str) -> Option<&'a str> {
    html.split("</script").find_map(|before_end| {
        let (attributes, content) = before_end.split_once("<script")?.1.split_once('>')?;
        (attributes.contains(id) && content.trim_start().starts_with('{')).then_some(content)
    })
}

fn from_snapshot(Snapshot { hole, nodes, mut bodies, assets }: Snapshot) -> Bundle {
    let decode =
        |url: &str| BASE64_STANDARD.decode(url.split_once(',').unwrap_or_default().1).unwrap_or_default();
    let card = |node: rabbithole_wire::Node| {
        let markdown = bodies.remove(&node.id).unwrap_or_default();
        Card { was_stored: markdown.len() == node.length, markdown, node, ..Card::default() }
    };
    Bundle {
        hole,
        view: None,
        cards: nodes.into_iter().map(card).collect(),
        assets: assets.into_iter().map(|(name, url)| (name, Content::Bytes(decode(&url)))).collect(),
    }
}

/// The Node version keeps them in `assets/<hole_id>/`. A link there could name any file, so none is followed.
fn add_assets_beside(bundle: &mut Bundle, path: &Path) {
    if bundle.hole.hole_id.contains('/') {
        return;
    }
    let entries = fs::read_dir(path.with_file_name("assets").join(&bundle.hole.hole_id))
        .into_iter()
        .flatten()
        .flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            bundle.assets.entry(name).or_insert(Content::File(entry.path()));
        }
    }
}
