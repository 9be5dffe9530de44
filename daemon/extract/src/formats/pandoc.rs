//! LaTeX, reStructuredText, AsciiDoc and Org, through pandoc where it is installed.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::{code, markdown};
use crate::Document;
use crate::assets::Assets;

/// Without pandoc it is shown as its source, and a note says why.
pub fn read(source: &str, format: &'static str, assets: &mut Assets) -> Document {
    let cause = match convert(source, format) {
        Ok([converted, warnings]) => {
            let mut document = markdown::read(&converted, assets);
            document.notes.extend(left_out(&warnings));
            return document;
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            "Install pandoc to read it as a document".into()
        }
        Err(error) => format!("pandoc could not convert it ({error})"),
    };
    Document { notes: vec![format!("This is shown as its source. {cause}.")], ..code::read(source, format) }
}

fn left_out(warnings: &str) -> Option<String> {
    let files = warnings.lines().filter_map(|line| line.split_once("Could not load include file "));
    let names: Vec<_> = files.map(|(_, rest)| rest.split(" at ").next().unwrap_or(rest)).collect();
    (!names.is_empty()).then(|| format!("Left out the files that it includes: {}.", names.join(", ")))
}

/// The markdown, and pandoc's warnings.
fn convert(source: &str, format: &str) -> io::Result<[String; 2]> {
    // The sandbox keeps an include from reading other files.
    let arguments = [
        "--sandbox",
        "--standalone",
        "--wrap=none",
        "--to=gfm+tex_math_dollars+yaml_metadata_block",
        "--from",
        format,
    ];
    let mut pandoc = Command::new("pandoc")
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads all of this before it writes. If it has left already, its status says why.
    pandoc.stdin.take().map(|mut stdin| stdin.write_all(source.as_bytes()));
    let output = pandoc.wait_with_output()?;
    match output.status.success() {
        true => Ok([output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into())),
        false => {
            Err(io::Error::other(rabbithole_text::abbreviate(&String::from_utf8_lossy(&output.stderr), 200)))
        }
    }
}
