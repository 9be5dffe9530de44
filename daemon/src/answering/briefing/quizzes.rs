//! What an agent is told of how the person is getting on.

use std::collections::HashSet;

use rabbithole_wire::{NodeKind, QuizReport};

use crate::{
    error::Result,
    store::{CardRow, QuestionRow, Tx},
    text::abbreviate,
};

const MOST_QUESTIONS: u32 = 30;
const MOST_ASKS: usize = 12;
const ASK_CHARS: usize = 120;

/// The results on the ask's own cards, as later reviews have left them, and then what was missed elsewhere in the hole.
pub async fn reports(
    tx: &mut Tx,
    hole_id: &str,
    lineage: &[CardRow],
    sources: &[CardRow],
) -> Result<Vec<QuizReport>> {
    let (mut seen, mut reports) = (HashSet::new(), Vec::new());
    for card in sources.iter().chain(lineage.iter().rev()).filter(|card| seen.insert(card.key)) {
        reports.extend(card.quiz_results.iter().flat_map(|results| results.values()).map(|result| {
            QuizReport {
                node_id: card.id.clone(),
                question: result.question.clone(),
                chosen: result.chosen.clone(),
                correct: result.correct,
                attempts: result.attempts,
            }
        }));
    }
    for QuestionRow { node_id, quiz, missed, grades, .. } in
        tx.questions_of_hole(hole_id, MOST_QUESTIONS).await?
    {
        let latest = QuizReport {
            node_id,
            question: Some(quiz.question),
            chosen: None,
            correct: !missed,
            attempts: grades,
        };
        match reports.iter_mut().find(|it| it.node_id == latest.node_id && it.question == latest.question) {
            // Taking a quiz again clears its attempts, but not the miss.
            Some(first) if grades > 1 || missed && first.correct && first.attempts <= 1 => *first = latest,
            None if missed => reports.push(latest),
            _ => {}
        }
    }
    Ok(reports)
}

/// The person's latest questions in the hole, to follow a request for a quiz.
pub async fn earlier_asks(tx: &mut Tx, hole_id: &str) -> Result<String> {
    let cards = tx.cards(hole_id).await?.into_iter().rev().filter(|card| card.kind == NodeKind::Answer);
    let asks = cards.filter_map(|card| card.origin).filter(|origin| origin.mode.is_none());
    let words =
        asks.map(|origin| if origin.question.is_empty() { origin.selected_text } else { origin.question });
    let lines = words.filter(|words| !words.is_empty()).take(MOST_ASKS);
    let lines: String = lines.map(|words| format!("\n- {}", abbreviate(&words, ASK_CHARS))).collect();
    Ok(if lines.is_empty() { lines } else { format!("\n\nIn this hole I have asked about:{lines}") })
}
