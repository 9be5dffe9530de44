//! A grid of plain cells, from CSV or a spreadsheet, as a table.

use super::text;
use crate::markup;

/// How far down the header may be.
const MOST_TITLE_ROWS: usize = 10;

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
