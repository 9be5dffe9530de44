//! The cards of one hole as things to cite: which of them a ref names, and what each has said.

use std::{collections::HashMap, sync::Arc};

use percent_encoding::percent_decode_str;
use rabbithole_text::refs;

use super::quotes::{Found, Source};
use crate::{
    error::Result,
    store::{CardKey, CardRow, Tx},
};

/// Models shorten long ids. Anything shorter than this could be the start of any.
const SHORTEST_ID_PREFIX: usize = 8;
/// Texts stay ready to be searched until there is more than this of them.
const READY_BYTES: usize = 16 << 20;
/// How far back a source's versions are searched for words that it lacks now.
const EARLIER_VERSIONS: u32 = 20;
const EARLIER_BYTES: usize = 4 << 20;

/// The cards that a ref may name.
pub struct Names {
    by_id: Vec<(CardKey, String)>,
    by_handle: HashMap<String, Vec<CardKey>>,
}

/// What a ref says.
#[derive(Default)]
pub struct Named {
    /// More than one only where cards share a handle.
    pub cards: Vec<CardKey>,
    /// The byte where the passage began.
    pub start: usize,
}

impl Names {
    pub fn new(by_id: Vec<(CardKey, String)>) -> Self {
        let mut by_handle: HashMap<_, Vec<_>> = HashMap::new();
        for (key, id) in &by_id {
            by_handle.entry(refs::handle(id)).or_default().push(*key);
        }
        Self { by_id, by_handle }
    }

    pub fn resolve(&self, reference: &str) -> Named {
        let decoded = percent_decode_str(reference).decode_utf8_lossy();
        let whole_cards = |fits: &dyn Fn(&str) -> bool| {
            let cards: Vec<_> = self.by_id.iter().filter(|(_, id)| fits(id)).map(|(key, _)| *key).collect();
            (!cards.is_empty()).then_some(Named { cards, start: 0 })
        };
        let lower = decoded.trim_matches(['/', '`', '{', '}', '[', ']']).to_lowercase();
        let (handle, start) = refs::parse(&lower);
        whole_cards(&|id| id == reference || id == decoded)
            .or_else(|| Some(Named { cards: self.by_handle.get(handle)?.clone(), start: start.unwrap_or(0) }))
            .or_else(|| whole_cards(&|id| handle.len() >= SHORTEST_ID_PREFIX && id.starts_with(handle)))
            .unwrap_or_default()
    }
}

/// Texts that have been read within one snapshot of the database.
#[derive(Default)]
pub struct Texts {
    /// By card and version, with their lengths.
    ready: HashMap<(CardKey, u32), (Arc<Source>, usize)>,
}

/// What to look for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub quote: &'a str,
    pub start: usize,
}

impl Texts {
    /// In the text that agents read, with the number of that version.
    pub async fn find(
        &mut self,
        tx: &mut Tx,
        card: &CardRow,
        wanted: Wanted<'_>,
    ) -> Result<Option<(u32, Found)>> {
        let version = present_version(tx, card).await?;
        Ok(self.find_in(tx, card.key, version, wanted).await?.0.map(|found| (version, found)))
    }

    /// In that version, or without one in the latest few, and in a PDF's own text.
    pub async fn find_earlier(
        &mut self,
        tx: &mut Tx,
        card: &CardRow,
        version: Option<u32>,
        wanted: Wanted<'_>,
    ) -> Result<Option<(u32, Found)>> {
        let mut versions = Vec::from_iter(card.pdf.as_ref().map(|_| EXTRACTED_VERSION));
        match version {
            Some(version) => versions.push(version),
            None => versions.extend(tx.version_numbers(card.key, u32::MAX, EARLIER_VERSIONS).await?),
        }
        let (present, mut searched) = (present_version(tx, card).await?, 0);
        for version in versions.into_iter().filter(|version| *version != present) {
            let (found, bytes) = self.find_in(tx, card.key, version, wanted).await?;
            searched += bytes;
            if found.is_some() || searched > EARLIER_BYTES {
                return Ok(found.map(|found| (version, found)));
            }
        }
        Ok(None)
    }

    /// Also returns the length of the text.
    async fn find_in(
        &mut self,
        tx: &mut Tx,
        key: CardKey,
        version: u32,
        Wanted { quote, start }: Wanted<'_>,
    ) -> Result<(Option<Found>, usize)> {
        if !self.ready.contains_key(&(key, version)) {
            if self.ready.values().map(|(_, bytes)| bytes).sum::<usize>() > READY_BYTES {
                self.ready.clear();
            }
            let markdown =
                tx.version(key, version).await?.map(|version| version.markdown).unwrap_or_default();
            let bytes = markdown.len();
            let source = tokio::task::spawn_blocking(|| Source::new(markdown)).await?;
            self.ready.insert((key, version), (Arc::new(source), bytes));
        }
        let ((source, bytes), quote) = (self.ready[&(key, version)].clone(), quote.to_owned());
        Ok((tokio::task::spawn_blocking(move || source.find(&quote, start)).await?, bytes))
    }
}

/// A PDF's first version is the text of its own pages.
pub const EXTRACTED_VERSION: u32 = 1;

/// The version on show, unless that is unfinished and the card has a better one.
async fn present_version(tx: &mut Tx, card: &CardRow) -> Result<u32> {
    if tx.is_whole(card.key, card.version).await? {
        return Ok(card.version);
    }
    Ok(tx.best_version(card.key).await?.unwrap_or(card.version))
}
