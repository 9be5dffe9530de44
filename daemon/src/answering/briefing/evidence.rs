//! Choosing the passages that go with an ask.

use std::collections::HashSet;

use rabbithole_text::{find_words, first_chars};
use rabbithole_wire::{CardPassage, DocumentTitle, Origin};

use super::budget::{Budget, prefix, size};
use crate::{
    error::Result,
    search::retrieval::{Found, for_wire},
    store::{CardKey, CardRow, DocumentSpan, PassageRow, Tx, passage_ids},
    text,
};

/// More than this is rarely worth its tokens, whatever room there is.
const MOST_BYTES: usize = 24_000;
const DOCUMENT_LIST_BYTES: usize = 3_000;
/// The best few are sent before anything is shared out, and even if the parent's text has them too.
const LEADERS: usize = 3;
/// Beyond these, answers come after every passage of a document.
const MOST_FROM_ANSWERS: usize = 3;
/// Up to this many documents each have a say in every ask that is put to them all.
const FEW_DOCUMENTS: usize = 5;
const USUAL_PASSAGE_BYTES: usize = 1_000;
const SMALLEST_SHARE: usize = 300;
/// A document's opening is the first of these that is more than a title.
const OPENING_PASSAGES: i64 = 4;
const SHORTEST_OPENING: usize = 300;
const PASSAGES_OF_A_BLOCK: u32 = 12;
const SELECTION_CHARS: usize = 40;

/// How an ask's passages are spread.
pub enum Spread<'a> {
    /// The best, wherever they are.
    Best,
    /// The best, and something from each of these if they are few.
    Among(&'a [DocumentSpan]),
    /// An equal share for each of these.
    Evenly(&'a [DocumentSpan]),
}

pub struct Evidence<'a> {
    /// The passage that the selection is in.
    pub selected: Option<&'a PassageRow>,
    /// Its answers match the question because they gave it its subject, so they do not lead.
    pub thread: &'a [CardRow],
    pub found: &'a [Found],
    pub spread: Spread<'a>,
    /// The parent, and how many bytes of it the request holds.
    pub told: (CardKey, usize),
}

/// Titles shrink as the list grows, since it comes with every ask.
pub fn document_titles(budget: &mut Budget, documents: &[DocumentSpan]) -> Vec<DocumentTitle> {
    let room = DOCUMENT_LIST_BYTES.min(budget.left() / 4);
    let chars = (room / documents.len().max(1) / 3).clamp(24, 120);
    let title = |document: &DocumentSpan| DocumentTitle {
        node_id: document.node_id.clone(),
        title: text::abbreviate(&document.title, chars),
    };
    budget.at_most(room, |part| part.list(documents.iter().map(title)))
}

/// The passage of `parent` that holds the selection. `page` is the PDF's on which it was made.
pub async fn selected(
    tx: &mut Tx,
    parent: &CardRow,
    origin: &Origin,
    page: Option<u32>,
    found: &[Found],
) -> Result<Option<PassageRow>> {
    if origin.selected_text.is_empty() {
        return Ok(None);
    }
    let at_line = match origin.anchor.as_ref().and_then(|anchor| anchor.line) {
        Some(line) => tx.passages_from_line(parent.key, line.saturating_add(1), PASSAGES_OF_A_BLOCK).await?,
        None => Vec::new(),
    };
    let is_near = |passage: &&PassageRow| {
        passage.card_key == parent.key && page.zip(passage.page).is_none_or(|(page, own)| page == own)
    };
    let mut candidates = at_line.iter().chain(found.iter().map(|found| &found.passage).filter(is_near));
    let words = first_chars(&origin.selected_text, SELECTION_CHARS);
    Ok(candidates.find(|passage| find_words(&passage.text, words).is_some()).or(at_line.first()).cloned())
}

