//! Cutting cards into passages: in the background, and at once for whoever needs them.

use std::{
    collections::HashMap,
    mem::take,
    ops::Range,
    sync::{Arc, Weak},
    time::Duration,
};

use rabbithole_library::text::{Landmark, Place, placed_chunks, written_terms};
use rabbithole_text::{first_bytes, pages};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    task::spawn_blocking,
    time::timeout,
};

use super::meaning;
use crate::{
    changes::Database,
    error::Result,
    search::merging::commit_and_merge,
    stamps,
    store::{
        Durability, Index, LONG_TEXT_BYTES, NewPassage, OPENING_BYTES, StaleCard, Tx,
        passage_ids::{self, MOST_IN_A_CARD, PassageId},
    },
};

const BATCH_CARDS: u32 = 16;
const BATCH_BYTES: usize = 64 << 10;
/// What one turn of the writer takes in, so that no ask notices it.
const TURN_PASSAGES: usize = 32;
/// Nobody waits for more answers and notes than this, as after a large import.
const MOST_CARDS_AWAITED: u32 = 256;
/// A PDF that is still being read after this long needs OCR, which takes minutes.
const PDF_READ_WITHIN: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Clones share their work.
#[derive(Clone)]
pub struct Indexer {
    db: Database,
    /// One for each hole, so that a long document holds up no other hole's asks.
    locks: Arc<parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>>,
}

/// What one turn of the writer stores.
#[derive(Default)]
struct Turn {
    replaced: Vec<Range<PassageId>>,
    passages: Vec<NewPassage>,
    /// Each card whose last passages these are, with the ids of them all and its opening.
    finished: Vec<(StaleCard, Range<PassageId>, Option<String>)>,
}

enum Awaited {
    Nothing,
    Indexing,
    Pdf,
}

impl Indexer {
    pub fn new(db: Database) -> Self {
        Self { db, locks: Arc::default() }
    }

    pub async fn keep_current(self) {
        let mut alterations = self.db.feed.alterations.subscribe();
        loop {
            if let Err(error) = self.index_all().await {
                tracing::warn!("the index of passages is behind: {error}");
            }
            alterations.changed().await.ok();
        }
    }

    /// Whether [`Self::catch_up`] has anything to do.
    pub async fn is_behind(tx: &mut Tx, hole_id: &str) -> Result<bool> {
        Ok(!matches!(awaited(tx, hole_id).await?, Awaited::Nothing))
    }

    /// For one hole or all. It never fails, as a full disk must not stop the use of what is indexed already.
    pub async fn catch_up(&self, hole_id: Option<&str>) {
        let (indexer, hole_id) = (self.clone(), hole_id.map(str::to_owned));
        // As a task, so that the work on a long document is not lost with a caller who hangs up.
        let work = tokio::spawn(async move {
            let outcome = match hole_id {
                Some(hole_id) => indexer.index_awaited(&hole_id).await,
                None => indexer.index_all().await,
            };
            outcome.unwrap_or_else(|error| tracing::warn!("using passages that are out of date: {error}"));
        });
        timeout(LONGEST_WAIT, work).await.ok();
    }

    async fn index_all(&self) -> Result<()> {
        loop {
            let Some(hole_id) = self.db.read().await?.hole_with_stale_passages().await? else {
                return Ok(());
            };
            self.index_batch(&hole_id).await?;
        }
    }

    async fn index_awaited(&self, hole_id: &str) -> Result<()> {
        let mut alterations = self.db.feed.alterations.subscribe();
        loop {
            let awaited = awaited(&mut self.db.read().await?, hole_id).await?;
            match awaited {
                Awaited::Nothing => return Ok(()),
                Awaited::Indexing => self.index_batch(hole_id).await?,
                Awaited::Pdf => drop(timeout(PDF_READ_WITHIN / 10, alterations.changed()).await),
            }
        }
    }

