//! The notes and links on a workbook's cells, which anydoc leaves out.

use std::collections::HashMap;

use roxmltree::{Document as Xml, Node};
use url::Url;

use super::container::{Archive, part};
use super::xml::{all, attribute, text};
use crate::markup;

struct Relationship {
    kind: String,
    /// A part's path, or else an address.
    target: String,
}

/// As a section of markdown, with a line for each. Empty if there are none.
pub fn section(archive: &mut Archive) -> String {
    let workbook = part(archive, "xl/workbook.xml").unwrap_or_default();
    let Ok(workbook) = Xml::parse(&workbook) else { return String::new() };
    let (parts, mut lines) = (relationships(archive, "xl/workbook.xml"), String::new());
    for sheet in all(workbook.root(), "sheet")
        .filter(|sheet| attribute(*sheet, "state").is_none_or(|state| state == "visible"))
    {
        let Some(path) = attribute(sheet, "id").and_then(|id| parts.get(id)) else { continue };
        let name = attribute(sheet, "name").unwrap_or_default();
        for (cell, words) in of_sheet(archive, &path.target) {
            lines += &format!("- {}: {words}\n", markup::escape(&format!("{name} {cell}")));
        }
    }
    if lines.is_empty() { lines } else { format!("\n## Notes and links on cells\n\n{lines}") }
}

fn of_sheet(archive: &mut Archive, path: &str) -> Vec<(String, String)> {
    let (related, mut found) = (relationships(archive, path), Vec::new());
    let mut collect = |path: &str, element, words: &dyn Fn(Node) -> Option<String>| {
        let source = part(archive, path).unwrap_or_default();
        let xml = Xml::parse(&source).ok();
        let elements = xml.iter().flat_map(|xml| all(xml.root(), element));
        found.extend(elements.filter_map(|node| Some((attribute(node, "ref")?.to_owned(), words(node)?))));
    };
    for notes in related.values().filter(|it| it.kind.ends_with("/comments")) {
        collect(&notes.target, "comment", &|note| {
            Some(markup::escape(&rabbithole_text::one_line(&text(note))))
        });
    }
    if related.values().any(|it| it.kind.ends_with("/hyperlink")) {
        collect(path, "hyperlink", &|link| {
            Some(format!("<{}>", Url::parse(&related.get(attribute(link, "id")?)?.target).ok()?))
        });
    }
    found
}

/// A part's, by their ids.
fn relationships(archive: &mut Archive, path: &str) -> HashMap<String, Relationship> {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let source = part(archive, &format!("{folder}/_rels/{name}.rels")).unwrap_or_default();
    let read = |node: Node| {
        let target = Url::parse(&format!("part:/{path}")).ok()?.join(attribute(node, "Target")?).ok()?;
        let target = target.as_str().trim_start_matches("part:/").to_owned();
        Some((
            attribute(node, "Id")?.to_owned(),
            Relationship { kind: attribute(node, "Type")?.to_owned(), target },
        ))
    };
    Xml::parse(&source).iter().flat_map(|xml| all(xml.root(), "Relationship")).filter_map(read).collect()
}
