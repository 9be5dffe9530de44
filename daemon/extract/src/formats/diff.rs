//! A unified diff, as a heading and a listing for each file.

use std::sync::LazyLock;

use regex::Regex;

use super::text::without_terminal_codes;
use crate::{Document, Format, markup, title};

/// Whether it begins as `git diff`, `git show`, `git format-patch` or `diff -u` write.
pub fn looks_like_diff(text: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"\A\s*(diff -|Index: |--- .*\n\+\+\+ |(commit|From) [0-9a-f]{7,}|[0-9a-f]{7,} .*\ndiff --git )",
        )
        .unwrap()
    });
    static CHANGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(@@ -\d+(,\d+)? \+\d|diff --git )").unwrap());
    let text = without_terminal_codes(text);
    OPENING.is_match(&text) && CHANGE.is_match(&text)
}

#[derive(Default)]
struct Part<'a> {
    /// Empty for what is between files, such as a commit's message.
    path: String,
    /// What git says of the file besides its lines.
    remarks: Vec<&'a str>,
    lines: Vec<&'a str>,
}

pub fn read(source: &str) -> Document {
    let source = without_terminal_codes(source);
    let parts = split(&source);
    let paths: Vec<_> = parts.iter().map(|part| &part.path).filter(|path| !path.is_empty()).collect();
    let message = parts.first().filter(|part| part.path.is_empty()).into_iter().flat_map(|part| &part.lines);
    let subject =
        message.copied().find_map(|line| line.strip_prefix("Subject: ").or(line.strip_prefix("    ")));
    let title = match (subject, &paths[..]) {
        (Some(subject), _) => subject.trim_start_matches("[PATCH] ").into(),
        (_, [path]) => format!("Changes to {path}"),
        _ => format!("Changes to {} files", paths.len()),
    };
    Document::new(
        Format::Code,
        title::from_text(&title),
        parts.iter().map(write).collect::<Vec<_>>().join("\n"),
    )
}

fn split(source: &str) -> Vec<Part<'_>> {
    static HUNK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@").unwrap());
    let path = |name: &str| {
        let name = name.split('\t').next().unwrap_or_default().trim_matches('"');
        name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name).to_owned()
    };
    // A hunk is counted out, since a removed line may itself begin with dashes.
    let (mut parts, mut old, mut new) = (vec![Part::default()], 0_usize, 0_usize);
    let mut lines = source.lines().peekable();
    while let Some(line) = lines.next() {
        let part = parts.last_mut().expect("there is a first part");
        let is_header = !part.path.is_empty() && part.lines.is_empty();
        if old + new > 0 && (line.is_empty() || line.starts_with([' ', '+', '-'])) {
            old = old.saturating_sub(usize::from(!line.starts_with('+')));
            new = new.saturating_sub(usize::from(!line.starts_with('-')));
            part.lines.push(line);
        } else if let Some(hunk) = HUNK.captures(line) {
            [old, new] = [1, 2].map(|side| {
                hunk.get(side).map_or(1, |count| count.as_str().parse::<u32>().unwrap_or(0) as usize)
            });
            part.lines.push(line);
        } else if let Some(names) = line.strip_prefix("diff -") {
            (old, new) = (0, 0);
            let name = names.rsplit_once(" b/").or(names.rsplit_once(' ')).map_or(names, |(_, name)| name);
            parts.push(Part { path: path(name), ..Part::default() });
        } else if let Some(before) = line.strip_prefix("--- ")
            && let Some(after) = lines.next_if(|next| next.starts_with("+++ "))
        {
            let name = path(if after.starts_with("+++ /dev/null") { before } else { &after[4..] });
            if is_header { part.path = name } else { parts.push(Part { path: name, ..Part::default() }) }
        } else if is_header && !line.is_empty() {
            part.remarks.extend(Some(line).filter(|line| !line.starts_with("index ")));
        } else if part.path.is_empty() || line.starts_with(['\\', '+', '-', ' ', '@']) {
            part.lines.push(line);
        } else {
            parts.push(Part { lines: vec![line], ..Part::default() });
        }
    }
    parts.retain(|part| !part.path.is_empty() || part.lines.iter().any(|line| !line.trim().is_empty()));
    parts
}

fn write(Part { path, remarks, lines }: &Part) -> String {
    if path.is_empty() {
        return markup::fence(&lines.join("\n"), "text");
    }
    let count = |sign| lines.iter().filter(|line| line.starts_with(sign)).count();
    let tally = (!lines.is_empty()).then(|| format!("{} added, {} removed", count('+'), count('-')));
    let summary: Vec<_> =
        tally.into_iter().chain(remarks.iter().map(|remark| markup::escape_line(remark))).collect();
    let listing = if lines.is_empty() {
        String::new()
    } else {
        format!("\n{}", markup::fence(&lines.join("\n"), "diff"))
    };
    format!("## {}\n\n{}\n{listing}", markup::escape(path), summary.join(" · "))
}
