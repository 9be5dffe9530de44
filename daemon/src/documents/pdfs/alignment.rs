//! Finding where the pages begin in a PDF's text, by comparing it with another text that has them marked.

use std::collections::HashMap;

use rabbithole_text::{is_unspaced, pages};

/// A run of this many words that each text has just once is the same place in both.
const RUN_WORDS: usize = 3;

/// `text` with the page markers of `marked`. Nothing, if the two have no words in common.
pub fn mark_like(text: &str, marked: &str) -> Option<String> {
    let markers: Vec<_> = pages::markers(marked).collect();
    // Each page's number, with the place of its first word among `known`.
    let (mut known, mut pages) = (Vec::new(), Vec::new());
    for (at, (page, marker)) in markers.iter().enumerate() {
        let end = markers.get(at + 1).map_or(marked.len(), |(_, next)| next.start);
        pages.push((*page, known.len()));
        known.extend(words(&marked[marker.end..end]).map(|(_, word)| word));
    }
    let (offsets, own): (Vec<usize>, Vec<&str>) = words(text).unzip();
    let shared =
        if own == known { (0..own.len()).map(|at| (at, at)).collect() } else { shared_places(&known, &own) };
    let blocks = block_starts(text);
    let mut starts = Vec::new();
    for (page, first_word) in pages {
        let after = shared.partition_point(|(place, _)| *place < first_word);
        let Some(&(known_place, own_place)) = shared.get(after) else { break };
        let earliest = shared[..after].last().map_or(0, |(_, before)| before + 1);
        let word = if first_word == 0 {
            0
        } else {
            own_place.saturating_sub(known_place - first_word).max(earliest)
        };
        if word == 0 {
            starts.push((page, 0));
            continue;
        }
        let distance = |block: &&usize| offsets.partition_point(|offset| offset < block).abs_diff(word);
        let next = blocks.partition_point(|block| *block <= offsets[word]);
        starts.extend(blocks[next - 1..].iter().take(2).min_by_key(distance).map(|block| (page, *block)));
    }
    (!starts.is_empty()).then(|| pages::with_markers(text, starts))
}

/// Each with its offset. In scripts without spaces, each character is one.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(is_unspaced));
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// Pairs of places, rising in both texts. It is the longest such chain, as in a patience diff.
fn shared_places(known: &[&str], own: &[&str]) -> Vec<(usize, usize)> {
    let (in_known, in_own) = (unique_runs(known), unique_runs(own));
    let pair = |run: &[&str]| Some(((*in_known.get(run)?)?, (*in_own.get(run)?)?));
    let pairs: Vec<_> = known.windows(RUN_WORDS).filter_map(pair).collect();
    let (mut chain_ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (at, (_, place)) in pairs.iter().enumerate() {
        let length = chain_ends.partition_point(|end| pairs[*end].1 < *place);
        previous.push(chain_ends[..length].last().copied());
        match chain_ends.get_mut(length) {
            Some(end) => *end = at,
            None => chain_ends.push(at),
        }
    }
    let backwards = std::iter::successors(chain_ends.last().copied(), |at| previous[*at]);
    let mut chain: Vec<_> = backwards.map(|at| pairs[at]).collect();
    chain.reverse();
    chain
}

/// A run that stands more than once has no place.
fn unique_runs<'a>(words: &'a [&'a str]) -> HashMap<&'a [&'a str], Option<usize>> {
    let mut places = HashMap::new();
    for (at, run) in words.windows(RUN_WORDS).enumerate() {
        places.entry(run).and_modify(|place| *place = None).or_insert(Some(at));
    }
    places
}

/// Where a marker leaves the markdown as it was: after a blank line, and outside code and formulas.
fn block_starts(markdown: &str) -> Vec<usize> {
    let (mut starts, mut offset, mut follows_blank, mut open_fence) = (vec![0], 0, false, None);
    for line in markdown.split_inclusive('\n') {
        if follows_blank && open_fence.is_none() && !line.starts_with(char::is_whitespace) {
            starts.push(offset);
        }
        let fence = ["```", "~~~", "$$"].into_iter().find(|fence| line.matches(fence).count() % 2 == 1);
        match open_fence {
            None => open_fence = fence.filter(|fence| line.trim_start().starts_with(fence)),
            Some(_) if open_fence == fence => open_fence = None,
            Some(_) => {}
        }
        follows_blank = line.trim().is_empty();
        offset += line.len();
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_go_between_blocks_and_change_nothing_else() {
        let marked = pages::join([
            (1, "# Tides\n\nThe moon pulls on the sea.\n\nJournal of Tides 1"),
            (2, ""),
            (3, "- Spring tides come twice a month.\n\nNeap tides are the weakest of all, as the sun"),
            (4, "pulls across.\n\nHarbours publish their own tables.\n\n潮汐表每年都会出版。"),
        ]);
        let unmarked = pages::without_markers(&marked);
        assert_eq!(mark_like(&unmarked, &marked).as_ref(), Some(&marked));

        for (text, expected) in [
            (
                "The *moon* pulls on the sea.\n\nSpring tides come twice a month.\n\n\
                 Neap tides are the weakest of all, as the sun pulls across.\n\nHarbours publish their own tables.",
                [(1, "The *moon"), (3, "Spring"), (4, "Harbours")],
            ),
            (
                "The moon pulls on the sea.\n\n```\nJournal of Tides 1\n\nSpring tides come twice a month.\n\n\
                 Neap tides are the weakest of all\n```\n\n潮汐表每年都会出版。",
                [(1, "The moon"), (3, "```"), (4, "潮汐表")],
            ),
        ] {
            let found = mark_like(text, &marked).unwrap();
            assert_eq!(pages::without_markers(&found), text);
            for (page, words) in expected {
                assert_eq!(pages::page_at(&found, found.find(words).unwrap()), Some(page), "{found}");
            }
        }
        assert_eq!(mark_like("Quite another text about other things.", &marked), None);
    }
}
