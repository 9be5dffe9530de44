//! What an ask is about: its own words, then the selection, then the thread that it goes on from.

use std::{collections::HashSet, sync::LazyLock};

use rabbithole_text::{find_words, first_bytes, first_chars, terms};
use rabbithole_wire::{NodeKind, Origin};
use regex::Regex;

use crate::{search::retrieval::Query, store::CardRow, text::markdown::Plain};

/// In terms of the question.
const SELECTION_WEIGHT: f32 = 5.0;
const SURROUNDINGS_WEIGHT: f32 = 1.5;
const THREAD_WEIGHT: f32 = 6.0;
/// An ask with this many terms of its own needs little from the thread.
const SELF_SUFFICIENT: usize = 4;
const THREAD_CARDS: usize = 4;
const SURROUNDING_BYTES: usize = 120;
const ANSWER_BYTES: usize = 400;

/// Words that ask for an overview or for more, and name no subject.
const GENERAL_WORDS: &str = "\
    agree article author brief compare comparison common conclude contrast difference differ disagree document \
    elaborate example explain five four gist give idea key main mean one overview paper pdf please point say \
    similar similarity source study summarise summarize summary takeaway tell text three tldr two";

static OF_EVERY_DOCUMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        \b(these|those|all|both|two|three|four|five)\ (\w+\ ){0,2}(papers|documents|articles|sources|studies|texts|pdfs)\b
        | \b(the|my)\ (papers|documents|articles|pdfs)\b
        | \b(each|every)\ (paper|document|article|source|study)\b";
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Whether the question speaks of the hole's documents together. Only English is recognised.
pub fn is_of_every_document(question: &str) -> bool {
    OF_EVERY_DOCUMENT.is_match(question)
}

/// `lineage` ends with the parent, whose text begins with `parent_text`. `around` holds the selection.
pub fn of(origin: &Origin, lineage: &[CardRow], parent_text: &str, around: &str) -> Query {
    let mut query = Query::default();
    query.add(&[&origin.question], subject_terms, f32::INFINITY);
    query.add_text(&origin.selected_text, SELECTION_WEIGHT);
    query.say(&origin.question);
    query.say(&origin.selected_text);

    if query.breadth() < SELF_SUFFICIENT && lineage.last().is_some_and(CardRow::is_folder) {
        query.add_text("readme", 1.0);
    }

    let mut weight = THREAD_WEIGHT / (1 + query.breadth().min(SELF_SUFFICIENT)) as f32;
    let leans_on_thread = query.breadth() < SELF_SUFFICIENT;
    if !origin.selected_text.is_empty() {
        query.add_text(&surroundings(origin, around), SURROUNDINGS_WEIGHT);
    }
    let thread = lineage.iter().rev().take_while(|card| card.kind != NodeKind::Document).take(THREAD_CARDS);
    for (depth, card) in thread.enumerate() {
        let asked = card.origin.as_ref().map_or([""; 2], |origin| [&origin.question, &origin.selected_text]);
        let said = [asked[0], asked[1], &card.title].map(|text| first_bytes(text, ANSWER_BYTES));
        let names_a_subject = query.add(&said, subject_terms, weight);
        if leans_on_thread {
            said.into_iter().for_each(|text| query.say(text));
        }
        if depth == 0 && leans_on_thread {
            let opening = Plain::of(first_bytes(parent_text, ANSWER_BYTES * 2)).text;
            query.add_text(first_bytes(&opening, ANSWER_BYTES), weight / 2.0);
        }
        weight /= if names_a_subject { 2.0 } else { 1.0 };
    }
    query
}

/// General words count only beside others, as in "the mean of a sample".
fn subject_terms(question: &str) -> Vec<String> {
    static GENERAL: LazyLock<HashSet<String>> = LazyLock::new(|| terms(GENERAL_WORDS).into_iter().collect());
    let mut terms = Query::terms_of(question);
    if is_of_every_document(question) || terms.iter().all(|term| GENERAL.contains(term)) {
        terms.retain(|term| !GENERAL.contains(term));
    }
    terms
}

fn surroundings(origin: &Origin, around: &str) -> String {
    let Some(found) = find_words(around, first_chars(&origin.selected_text, SURROUNDING_BYTES)) else {
        let sides = origin.anchor.as_ref().map(|anchor| format!("{} {}", anchor.prefix, anchor.suffix));
        return sides.unwrap_or_default();
    };
    let from = around.ceil_char_boundary(found.start.saturating_sub(SURROUNDING_BYTES));
    format!("{} {}", &around[from..found.start], first_bytes(&around[found.end..], SURROUNDING_BYTES))
}
