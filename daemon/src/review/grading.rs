//! What the person does in a review: see what is due, grade it, and edit or drop a question.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rabbithole_home::Home;
use rabbithole_wire::{
    NewGrade, QuestionPatch, Quiz, Review, ReviewItem, ReviewQuery, Rewrite, Scheduled, Standing, Standings,
    limits,
};

use super::{
    enrolling::{self, Block},
    schedule,
};
use crate::{
    cards::{find, quizzes, rewriting},
    changes::Database,
    error::{Error, Result},
    input, stamps,
    store::{Durability, GradeRow, QuestionRow, Tx},
    text::splice,
};

pub async fn list(db: &Database, query: ReviewQuery) -> Result<Review> {
    enrolling::catch_up(db).await;
    let (mut tx, now) = (db.read().await?, stamps::now());
    let by = (query.all != Some(true)).then_some(now.as_str());
    let item = |QuestionRow { id, hole_id, hole_title, node_id, quiz, source, due_at, .. }| ReviewItem {
        id,
        hole_id,
        hole_title,
        node_id,
        quiz,
        source,
        due_at,
    };
    let items = tx.questions_due(by, query.limit.unwrap_or(u32::MAX)).await?.into_iter().map(item).collect();
    let (due, next_due_at) = tx.count_due(&now).await?;
    Ok(Review { items, due, next_due_at })
}

async fn question(tx: &mut Tx, id: &str) -> Result<QuestionRow> {
    let unknown = || {
        Error::not_found(format!("No question has the id {id:?}. `rabbitholectl review --all` lists them."))
    };
    tx.question(id).await?.ok_or_else(unknown)
}

pub async fn grade(db: &Database, id: String, new: NewGrade) -> Result<Scheduled> {
    let bad_time =
        |_| Error::invalid("`at` is not a time. Write it like 2026-12-31T09:00:00Z, or leave it out.");
    let at = new.at.map(|at| at.parse::<Timestamp>()).transpose().map_err(bad_time)?;
    let at = stamps::format(at.unwrap_or(Timestamp::MAX).clamp(Timestamp::UNIX_EPOCH, Timestamp::now()));
    input::within("time_zone", new.time_zone.as_deref().unwrap_or_default(), limits::ID_CHARS)?;
    let grade = GradeRow { id: input::id_or_new(new.id)?, grade: new.grade, at, time_zone: new.time_zone };
    let mut write = db.write(Durability::Synced).await?;
    let key = question(&mut write, &id).await?.key;
    write.add_grade(key, &grade).await?;
    let due_at = schedule::update(&mut write, key).await?;
    write.commit().await.map(|()| Scheduled { id, due_at })
}

pub async fn undo(db: &Database, id: String, grade_id: &str) -> Result<Scheduled> {
    let mut write = db.write(Durability::Synced).await?;
    let key = question(&mut write, &id).await?.key;
    write.undo_grade(key, grade_id).await?;
    let due_at = schedule::update(&mut write, key).await?;
    write.commit().await.map(|()| Scheduled { id, due_at })
}

pub async fn edit(db: &Database, home: &Home, id: &str, patch: QuestionPatch) -> Result<()> {
    let before = question(&mut db.read().await?, id).await?;
    if let Some(quiz) = &patch.quiz {
        let json = quizzes::to_json(quiz);
        input::within("quiz", &json, limits::QUESTION_CHARS)?;
        quizzes::parse(&json)
            .map_err(|problem| Error::invalid(format!("That is no quiz: {problem}. Correct it.")))?;
        rewrite_block(db, home, &before, quiz).await?;
    }
    let mut write = db.write(Durability::Synced).await?;
    let mut now = question(&mut write, id).await?;
    (now.quiz, now.dropped) = (patch.quiz.unwrap_or(now.quiz), patch.dropped.unwrap_or(now.dropped));
    write.save_question(&now).await?;
    write.commit().await
}

/// The card says the same as its question, as a new version, if it still has the block.
async fn rewrite_block(db: &Database, home: &Home, question: &QuestionRow, quiz: &Quiz) -> Result<()> {
    let markdown = db.read().await?.body(question.card_key).await?;
    let blocks = Block::all_in(&markdown);
    let Some(Block { fence, .. }) = blocks.iter().find(|block| block.asks(&question.name, &question.quiz))
    else {
        return Ok(());
    };
    // In a list or a quote, each further line has what stands before the first.
    let line_start = markdown[..fence.source.start].rfind('\n').map_or(0, |at| at + 1);
    let indent = markdown[line_start..fence.source.start].replace(|c| c != '>', " ");
    let block = format!("```check id={}\n{indent}{}\n{indent}```", question.name, quizzes::to_json(quiz));
    let end = markdown[..fence.source.end].trim_end().len();
    let new =
        Rewrite { content: splice(&markdown, vec![(fence.source.start..end, block)]), ..Rewrite::default() };
    rewriting::rewrite(db, home, &question.hole_id, &question.node_id, new).await.map(drop)
}

pub async fn standings(db: &Database, hole_id: &str) -> Result<Standings> {
    enrolling::catch_up(db).await;
    let (mut tx, mut cards) = (db.read().await?, BTreeMap::new());
    find::hole(&mut tx, hole_id).await?;
    for QuestionRow { node_id, missed, .. } in tx.questions_of_hole(hole_id, u32::MAX).await? {
        let standing = cards.entry(node_id.clone()).or_insert(Standing { node_id, solid: 0, shaky: 0 });
        *if missed { &mut standing.shaky } else { &mut standing.solid } += 1;
    }
    Ok(Standings { cards: cards.into_values().collect() })
}
