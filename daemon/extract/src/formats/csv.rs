//! Delimited text.

use std::{borrow::Cow, collections::HashMap};

use csv::ReaderBuilder;
use regex::{Captures, Regex};

use super::sheet;
use crate::{Document, Format};

/// In order of preference: a comma is the likeliest to be part of a value.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 64 * 1024;

pub fn read(source: &str) -> Document {
    let source = without_fence(source).unwrap_or(source);
    let (delimiter, body) = declared_delimiter(source).unwrap_or_else(|| (sniff(source).delimiter, source));
    Document::new(Format::Csv, None, sheet::to_markdown(rows(body, delimiter, usize::MAX)))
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
    let delimiter = value.chars().next().filter(|c| c.is_ascii() && !c.is_alphanumeric())?;
    key.eq_ignore_ascii_case("sep").then_some((delimiter, body))
}

struct Shape {
    delimiter: char,
    columns: usize,
    /// The share of rows that have this many columns.
    regularity: f64,
}

fn sniff(text: &str) -> Shape {
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let mut best = Shape { delimiter: ',', columns: 1, regularity: 0.0 };
    for delimiter in DELIMITERS {
        let mut rows_by_width = HashMap::new();
        for row in rows(text, delimiter, SAMPLE_ROWS).iter().filter(|row| *row != &[""]) {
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

fn rows(text: &str, delimiter: char, most: usize) -> Vec<Vec<String>> {
    // The reader skips empty lines, but here they set a title apart from its table.
    let text = mend_quotes(text, delimiter).replace("\n\n", "\n \n");
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter as u8).has_headers(false).flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.take(most).map(|record| record.iter().map(|cell| cell.trim().to_owned()).collect()).collect()
}

/// Quotes count only where they enclose a whole cell. Unmended, `"Big" Al` would lose its own, `a, "b,c"`
/// would be three cells, and one unclosed quote would swallow the rest of the file.
fn mend_quotes(text: &str, delimiter: char) -> Cow<'_, str> {
    if !text.contains('"') {
        return text.into();
    }
    let delimiter = regex::escape(&delimiter.to_string());
    let cell = format!(r#"(?: *("(?:[^"]|"")*") *?|([^{delimiter}\n]*))({delimiter}|\n|\z)"#);
    Regex::new(&cell).expect("the delimiter is escaped").replace_all(text, |cell: &Captures| {
        match cell.get(2) {
            None => format!("{}{}", &cell[1], &cell[3]),
            Some(bare) => format!("\"{}\"{}", bare.as_str().replace('"', "\"\""), &cell[3]),
        }
    })
}
