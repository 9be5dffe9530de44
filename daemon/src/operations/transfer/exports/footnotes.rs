//! Citations as footnotes, which any markdown program can show.

use rabbithole_wire::{Citation, Node};

use crate::text::{
    markdown::{CiteLink, Links},
    splice,
};

/// The card's text with a footnote mark in place of each citation's address, and the citation for each label.
pub fn mark(node: &Node, markdown: &str, number: usize) -> (String, Vec<(String, Citation)>) {
    let (mut edits, mut notes) = (Vec::new(), Vec::new());
    for (CiteLink { reference, quote, source, label }, count) in
        Links::of(markdown).citations.into_iter().zip(1..)
    {
        let mut checked = node.citations.iter().flatten();
        let checked =
            checked.find(|citation| citation.reference == reference && citation.quote == quote).cloned();
        let name = format!("[^cite-{number}-{count}]");
        edits.push((source, format!("{}{name}", &markdown[label])));
        notes.push((name, checked.unwrap_or(Citation { reference, quote, ..Citation::default() })));
    }
    (splice(markdown, edits), notes)
}

/// `quote` and `place` are markdown.
pub fn definition(name: &str, citation: &Citation, quote: &str, place: Option<String>) -> String {
    let place = place.map(|place| format!(" ({place})")).unwrap_or_default();
    let doubt = match &citation.problem {
        _ if citation.verified => String::new(),
        Some(problem) => format!(" **Not verified.** {problem}"),
        None => " **Not verified.**".into(),
    };
    format!("{name}: “{quote}”{place}{doubt}")
}