impl Evidence<'_> {
    pub async fn fit(self, tx: &mut Tx, room: usize) -> Result<Vec<CardPassage>> {
        let room = room.min(MOST_BYTES);
        let mut chosen = Chosen { left: room, ids: HashSet::new(), passages: Vec::new() };
        let is_convinced = self.found.first().is_some_and(|leader| leader.is_convincing);
        let ranked = self.ranked();
        let of = |document: &DocumentSpan| {
            let key = document.key;
            ranked.iter().copied().filter(move |passage| passage.card_key == key)
        };
        // Even the smallest room has the start of the best one.
        self.selected.iter().for_each(|passage| chosen.offer_cut(passage, room / 2));
        let leaders = match self.spread {
            Spread::Evenly(documents) if documents.len() <= FEW_DOCUMENTS => 0,
            _ => LEADERS,
        };
        ranked.iter().take(leaders.min(1)).for_each(|passage| chosen.offer_cut(passage, room));
        ranked.iter().take(leaders).for_each(|passage| chosen.offer(passage));
        match self.spread {
            Spread::Among(documents) if documents.len() <= FEW_DOCUMENTS => {
                let share = chosen.left / documents.len().max(1);
                documents
                    .iter()
                    .flat_map(|document| of(document).next())
                    .for_each(|best| chosen.offer_cut(best, share));
                for document in
                    documents.iter().filter(|document| !is_convinced || of(document).next().is_none())
                {
                    overview(tx, document, 1)
                        .await?
                        .iter()
                        .for_each(|opening| chosen.offer_cut(opening, share));
                }
            }
            Spread::Evenly(documents) => {
                let documents = &documents[..documents.len().min(chosen.left / SMALLEST_SHARE)];
                let share = chosen.left / documents.len().max(1);
                let rounds = share / USUAL_PASSAGE_BYTES + 2;
                let mut turns = Vec::new();
                for document in documents {
                    // Its best, its opening, its other hits, and then what lies between.
                    let mut own: Vec<_> = of(document).take(rounds).cloned().collect();
                    let mut overview =
                        overview(tx, document, rounds.saturating_sub(own.len()).max(1)).await?;
                    if !overview.is_empty() {
                        own.insert(own.len().min(1), overview.remove(0));
                    }
                    turns.extend(own.into_iter().chain(overview).enumerate());
                }
                turns.sort_by_key(|(round, _)| *round);
                for (round, passage) in &turns {
                    if *round == 0 { chosen.offer_cut(passage, share) } else { chosen.offer(passage) }
                }
            }
            _ => {}
        }
        ranked.iter().for_each(|passage| chosen.offer(passage));
        Ok(chosen.passages)
    }

    /// Without what the request says elsewhere.
    fn ranked(&self) -> Vec<&PassageRow> {
        let (parent, told_bytes) = self.told;
        let is_told = |passage: &PassageRow| {
            passage.card_key == parent && passage.start as usize + passage.text.len() <= told_bytes
        };
        let (mut ranked, mut late, mut answers) = (Vec::new(), Vec::new(), 0);
        for passage in self.found.iter().map(|found| &found.passage).filter(|passage| !passage.is_note) {
            let is_of_answer = !passage_ids::is_of_document(passage.id);
            if is_told(passage) && (is_of_answer || ranked.len() >= LEADERS) {
                continue;
            }
            answers += usize::from(is_of_answer);
            let is_of_thread = self.thread.iter().any(|card| card.key == passage.card_key);
            if is_of_answer && (is_of_thread || answers > MOST_FROM_ANSWERS) {
                &mut late
            } else {
                &mut ranked
            }
            .push(passage);
        }
        late.truncate(MOST_FROM_ANSWERS);
        ranked.extend(late);
        ranked
    }
}

/// A document's opening, then passages at even steps through it: `count` in all.
async fn overview(tx: &mut Tx, document: &DocumentSpan, count: usize) -> Result<Vec<PassageRow>> {
    let (first, count) = (document.first_id, count as i64);
    let early = OPENING_PASSAGES.min(document.passages);
    let steps = (1..count).map(|step| document.passages * step / count);
    let ids: Vec<_> = (0..early).chain(steps).map(|position| first + position).collect();
    let mut passages = tx.passages(&ids, None).await?;
    let later = passages.split_off(passages.len().min(early as usize));
    let opening = passages.iter().find(|passage| passage.text.len() >= SHORTEST_OPENING);
    let opening = opening.or_else(|| passages.iter().max_by_key(|passage| passage.text.len()));
    Ok(opening.cloned().into_iter().chain(later).collect())
}

struct Chosen {
    left: usize,
    ids: HashSet<i64>,
    passages: Vec<CardPassage>,
}

impl Chosen {
    /// Takes it if it is new and fits whole.
    fn offer(&mut self, row: &PassageRow) {
        if row.text.len() < self.left {
            self.take(row.id, for_wire(row));
        }
    }

    /// Takes as many of its words as fit in `most` bytes.
    fn offer_cut(&mut self, row: &PassageRow, most: usize) {
        let (mut passage, most) = (for_wire(row), most.min(self.left));
        if size(&passage) > most {
            (passage.text, passage.heading) = ("…".into(), None);
            let (start, _) = prefix(&row.text, most.saturating_sub(size(&passage)));
            if start.len() == row.text.len() {
                passage.text = start.into();
            } else if start.is_empty() {
                return;
            } else {
                let word_end = start.rfind(char::is_whitespace).filter(|at| *at > start.len() / 2);
                passage.text.insert_str(0, &start[..word_end.unwrap_or(start.len())]);
            }
        }
        self.take(row.id, passage);
    }

    fn take(&mut self, id: i64, passage: CardPassage) {
        let bytes = size(&passage);
        if bytes <= self.left && self.ids.insert(id) {
            self.left -= bytes;
            self.passages.push(passage);
        }
    }
}