    async fn lock(&self, hole_id: &str) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.locks.lock();
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks.get(hole_id).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(hole_id.into(), Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }

    async fn index_batch(&self, hole_id: &str) -> Result<()> {
        let _alone = self.lock(hole_id).await;
        let (mut tx, mut cards, mut bytes) = (self.db.read().await?, Vec::new(), 0);
        for card in tx.stale_cards(hole_id, BATCH_CARDS).await? {
            let markdown = if card.has_words { tx.finished_text(card.key).await? } else { String::new() };
            bytes += markdown.len();
            cards.push((card, markdown));
            if bytes >= BATCH_BYTES {
                break;
            }
        }
        drop(tx);
        if cards.is_empty() {
            return Ok(());
        }
        let mut write = self.db.write(Durability::Committed).await?;
        let Some(hole_key) = write.enrol_hole(hole_id).await? else { return Ok(()) };
        write.commit().await?;

        for turn in spawn_blocking(move || turns(hole_key, cards)).await? {
            let mut write = self.db.write(Durability::Committed).await?;
            // The key of a hole that was erased meanwhile may be another's by now.
            if write.enrol_hole(hole_id).await? != Some(hole_key) {
                break;
            }
            write.replace_passages(&turn.replaced, &turn.passages).await?;
            for (card, ids, opening) in turn.finished {
                write.finish_passages(&card, ids, opening.as_deref()).await?;
            }
            commit_and_merge(&self.db, write, Index::Passages).await?;
        }
        self.db.feed.passages_changed.notify_one();
        Ok(())
    }
}

async fn awaited(tx: &mut Tx, hole_id: &str) -> Result<Awaited> {
    let backlog = tx.backlog(hole_id, MOST_CARDS_AWAITED + 1, &stamps::ago(PDF_READ_WITHIN)).await?;
    Ok(if backlog.has_documents || (1..=MOST_CARDS_AWAITED).contains(&backlog.other_cards) {
        Awaited::Indexing
    } else if backlog.has_unread_pdf {
        Awaited::Pdf
    } else {
        Awaited::Nothing
    })
}

/// Short cards share a turn, and a long one takes many.
fn turns(hole_key: i64, cards: Vec<(StaleCard, String)>) -> Vec<Turn> {
    let (mut turns, mut turn) = (Vec::new(), Turn::default());
    for (card, markdown) in cards {
        let first = passage_ids::first_of_card(hole_key, card.is_document, card.key);
        let (mut replaced_to, mut end) = (first, first);
        for passage in cut(&card, &markdown, first) {
            if turn.passages.len() == TURN_PASSAGES {
                turn.replaced.push(replaced_to..end);
                replaced_to = end;
                turns.push(take(&mut turn));
            }
            end = passage.id + 1;
            turn.passages.push(passage);
        }
        turn.replaced.push(replaced_to..first + MOST_IN_A_CARD as i64);
        let opening =
            (markdown.len() > LONG_TEXT_BYTES).then(|| first_bytes(&markdown, OPENING_BYTES).into());
        turn.finished.push((card, first..end, opening));
    }
    turns.push(turn);
    turns
}

fn cut(card: &StaleCard, markdown: &str, first: PassageId) -> Vec<NewPassage> {
    let landmarks: Vec<_> =
        pages::markers(markdown).map(|(page, label)| Landmark { label, place: Place::Page(page) }).collect();
    let chunks = placed_chunks(markdown, &landmarks, Some(&card.title), "");
    let passages = (first..).zip(chunks).take(MOST_IN_A_CARD).map(|(id, (start, chunk))| NewPassage {
        id,
        node_key: card.key,
        start,
        line: chunk.line,
        page: chunk.page,
        digest: meaning::digest(chunk.heading.as_deref(), &chunk.content),
        term_count: written_terms(&chunk.terms).count(),
        heading: chunk.heading,
        text: chunk.content,
        terms: chunk.terms,
    });
    passages.collect()
}
