//! Where selected code is in its file.

use rabbithole_text::line_at;
use rabbithole_wire::Origin;

use crate::{
    error::Result,
    store::{CardRow, Tx},
};

/// As `src/main.rs:12` or `src/main.rs:12-14`.
pub async fn of(tx: &mut Tx, parent: &CardRow, origin: &Origin) -> Result<Option<String>> {
    let Some(document) = parent.document.as_ref().filter(|_| parent.pdf.is_none()) else { return Ok(None) };
    let is_file = document.is_code || parent.is_in_folder();
    if origin.selected_text.is_empty() || !is_file && parent.length > LONGEST_DIFF {
        return Ok(None);
    }
    let markdown = tx.body(parent.key).await?;
    let Some(line) = line_of(&markdown, origin) else { return Ok(None) };
    let own =
        document.name.clone().filter(|_| is_file).map(|name| (name, line + usize::from(!document.is_code)));
    let more = origin.selected_text.lines().count() - 1;
    Ok(match (in_diff(&markdown, line), own) {
        (Some((path, line)), _) => Some(format!("{path}:{line}")),
        (None, Some((path, line))) if more > 0 => Some(format!("{path}:{line}-{}", line + more)),
        (None, own) => own.map(|(path, line)| format!("{path}:{line}")),
    })
}

/// A longer document is not loaded just to see whether it is a diff.
const LONGEST_DIFF: usize = crate::store::LONG_TEXT_BYTES * 4;

/// The markdown's, from 0. Of several copies, the one that has the anchor's surroundings, or is nearest.
fn line_of(markdown: &str, Origin { selected_text, anchor, .. }: &Origin) -> Option<usize> {
    let (start, prefix) = anchor.as_ref().map_or((0, ""), |anchor| (anchor.start, &anchor.prefix));
    let near = markdown.char_indices().nth(start).map_or(markdown.len(), |(at, _)| at);
    let copies = markdown.match_indices(selected_text.lines().next()?).map(|(at, _)| at);
    copies
        .min_by_key(|at| (!markdown[..*at].ends_with(prefix), at.abs_diff(near)))
        .map(|at| line_at(markdown, at))
}

/// The file, and its line after the change, if that line of the markdown is in a hunk.
fn in_diff(markdown: &str, line: usize) -> Option<(String, usize)> {
    let before: Vec<_> = markdown.lines().take(line).collect();
    let fence = before
        .iter()
        .rposition(|line| line.starts_with("```"))
        .filter(|at| before[*at].ends_with("`diff"))?;
    let hunk = fence + before[fence..].iter().rposition(|line| line.starts_with("@@ "))?;
    let first: usize = before[hunk].split_once(" +")?.1.split([',', ' ']).next()?.parse().ok()?;
    let kept = before[hunk + 1..].iter().filter(|line| !line.starts_with(['-', '\\'])).count();
    let heading = before[..fence].iter().rev().find_map(|line| line.strip_prefix("## "))?;
    Some((heading.replace('\\', ""), first + kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_a_diff_is_a_line_of_the_new_file() {
        let diff =
            "## src/a\\_b.rs\n\n```diff\n@@ -7,3 +9,3 @@ fn a()\n one\n-two\n+three\n four\n```\n\nAfter";
        assert_eq!(in_diff(diff, 6), Some(("src/a_b.rs".into(), 10)));
        assert_eq!(in_diff(diff, 7), Some(("src/a_b.rs".into(), 11)));
        assert_eq!(in_diff(diff, 10), None);
    }
}
