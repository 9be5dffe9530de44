//! Writing markdown so that text reads as it was written.

pub use rabbithole_text::markdown::{
    escape, escape_line, is_markup, opening_bracket, parser_with_maths as parser,
};

/// A code block whose fence is longer than any run of backticks inside it.
pub fn fence(code: &str, language: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", code.trim_matches('\n'))
}

/// A table of cells that are already markdown. The first row is the header.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut table = String::new();
    for (index, row) in rows.iter().enumerate() {
        // Only the header has to be full: a renderer pads the other rows.
        let columns = if index == 0 { width } else { row.len().max(1) };
        for column in 0..columns {
            let lines = row.get(column).map_or("", String::as_str).lines().map(str::trim);
            let cell = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("<br>");
            table.extend(["| ", &cell.replace('|', "\\|"), " "]);
        }
        table.push_str("|\n");
        if index == 0 {
            table.extend([&"| --- ".repeat(width), "|\n"]);
        }
    }
    table
}
