//! A passage of the library, and the document that it is from.

use std::{cmp::Reverse, collections::HashSet, path::Path};

use rabbithole_home::Home;
use rabbithole_library::{Library, Provenance, url_origin};
use rabbithole_text::{first_bytes, is_stop_word, pages, terms};
use rabbithole_wire::{ErrorCode, library};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    reading::{self, Document, Source},
    stamp,
};
use crate::{
    error::{Error, Result},
    input, stamps,
    store::{CardRow, DocumentRow, Tx},
    text::{self, markdown::Plain},
};

const REVEALED_WORDS: usize = 8;
/// No passage is much longer.
const PASSAGE_BYTES: usize = 2000;
/// The longest of a passage's first few lines tells whether a text has the passage.
const TELLING_LINES: usize = 3;

pub struct Hit {
    /// The same for as long as the library's text is.
    pub hole_id: String,
    title: String,
    kept: library::Document,
    provenance: Provenance,
    /// Where the passage starts in the library's text, from 0.
    line: usize,
}

impl Hit {
    pub async fn find(library: &Library, passage_id: &str) -> Result<Self> {
        let unknown = || Error::not_found("That is not a `passage_id`. Copy one from a search.");
        let (document_id, line) = passage_id.rsplit_once('@').ok_or_else(unknown)?;
        let line = line.parse::<usize>().map_err(|_| unknown())?.saturating_sub(1);
        let mut kept = library.document(document_id).await?;
        let mut provenance = library.provenance(document_id).await?;
        if let Some(path) = kept.summary.path.clone().filter(|_| provenance.digest.is_none() && is_pdf(&kept))
        {
            provenance.digest = tokio::task::spawn_blocking(move || stamp::digest(Path::new(&path))).await?;
        }
        let hole_id =
            stamps::id_from(Sha256::new_with_prefix(&kept.summary.source).chain_update(&kept.markdown));
        let title = kept.summary.title.as_ref().unwrap_or(&kept.summary.source);
        let title = text::abbreviate(title, input::OWN_TITLE_CHARS);
        if is_pdf(&kept) {
            kept.markdown = with_page_markers(&kept.markdown);
        }
        Ok(Self { hole_id, title, kept, provenance, line })
    }

    /// The card that is this document already, in that hole or in any.
    pub async fn card(&self, tx: &mut Tx, hole_id: Option<&str>) -> Result<Option<CardRow>> {
        let Provenance { origin, digest, .. } = &self.provenance;
        for key in tx.documents_like(origin, digest.as_deref(), hole_id).await? {
            let card = tx.card_by_key(key).await?;
            let (row, markdown) = (card.document.clone().unwrap_or_default(), tx.body(key).await?);
            if self.is_in(&row, card.pdf.as_ref().map(|pdf| pdf.page_count), &markdown) {
                return Ok(Some(card));
            }
        }
        Ok(None)
    }

    /// Whether a document from the same source is still the one that the library read.
    fn is_in(&self, row: &DocumentRow, page_count: Option<u32>, markdown: &str) -> bool {
        match (self.provenance.digest.as_ref().zip(row.digest.as_ref()), page_count) {
            (Some((read, now)), Some(_)) if read != now => false,
            (_, Some(count)) => self.kept.metadata.get("pageCount") == Some(&json!(count)),
            (Some((read, now)), None) if read == now => true,
            (_, None) => {
                // An image's address changes as it becomes an asset.
                let lines = self.lines().filter(|line| !line.contains("![")).take(TELLING_LINES);
                lines.max_by_key(|line| line.len()).is_none_or(|line| markdown.contains(line))
            }
        }
    }

    /// The original where that can be had, and otherwise the library's text with a notice of why.
    pub async fn read(&self, home: &Home) -> Result<Document> {
        let (original, problem) = match self.original(home) {
            None => (None, is_pdf(&self.kept).then(|| "The library keeps no copy of the PDF.".to_owned())),
            Some(source) => match reading::read(home, source).await {
                Ok(read)
                    if self.is_in(&read.row, read.pdf.as_ref().map(|pdf| pdf.page_count), &read.markdown) =>
                {
                    (Some(read), None)
                }
                Ok(_) => (None, Some("The original has changed since it was ingested.".into())),
                Err(error) if error.code == ErrorCode::Storage => return Err(error),
                Err(error) => (None, Some(error.message)),
            },
        };
        let mut document = match original {
            Some(original) => original,
            None => Document {
                base_url: self.kept.base_url.clone(),
                notices: Vec::from_iter(
                    problem.map(|why| format!("This is the library's text of the document. {why}")),
                ),
                ..Document::from_markdown(self.kept.markdown.clone())?
            },
        };
        document.title = Some(self.title.clone());
        document.row.name.get_or_insert_with(|| self.kept.summary.source.clone());
        (document.row.source_key, document.row.in_library) = (Some(self.origin().into()), true);
        Ok(document)
    }

