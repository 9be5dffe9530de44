//! A quiz joins the schedule once its card has a result for it, whether that was just given, imported or migrated.

use jiff::Timestamp;
use rabbithole_wire::{Citation, Grade, NodeKind, Quiz, QuizResult, QuizSource};
use sha2::{Digest, Sha256};

use super::schedule;
use crate::{
    cards::{quizzes, rewriting},
    changes::Database,
    error::Result,
    links, stamps,
    store::{CardRow, Durability, GradeRow, QuestionRow, Tx},
    text::markdown::{Fence, Links},
};

/// A quiz as it stands in a card.
pub struct Block {
    pub fence: Fence,
    pub quiz: Quiz,
    /// The first citation after it, before the next.
    pub cited: Option<String>,
}

impl Block {
    pub fn all_in(markdown: &str) -> Vec<Self> {
        let fences: Vec<_> = quizzes::blocks(markdown).collect();
        let ends: Vec<_> =
            fences.iter().skip(1).map(|next| next.source.start).chain([markdown.len()]).collect();
        let citations = if fences.is_empty() { Vec::new() } else { Links::of(markdown).citations };
        let block = |(fence, end): (Fence, usize)| {
            let cited = citations.iter().find(|link| (fence.source.end..end).contains(&link.source.start));
            Some(Self {
                quiz: quizzes::parse(&fence.content).ok()?,
                cited: cited.map(|link| link.quote.clone()),
                fence,
            })
        };
        fences.into_iter().zip(ends).filter_map(block).collect()
    }

    /// Its block's id, unless another question of the card has that. Agents reuse ids.
    pub fn name(&self, is_taken: impl Fn(&str) -> bool) -> String {
        self.fence.id.clone().filter(|id| !is_taken(id)).unwrap_or_else(|| short_id(&[&self.quiz.question]))
    }

    /// The words that it cites if those are verified, else those that its card was made on.
    pub fn source(
        &self,
        node_id: &str,
        citations: &[Citation],
        made_on: Option<(&String, &String)>,
    ) -> QuizSource {
        let cited = citations.iter().find(|it| it.verified && Some(&it.quote) == self.cited.as_ref());
        match (cited, made_on.filter(|(_, words)| !words.is_empty())) {
            (Some(Citation { node_id: Some(node_id), quote, page, .. }), _) => {
                QuizSource { node_id: node_id.clone(), quote: Some(quote.clone()), page: *page }
            }
            (_, Some((parent_id, words))) => {
                QuizSource { node_id: parent_id.clone(), quote: Some(words.clone()), page: None }
            }
            _ => QuizSource { node_id: node_id.into(), ..QuizSource::default() },
        }
    }

    fn source_in(&self, card: &CardRow) -> QuizSource {
        let made_on = card.parent_id.as_ref().zip(card.origin.as_ref().map(|origin| &origin.selected_text));
        let mut source = self.source(&card.id, card.citations.as_deref().unwrap_or_default(), made_on);
        let on_page = card
            .origin
            .as_ref()
            .and_then(|origin| Some(origin.anchor.as_ref()?.pdf.as_ref()?.fragments.first()?.page));
        source.page = source.page.or(on_page.filter(|_| card.parent_id.as_ref() == Some(&source.node_id)));
        source
    }

    /// A result from the Node version names its block, and not its question.
    fn has(&self, block_id: &str, result: &QuizResult) -> bool {
        match &result.question {
            Some(question) => *question == self.quiz.question,
            None => self.fence.id.as_deref() == Some(block_id),
        }
    }
}

pub fn short_id(parts: &[&str]) -> String {
    format!("{:.12}", format!("{:x}", Sha256::digest(parts.join("\n"))))
}

/// A full disk must not keep anyone from reading, so a failure only leaves the work for the next call.
pub async fn catch_up(db: &Database) {
    let all = async {
        while !db.read().await?.unscheduled_cards().await?.is_empty() {
            links::catch_up(db, None).await;
            let mut write = db.write(Durability::Committed).await?;
            for (key, at) in write.unscheduled_cards().await? {
                let card = write.card_by_key(key).await?;
                enrol(&mut write, &card, at.parse().unwrap_or_else(|_| Timestamp::now())).await?;
                write.mark_scheduled(key).await?;
            }
            write.commit().await?;
        }
        Result::<()>::Ok(())
    };
    if let Err(error) = all.await {
        tracing::warn!("quiz results are put on the schedule later: {error}");
    }
}

async fn enrol(tx: &mut Tx, card: &CardRow, at: Timestamp) -> Result<()> {
    let mut blocks = Block::all_in(&tx.body(card.key).await?);
    let mut questions = tx.questions_of_card(card.key).await?;
    follow_edits(tx, card, &blocks, &mut questions).await?;
    let mut has_earlier_versions = card.version_count == 1;
    for (block_id, result) in card.quiz_results.iter().flatten() {
        let is_known = |known: &QuestionRow| match &result.question {
            Some(question) => {
                *question == known.quiz.question || known.id == question_id(card, &known.name, question)
            }
            None => known.name == *block_id,
        };
        if questions.iter().any(is_known) {
            continue;
        }
        // It may have been answered before its card was asked again.
        if !has_earlier_versions && !blocks.iter().any(|block| block.has(block_id, result)) {
            blocks.extend(
                tx.versions(card.key).await?.iter().flat_map(|version| Block::all_in(&version.markdown)),
            );
            has_earlier_versions = true;
        }
        let Some(block) = blocks.iter().find(|block| block.has(block_id, result)) else { continue };
        let name = block.name(|id| questions.iter().any(|known| known.name == id));
        let question = QuestionRow {
            id: question_id(card, &name, &block.quiz.question),
            card_key: card.key,
            name,
            quiz: block.quiz.clone(),
            source: block.source_in(card),
            ..QuestionRow::default()
        };
        let key = tx.save_question(&question).await?;
        let knew_it = result.correct && result.attempts <= 1;
        let grade = result.grade.unwrap_or(if knew_it { Grade::Good } else { Grade::Again });
        let at = stamps::format(at.min(Timestamp::now()));
        tx.add_grade(key, &GradeRow { id: "first".into(), grade, at, time_zone: result.time_zone.clone() })
            .await?;
        schedule::update(tx, key).await?;
        questions.push(question);
    }
    Ok(())
}

/// From its first wording, so that the result which enrolled it is still known as its own after an edit.
pub(super) fn question_id(card: &CardRow, name: &str, first_wording: &str) -> String {
    short_id(&[&card.hole_id, &card.id, name, first_wording])
}

/// When an agent gives a block other words it is another question, but when the person does it is a correction.
async fn follow_edits(
    tx: &mut Tx,
    card: &CardRow,
    blocks: &[Block],
    questions: &mut [QuestionRow],
) -> Result<()> {
    let is_by_hand = card.kind == NodeKind::Note || card.author == Some(rewriting::person());
    for question in questions {
        let reworded =
            || blocks.iter().find(|block| is_by_hand && block.fence.id.as_ref() == Some(&question.name));
        if let Some(block) =
            blocks.iter().find(|block| block.quiz.question == question.quiz.question).or_else(reworded)
        {
            (question.quiz, question.source) = (block.quiz.clone(), block.source_in(card));
            tx.save_question(question).await?;
        }
    }
    Ok(())
}
