//! `rabbitholectl edit`: a card's new text, from a file, stdin or the person's editor.

use std::{
    env, fs,
    io::{self, IsTerminal},
    path::Path,
    process::Command,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use rabbithole_extract::decode;
use rabbithole_wire::{Bodies, BodyQuery, Rewrite, Rewritten, limits, path_segment};
use serde_json::json;

use super::{
    files::read_stdin,
    holes,
    output::{Report, warn},
};
use crate::{
    client::{Daemon, Method, hole_route},
    new_id,
};

#[derive(Args)]
pub struct Arguments {
    hole: String,
    /// The card's id, which `show` prints
    node: String,
    /// A file with the new markdown, or - for stdin [default: open the card in $VISUAL or $EDITOR]
    file: Option<String>,
}

pub async fn run(daemon: &Daemon, Arguments { hole, node, file }: Arguments) -> Result<Report> {
    let hole_id = holes::find(daemon, &hole).await?.hole_id;
    let save = async |content| {
        let route = hole_route(&hole_id, &format!("/nodes/{}/text", path_segment(&node)));
        let rewrite = Rewrite { id: Some(new_id()), content, ..Rewrite::default() };
        anyhow::Ok(daemon.send::<Rewritten>(Method::PUT, &route, &rewrite).await?)
    };
    let Rewritten { node_id, version, warnings } = match file.as_deref() {
        Some("-") => save(decode(&read_stdin()?, None)).await?,
        Some(file) => save(read(Path::new(file))?).await?,
        None => {
            let editor = editor()?;
            let draft = tempfile::Builder::new().prefix("rabbithole-").suffix(".md").tempfile()?;
            fs::write(&draft, body(daemon, &hole_id, &node).await?)?;
            // The draft outlives a failure or a Ctrl-C, so that nothing typed is lost.
            let draft = draft.into_temp_path().keep()?;
            let edit = async { save(edited(&editor, &draft)?).await };
            let saved =
                edit.await.with_context(|| format!("Not saved. Your text is in {}", draft.display()))?;
            fs::remove_file(draft)?;
            saved
        }
    };
    warn(warnings.unwrap_or_default());
    Ok(Report {
        json: json!({ "node_id": node_id, "version": version }),
        text: format!("The card is at version {version}."),
    })
}

fn read(file: &Path) -> Result<String> {
    let unreadable = || format!("{} cannot be read. Check the path", file.display());
    let too_large = fs::metadata(file).with_context(unreadable)?.len() > limits::JSON_BODY_BYTES as u64;
    ensure!(!too_large, "A card holds at most {} MiB. Split the text.", limits::CONTENT_BYTES >> 20);
    Ok(decode(&fs::read(file).with_context(unreadable)?, None))
}

async fn body(daemon: &Daemon, hole_id: &str, node_id: &str) -> Result<String> {
    let query = BodyQuery { ids: vec![node_id.into()] };
    let Bodies { mut bodies, .. } = daemon.post(&hole_route(hole_id, "/bodies"), &query).await?;
    bodies.remove(node_id).context("This hole has no card with that id. `rabbitholectl show` lists them.")
}

fn editor() -> Result<String> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    match named.into_iter().find(|editor| !editor.trim().is_empty()) {
        Some(editor) => Ok(editor),
        None if io::stdin().is_terminal() => Ok("vi".into()),
        None => {
            bail!("There is no editor to open. Set EDITOR, or give a file with the new text, or - for stdin.")
        }
    }
}

/// As with git, the editor is a shell command, and the file is only ever its argument.
fn edited(editor: &str, draft: &Path) -> Result<String> {
    let status = Command::new("sh").args(["-c", &format!("{editor} \"$@\""), editor]).arg(draft).status()?;
    ensure!(status.success(), "The editor, `{editor}`, ended with {status}.");
    read(draft)
}
