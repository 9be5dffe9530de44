//! The part of a card that a page or a heading names.

use std::ops::Range;

use rabbithole_library::text::headings;
use rabbithole_text::{fold, one_line, pages};

use crate::{
    error::{Error, Result},
    text,
};

const HEADINGS_LISTED: usize = 30;
const HEADING_CHARS: usize = 60;

/// With both, the heading is looked for on those pages. It starts with its page's marker, if it has one.
pub fn select(markdown: &str, page: Option<&str>, heading: Option<&str>) -> Result<String> {
    let pages = page.map_or(Ok(0..markdown.len()), |page| on_pages(markdown, page))?;
    let Some(heading) = heading else { return Ok(markdown[pages].trim_end().into()) };
    let section = under_heading(markdown, pages, heading)?;
    let marker = pages::page_at(markdown, section.start).map(|page| pages::marker(page) + "\n\n");
    Ok(marker.unwrap_or_default() + markdown[section].trim_end())
}

fn on_pages(markdown: &str, wanted: &str) -> Result<Range<usize>> {
    let (first, last) = wanted.split_once(['-', '–']).unwrap_or((wanted, wanted));
    let numbers = first.trim().parse::<u32>().ok().zip(last.trim().parse::<u32>().ok());
    let Some((first, last)) = numbers.filter(|(first, last)| (1..=*last).contains(first)) else {
        let wanted = text::abbreviate(wanted, HEADING_CHARS);
        return Err(Error::invalid(format!(
            "{wanted:?} is no `page`. Give one, as \"7\", or a range, as \"7-9\"."
        )));
    };
    let markers: Vec<_> = pages::markers(markdown).collect();
    let Some((highest, _)) = markers.last() else {
        return Err(Error::invalid(
            "This card's text has no pages: it is not a PDF's, or is still being read. \
             Give a `heading`, or leave out `page`.",
        ));
    };
    let Some(at) = markers.iter().position(|(page, _)| (first..=last).contains(page)) else {
        return Err(Error::invalid(format!(
            "This card has no text on page {first}. Its text ends on page {highest}; choose another `page`."
        )));
    };
    let end = markers[at..].iter().find(|(page, _)| *page > last);
    Ok(markers[at].1.start..end.map_or(markdown.len(), |(_, marker)| marker.start))
}

/// Down to the next heading that is no lower.
fn under_heading(markdown: &str, within: Range<usize>, wanted: &str) -> Result<Range<usize>> {
    let all = headings(markdown);
    let candidates = || all.iter().enumerate().filter(|(_, heading)| within.contains(&heading.range.start));
    let key = |text: &str| one_line(&fold(text).replace(|c: char| !c.is_alphanumeric(), " "));
    let words = key(wanted.rsplit('›').next().unwrap_or(wanted));
    let unnumbered = |own: &str| own.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').to_owned();
    // Lower is closer.
    let distance = |own: String| {
        let tests = [own == words, unnumbered(&own) == words, own.starts_with(&words), own.contains(&words)];
        tests.into_iter().position(|holds| holds && !words.is_empty())
    };
    let closest = candidates().filter_map(|(at, heading)| Some((distance(key(&heading.text))?, at))).min();
    let Some((_, at)) = closest else {
        let listed = candidates()
            .take(HEADINGS_LISTED)
            .map(|(_, heading)| text::abbreviate(&heading.text, HEADING_CHARS));
        return Err(Error::invalid(match listed.collect::<Vec<_>>().join("; ") {
            none if none.is_empty() => "There are no headings there. Leave out `heading`.".into(),
            listed => format!(
                "No heading there has the words {:?}. Choose one, such as: {listed}",
                text::abbreviate(wanted, HEADING_CHARS)
            ),
        }));
    };
    let next = all[at + 1..].iter().find(|heading| heading.level <= all[at].level);
    Ok(all[at].range.start..next.map_or(markdown.len(), |heading| heading.range.start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_and_headings_name_their_parts() {
        let paper = pages::join([
            (1, "# Tides\n\nOne.\n\n## 1. Méthods of old\n\nTwo."),
            (2, "Three.\n\n### Gauges\n\n```\n# Results\n```\n\n## 2. Methods\n\nFour."),
            (4, "## 3. Results\n\nFive."),
        ]);
        for (page, heading, expected) in [
            (Some("1"), None, "[1] # Tides One. ## 1. Méthods of old Two."),
            (Some("3 - 99"), None, "[4] ## 3. Results Five."),
            (None, Some("results"), "[4] ## 3. Results Five."),
            (None, Some("Tides › Gauges"), "[2] ### Gauges ``` # Results ```"),
            (None, Some("methods"), "[2] ## 2. Methods Four. [4]"),
            (
                Some("1"),
                Some("methods"),
                "[1] ## 1. Méthods of old Two. [2] Three. ### Gauges ``` # Results ```",
            ),
        ] {
            let found =
                select(&paper, page, heading).unwrap().replace("<!-- page ", "[").replace(" -->", "]");
            assert_eq!(one_line(&found), expected);
        }
        for (markdown, page, heading, words) in [
            (&*paper, Some("9-7"), None, "as \"7-9\""),
            (&paper, Some("0"), None, "as \"7-9\""),
            (&paper, Some("5"), None, "ends on page 4"),
            (&paper, None, Some("Waves"), "Tides; 1. Méthods of old; Gauges"),
            ("Plain.", Some("1"), None, "has no pages"),
            ("Plain.", None, Some("Plain"), "no headings"),
        ] {
            assert!(select(markdown, page, heading).unwrap_err().message.contains(words), "{words}");
        }
    }
}
