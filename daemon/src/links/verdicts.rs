//! Deciding whether one citation's words are in its source, and saying why not.

use rabbithole_wire::{Citation, PdfText};

use super::{
    quotes::{self, Found},
    sources::{EXTRACTED_VERSION, Named, Texts, Wanted},
};
use crate::{
    error::Result,
    store::{CardRow, CitationRow, Tx},
    text::markdown::CiteLink,
};

const NO_SOURCE: &str = "It names no card of this hole.";
const NO_QUOTE: &str = "It quotes no words to look for.";
const IN_TRASH: &str = "Its source is in the trash.";
const STILL_READING: &str = "Its source is still being read.";
const NOT_FOUND: &str = "These words are not in the source.";
const HAS_GAP: &str = "These words are not in the source as one unbroken stretch.";

/// `before` is what was last decided about the same ref and quote in this card.
pub async fn judge(
    tx: &mut Tx,
    texts: &mut Texts,
    link: &CiteLink,
    named: Named,
    before: Option<&CitationRow>,
) -> Result<CitationRow> {
    let mut best = CitationRow { citation: unverified(link, NO_SOURCE), ..CitationRow::default() };
    // Of cards that share a handle, the one that has the words, or had them, or else the first.
    let rank = |row: &CitationRow| (row.citation.verified, row.found_in.is_some(), row.source_key.is_some());
    for key in named.cards {
        let source = tx.card_by_key(key).await?;
        let before = before.filter(|before| before.source_key == Some(key));
        let row = judge_against(tx, texts, link, &source, named.start, before).await?;
        if rank(&row) > rank(&best) {
            best = row;
        }
    }
    Ok(best)
}

async fn judge_against(
    tx: &mut Tx,
    texts: &mut Texts,
    link: &CiteLink,
    source: &CardRow,
    start: usize,
    before: Option<&CitationRow>,
) -> Result<CitationRow> {
    let stamp = format!("{} {} {:?}", source.revision, source.length, source.trashed_with);
    if let Some(before) = before.filter(|before| before.source_stamp.as_ref() == Some(&stamp)) {
        return Ok(before.clone());
    }
    let last_found_in = before.and_then(|before| before.found_in);
    let mut row = CitationRow {
        citation: Citation {
            node_id: Some(source.id.clone()),
            title: source.is_in_folder().then(|| source.title.clone()),
            ..unverified(link, problem(link, source))
        },
        anchor: None,
        source_key: Some(source.key),
        source_stamp: Some(stamp),
        found_in: last_found_in,
    };
    if source.trashed_with.is_some() || !quotes::has_words(&link.quote) {
        return Ok(row);
    }

    let wanted = Wanted { quote: &link.quote, start };
    let mut found = texts.find(tx, source, wanted).await?;
    if found.is_some() {
        (row.citation.verified, row.citation.problem) = (true, None);
    } else {
        found = texts.find_earlier(tx, source, last_found_in, wanted).await?;
        if let Some((version, _)) = found {
            // Transcribing a PDF does not change what its pages say.
            let is_on_its_pages = source.pdf.is_some() && version == EXTRACTED_VERSION;
            let problem = format!("The source has changed. These words were in version {version} of it.");
            (row.citation.verified, row.citation.version) = (is_on_its_pages, Some(version));
            row.citation.problem = (!is_on_its_pages).then_some(problem);
        }
    }
    if let Some((version, Found { anchor, page })) = found {
        (row.found_in, row.anchor, row.citation.page) = (Some(version), Some(anchor), page);
    }
    Ok(row)
}

/// What is wrong if the words are not found.
fn problem(link: &CiteLink, source: &CardRow) -> &'static str {
    if source.trashed_with.is_some() {
        IN_TRASH
    } else if !quotes::has_words(&link.quote) {
        NO_QUOTE
    } else if source.pdf.as_ref().is_some_and(|pdf| pdf.text == PdfText::Extracting) {
        STILL_READING
    } else if ["…", "..."].iter().any(|gap| link.quote.trim_matches(['.', '…', ' ']).contains(gap)) {
        HAS_GAP
    } else {
        NOT_FOUND
    }
}

fn unverified(CiteLink { reference, quote, .. }: &CiteLink, problem: &str) -> Citation {
    Citation {
        reference: reference.clone(),
        quote: quote.clone(),
        problem: Some(problem.into()),
        ..Citation::default()
    }
}
