//! What MDX and Obsidian add to markdown, put as markdown that the canvas knows.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag};
use regex::{Captures, Regex};

use crate::markup;

const IMAGE_ENDINGS: [&str; 6] = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"];
/// The canvas draws these, when they have no title of their own.
const ALERTS: [&str; 5] = ["note", "tip", "important", "warning", "caution"];

/// Its embeds, links and callouts. A link keeps its words, since the note that it names is not here.
pub fn from_obsidian(source: &str) -> String {
    static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
        let link = r"(?<index>[A-Za-z0-9_\])])?(?<embed>!)?\[\[(?<target>[^\s\[\]|][^\[\]|\n]*?)(?:\\?\|(?<alias>[^\[\]\n]*))?\]\](?<next>\(|\[)?";
        Regex::new(&format!(r"(?m){link}|^(?<quote>(?:> ?)+)\[!(?<kind>[\w-]+)\][+-]? *(?<title>.*)"))
            .unwrap()
    });
    if !source.contains("[[") && !source.contains("[!") {
        return source.into();
    }
    outside_code(source, &SYNTAX, |found| {
        let part = |name| found.name(name).map(|part| part.as_str().trim()).filter(|part| !part.is_empty());
        if let Some(kind) = part("kind") {
            let is_drawn = part("title").is_none() && ALERTS.contains(&&*kind.to_lowercase());
            let quote = &found["quote"];
            return (!is_drawn)
                .then(|| format!("{quote}**{}**\n{}", part("title").unwrap_or(kind), quote.trim_end()));
        }
        // As in `x[[i]]`, which is R.
        let is_other_syntax = part("index").or(part("next")).is_some();
        let target =
            part("target").filter(|target| !is_other_syntax && target.contains(char::is_alphabetic))?;
        let is_image = IMAGE_ENDINGS.iter().any(|ending| target.to_lowercase().ends_with(ending));
        Some(match part("embed").is_some() && is_image {
            true => format!("![](<{target}>)"),
            false => part("alias").unwrap_or(target).trim_start_matches('#').replace('#', " › "),
        })
    })
}

/// Its prose and code, without imports, comments and the tags of components.
pub fn from_mdx(source: &str) -> String {
    static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r#"</?[A-Z][\w.]*(?<attributes>(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>"{}])*)>"#;
        let import = r#"import\s+(?:(?:[\w*, ]|\{[^{}]*\})+\sfrom\s+)?['"].+['"];?$"#;
        let export = r"export\s+(?:(?:const|let|var|default|function|async|class)\s|[{*]).*(?:\n.+)*";
        Regex::new(&format!(r"(?m)^(?:{import}|{export})|\{{/\*(?s:.*?)\*/\}}|{tag}")).unwrap()
    });
    static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\b(?:label|title)="([^"]+)""#).unwrap());
    let text = outside_code(&unindented(source), &SYNTAX, |found| {
        let label = found.name("attributes").and_then(|attributes| LABEL.captures(attributes.as_str()));
        Some(label.map(|label| format!("\n**{}**\n", markup::escape(&label[1]))).unwrap_or_default())
    });
    text.trim_start().into()
}

/// MDX has no indented code, so what a component holds is moved out to the margin.
fn unindented(source: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let (mut text, mut margin, mut follows_tag, mut is_in_fence) = (String::new(), 0, false, false);
    for line in source.lines() {
        let words = line.trim();
        let is_tag = words
            .strip_prefix('<')
            .is_some_and(|tag| tag.trim_start_matches('/').starts_with(char::is_uppercase));
        if !words.is_empty() && !is_in_fence {
            margin = if follows_tag || is_tag { indent(line) } else { margin.min(indent(line)) };
            follows_tag = is_tag;
        }
        is_in_fence ^= words.starts_with("```");
        text.extend([&line[margin.min(indent(line))..], "\n"]);
    }
    text
}

fn outside_code(source: &str, syntax: &Regex, replace: impl Fn(&Captures) -> Option<String>) -> String {
    let is_literal = |event: &Event| {
        matches!(
            event,
            Event::Start(Tag::CodeBlock(_)) | Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_)
        )
    };
    let literal: Vec<_> = markup::parser(source)
        .into_offset_iter()
        .filter(|(event, _)| is_literal(event))
        .map(|(_, range)| range)
        .collect();
    let is_prose = |at: usize| {
        literal.get(literal.partition_point(|range| range.end <= at)).is_none_or(|range| range.start > at)
    };
    let found = syntax.captures_iter(source).filter(|found| is_prose(found.get_match().start()));
    rabbithole_text::splice(
        source,
        found.filter_map(|found| Some((found.get_match().range(), replace(&found)?))).collect(),
    )
}