    /// What the library calls the document's source.
    pub fn origin(&self) -> &str {
        &self.provenance.origin
    }

    /// None where the library's text is as good: a web page, or what was heard in a recording or seen in a picture.
    fn original(&self, home: &Home) -> Option<Source> {
        let (Provenance { origin, digest, reach }, summary) = (&self.provenance, &self.kept.summary);
        let local = summary.path.as_deref().map(Path::new);
        if !is_pdf(&self.kept) {
            let media_type = self.kept.metadata.get("mediaType").and_then(Value::as_str).unwrap_or_default();
            let is_written =
                !media_type.starts_with("image/") && !self.kept.metadata.contains_key("segmentCount");
            return local.filter(|_| is_written).map(|path| Source::File(path.into()));
        }
        // A hole in the trash may have it.
        let stored = digest.as_ref().map(|digest| home.files().join(format!("{digest}.pdf")));
        let stored = stored.filter(|path| path.exists());
        (stored.map(|path| Source::Upload { path, name: summary.source.clone(), images: Vec::new() }))
            .or(local.map(|path| Source::File(path.into())))
            .or(url_origin(origin).ok().map(|url| Source::Url(url, reach.clone())))
    }

    /// Where a tab is to land in the card whose text that is: at the passage's words of `query`, or at its start.
    pub fn place_in(&self, markdown: &str, query: &str) -> Value {
        let (start, text) = (self.offset(), &self.kept.markdown);
        let lines = first_bytes(&text[start..], PASSAGE_BYTES).split_inclusive('\n');
        let lines =
            lines.scan(start, |next, line| Some((std::mem::replace(next, *next + line.len()), line.trim())));
        let wanted = terms(query).into_iter().filter(|term| !is_stop_word(term)).collect::<HashSet<_>>();
        let worth =
            |text: &str| terms(text).into_iter().collect::<HashSet<_>>().intersection(&wanted).count();
        let worded = lines.filter(|(_, line)| !line.is_empty() && !pages::is_marker(line));
        let (at, best) = worded.min_by_key(|(_, line)| Reverse(worth(line))).unwrap_or((start, ""));

        let plain = Plain::of(best).text;
        let words: Vec<_> = plain.split_whitespace().collect();
        let windows =
            (0..words.len()).map(|first| words[first..words.len().min(first + REVEALED_WORDS)].join(" "));
        let words = windows.min_by_key(|window| Reverse(worth(window))).unwrap_or_default();
        let own_line = text::line_at(text, at);
        let same_lines = markdown.lines().enumerate().filter(|(_, line)| line.trim().starts_with(best));
        let nearest = same_lines.map(|(number, _)| number).min_by_key(|number| number.abs_diff(own_line));
        let mut place = json!({ "line": nearest.unwrap_or(own_line), "text": words });
        if let Some(page) = pages::page_at(text, at) {
            place["page"] = page.into();
        }
        place
    }

    fn offset(&self) -> usize {
        text::offset_of_line(&self.kept.markdown, self.line)
    }

    /// Those with text, from the passage's start on.
    fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.kept.markdown[self.offset()..].lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !pages::is_marker(line))
    }
}

fn is_pdf(document: &library::Document) -> bool {
    document.metadata.contains_key("pageCount")
}

/// In place of the library's `[Page 3]` labels, line for line.
fn with_page_markers(markdown: &str) -> String {
    let page_of = |line: &str| line.strip_prefix("[Page ")?.strip_suffix(']')?.parse::<u32>().ok();
    let lines = markdown.split('\n').map(|line| page_of(line).map_or_else(|| line.to_owned(), pages::marker));
    lines.collect::<Vec<_>>().join("\n")
}
