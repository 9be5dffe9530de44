//! A grid of plain cells, from CSV or a spreadsheet, as a table.

use super::text;
use crate::markup;

/// How far down the header may be.
const MOST_TITLE_ROWS: usize = 10;

/// A sheet may hold several tables. One starts after a blank row, with words above what turn out to be numbers.
pub fn tables(mut rows: Vec<Vec<String>>) -> String {
    let is_number =
        |cell: &String| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
    let is_header = |row: &[String], next: &[String]| {
        let mut cells = row.iter().zip(next);
        row.iter().filter(|cell| !cell.is_empty()).count() > 1
            && !row.iter().any(is_number)
            && cells.any(|(cell, below)| !cell.is_empty() && is_number(below))
    };
    let first_body_row = title_rows(&rows) + 2;
    let mut tables = Vec::new();
    for at in (first_body_row..rows.len()).rev() {
        if rows.get(at + 1).is_some_and(|next| is_header(&rows[at], next)) {
            // A caption may stand between the blank row and the header.
            let start = if extent(&rows[at - 1]) == 1 { at - 1 } else { at };
            if extent(&rows[start - 1]) == 0 {
                tables.push(to_markdown(rows.split_off(start)));
            }
        }
    }
    tables.push(to_markdown(rows));
    tables.reverse();
    tables.join("\n")
}

/// Title rows become paragraphs above the table; blank rows and columns are dropped.
pub fn to_markdown(mut rows: Vec<Vec<String>>) -> String {
    drop_blank_columns(&mut rows);
    let mut body = rows.split_off(title_rows(&rows));
    body.retain(|row| extent(row) > 0);
    drop_blank_columns(&mut body);

    let titles = rows.iter().map(|row| text::to_markdown(row.join(" ").trim()));
    let cells: Vec<Vec<_>> =
        body.iter().map(|row| row.iter().map(|cell| markup::escape(cell)).collect()).collect();
    titles.chain([markup::table(&cells)]).filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The number of cells up to the last that holds something.
fn extent(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

fn drop_blank_columns(rows: &mut [Vec<String>]) {
    let mut used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        used[column] |= !cell.is_empty();
    }
    for row in rows {
        let mut used = used.iter();
        row.retain(|_| used.next() == Some(&true));
    }
}

/// How many rows come before the header: lone cells, and short rows that a blank one sets apart.
fn title_rows(rows: &[Vec<String>]) -> usize {
    let mut extents: Vec<_> = rows.iter().map(|row| extent(row)).filter(|&extent| extent > 0).collect();
    extents.sort_unstable();
    // One stray cell far to the right must not make every other row look short.
    if extents.len() > 2 {
        extents.pop();
    }
    let Some(&width) = extents.get(extents.len() * 3 / 4).filter(|&&width| width > 1) else { return 0 };

    let short_rows = rows.iter().take(MOST_TITLE_ROWS).take_while(|row| extent(row) < width);
    let set_apart =
        short_rows.enumerate().filter(|(_, row)| extent(row) == 0).last().map_or(0, |(gap, _)| gap + 1);
    set_apart + rows[set_apart..].iter().take(MOST_TITLE_ROWS).take_while(|row| extent(row) <= 1).count()
}
