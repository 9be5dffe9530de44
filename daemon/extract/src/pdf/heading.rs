//! The title that a PDF prints on its first page: its largest words.

use hayro::hayro_syntax::page::Page;
use rabbithole_text::one_line;

use super::glyphs::{self, Character};

/// How much larger than the page's usual type a title is, at least.
const EMPHASIS: f64 = 1.15;
/// Small capitals and subscripts are no smaller than this share of their line's type.
const SMALLEST_IN_LINE: f64 = 0.65;
const LETTERS: std::ops::RangeInclusive<usize> = 6..=250;

pub fn printed_title<'a>(page: &'a Page<'a>) -> Option<String> {
    // A repository's stamp runs up the margin.
    let characters: Vec<_> = glyphs::characters(page).into_iter().filter(Character::is_upright).collect();
    let mut sizes: Vec<_> = characters.iter().map(Character::size).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    let usual = *sizes.get(sizes.len() / 2)?;
    sizes.dedup_by(|next, first| *next > *first * 0.97);
    // The very largest may be a dropped capital or a chapter's number.
    sizes.into_iter().take_while(|size| *size >= usual * EMPHASIS).find_map(|size| {
        let is_full = |character: &Character| (character.size() / size - 1.0).abs() < 0.03;
        let rest = &characters[characters.iter().position(is_full)?..];
        let goes_on = |pair: &[Character]| {
            let is_on_the_line = (pair[1].baseline() - pair[0].baseline()).abs() < size / 10.0;
            let is_near = (pair[1].baseline() - pair[0].baseline()).abs() < size * 2.0;
            is_near && is_full(&pair[1]) || is_on_the_line && pair[1].size() > size * SMALLEST_IN_LINE
        };
        let length = 1 + rest.windows(2).take_while(|pair| goes_on(pair)).count();
        let title = one_line(&glyphs::to_text(&rest[..length]).replace("-\n", "-"));
        let title = title.trim_end_matches(['*', '∗', '†', '‡', ' ']);
        LETTERS.contains(&title.chars().filter(|c| c.is_alphabetic()).count()).then(|| title.to_owned())
    })
}
