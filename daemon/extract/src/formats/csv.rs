//! Delimited text.
//!
//! The splitting is our own because strict readers drop the quotes from `"Big" Al` and let one unclosed
//! quote swallow the rest of the file, whereas a cell here has to read as it was written.

use std::collections::HashMap;

use super::sheet;
use crate::{Document, Format};

/// In order of preference: a comma is the likeliest to be part of a value.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
const SAMPLE_ROWS: usize = 200;

pub fn read(source: &str) -> Document {
    let source = without_fence(source).unwrap_or(source);
    let (delimiter, body) = declared_delimiter(source).unwrap_or_else(|| (sniff(source).delimiter, source));
    Document::new(Format::Csv, None, sheet::to_markdown(rows(body, delimiter).collect()))
}

/// Whether text that does not call itself a table is one.
pub fn looks_like_table(text: &str) -> bool {
    let Shape { delimiter, columns, regularity } = sniff(text);
    let sample: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS).collect();
    let most =
        |test: &dyn Fn(&str) -> bool| sample.iter().filter(|line| test(line)).count() * 2 > sample.len();
    // Prose puts a space after its punctuation, and code has tabs or semicolons at the ends of its lines.
    let is_prose =
        most(&|line| line.matches(delimiter).count() == line.matches(&format!("{delimiter} ")).count());
    let is_code = most(&|line| line.starts_with(delimiter) || (columns == 2 && line.ends_with(delimiter)));
    declared_delimiter(text).is_some() || (sample.len() >= 3 && regularity >= 0.9 && !is_prose && !is_code)
}

/// A table copied from a chat often comes with its code fence.
fn without_fence(source: &str) -> Option<&str> {
    source.trim().strip_prefix("```")?.split_once('\n')?.1.strip_suffix("```")
}

/// Excel's `sep=;` line, and the text after it.
fn declared_delimiter(source: &str) -> Option<(char, &str)> {
    let (first_line, body) = source.split_once('\n')?;
    let (key, value) = first_line.trim_matches('"').split_once('=')?;
    let delimiter = value.chars().next().filter(|c| !c.is_alphanumeric())?;
    key.eq_ignore_ascii_case("sep").then_some((delimiter, body))
}

struct Shape {
    delimiter: char,
    columns: usize,
    /// The share of rows that have this many columns.
    regularity: f64,
}

fn sniff(text: &str) -> Shape {
    let mut best = Shape { delimiter: ',', columns: 1, regularity: 0.0 };
    for delimiter in DELIMITERS {
        let mut rows_by_width = HashMap::new();
        for row in rows(text, delimiter).filter(|row| row != &[""]).take(SAMPLE_ROWS) {
            *rows_by_width.entry(row.len()).or_insert(0) += 1;
        }
        let total: usize = rows_by_width.values().sum();
        let commonest = rows_by_width
            .into_iter()
            .filter(|(width, _)| *width > 1)
            .max_by_key(|&(width, rows)| (rows, width));
        if let Some((columns, rows)) = commonest {
            let regularity = rows as f64 / total as f64;
            if regularity > best.regularity {
                best = Shape { delimiter, columns, regularity };
            }
        }
    }
    best
}

fn rows(mut rest: &str, delimiter: char) -> impl Iterator<Item = Vec<String>> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let mut row = Vec::new();
        loop {
            let (cell, after) = quoted_cell(rest, delimiter).unwrap_or_else(|| {
                let (cell, after) = rest.split_at(rest.find([delimiter, '\n']).unwrap_or(rest.len()));
                (cell.to_owned(), after)
            });
            row.push(cell.trim().to_owned());
            let mut after = after.chars();
            let continues = after.next() == Some(delimiter);
            rest = after.as_str();
            if !continues {
                return Some(row);
            }
        }
    })
}

/// The cell at the start of `text` and what follows it, if quotes enclose the whole cell.
fn quoted_cell(text: &str, delimiter: char) -> Option<(String, &str)> {
    let is_padding = |c| c == ' ' && c != delimiter;
    let inside = text.trim_start_matches(is_padding).strip_prefix('"')?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let after = inside[end + 1..].trim_start_matches(is_padding);
    (after.is_empty() || after.starts_with([delimiter, '\n']))
        .then(|| (inside[..end].replace("\"\"", "\""), after))
}
