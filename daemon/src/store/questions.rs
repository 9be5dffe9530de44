//! Questions on the schedule, and their grades.

use rabbithole_sqlite::{from_word, to_word};
use rabbithole_wire::{Grade, Quiz, QuizSource};
use serde::{Deserialize, Serialize};
use sqlx::{query, query_as, query_scalar, types::Json};

use super::{rows::CardKey, tx::Tx};
use crate::error::Result;

#[derive(Debug, Clone, Default, sqlx_macros::FromRow)]
pub struct QuestionRow {
    pub key: i64,
    pub id: String,
    #[sqlx(rename = "node_key")]
    pub card_key: CardKey,
    pub hole_id: String,
    pub name: String,
    #[sqlx(json)]
    pub quiz: Quiz,
    #[sqlx(json)]
    pub source: QuizSource,
    pub dropped: bool,
    /// The rest is read, and never saved from here.
    pub due_at: String,
    /// Its last grade was `again`.
    pub missed: bool,
    pub grades: u32,
    pub node_id: String,
    pub hole_title: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GradeRow {
    pub id: String,
    pub grade: Grade,
    pub at: String,
    pub time_zone: Option<String>,
}

macro_rules! select_questions {
    ($rest:literal) => {
        concat!(
            "SELECT q.*, n.id AS node_id, h.title AS hole_title
             FROM questions q CROSS JOIN nodes n ON n.key = q.node_key CROSS JOIN holes h ON h.id = q.hole_id ",
            $rest
        )
    };
}

impl Tx {
    /// Returns its key.
    pub async fn save_question(&mut self, question: &QuestionRow) -> Result<i64> {
        let save = query_scalar(
            "INSERT INTO questions (id, node_key, hole_id, name, quiz, source, dropped, paused)
             SELECT ?1, n.key, n.hole_id, ?3, ?4, ?5, ?6, n.trashed_with IS NOT NULL OR h.deleted_at IS NOT NULL
             FROM nodes n CROSS JOIN holes h ON h.id = n.hole_id WHERE n.key = ?2
             ON CONFLICT (node_key, name) DO UPDATE SET quiz = ?4, source = ?5, dropped = ?6
             RETURNING key",
        );
        let save = save.bind(&question.id).bind(question.card_key).bind(&question.name);
        Ok(save
            .bind(Json(&question.quiz))
            .bind(Json(&question.source))
            .bind(question.dropped)
            .fetch_one(self.db())
            .await?)
    }

    pub async fn set_due(&mut self, key: i64, due_at: &str, log: &[GradeRow]) -> Result<()> {
        let missed = log.last().is_some_and(|last| last.grade == Grade::Again);
        let set = query("UPDATE questions SET due_at = ?, missed = ?, grades = ? WHERE key = ?");
        set.bind(due_at).bind(missed).bind(log.len() as i64).bind(key).execute(self.db()).await?;
        Ok(())
    }

    pub async fn question(&mut self, id: &str) -> Result<Option<QuestionRow>> {
        Ok(query_as(select_questions!("WHERE q.id = ?")).bind(id).fetch_optional(self.db()).await?)
    }

    pub async fn questions_of_card(&mut self, key: CardKey) -> Result<Vec<QuestionRow>> {
        Ok(query_as(select_questions!("WHERE q.node_key = ? ORDER BY q.key"))
            .bind(key)
            .fetch_all(self.db())
            .await?)
    }

    /// The missed ones first.
    pub async fn questions_of_hole(&mut self, hole_id: &str, limit: u32) -> Result<Vec<QuestionRow>> {
        let select = query_as(select_questions!(
            "WHERE q.hole_id = ? AND NOT q.dropped AND NOT q.paused ORDER BY q.missed DESC, q.due_at DESC LIMIT ?"
        ));
        Ok(select.bind(hole_id).bind(limit).fetch_all(self.db()).await?)
    }

    /// With no time, all of them.
    pub async fn questions_due(&mut self, by: Option<&str>, limit: u32) -> Result<Vec<QuestionRow>> {
        let select = query_as(select_questions!(
            "WHERE q.dropped = 0 AND q.paused = 0 AND q.due_at <= ? ORDER BY q.due_at LIMIT ?"
        ));
        Ok(select.bind(by.unwrap_or("~")).bind(limit).fetch_all(self.db()).await?)
    }

    /// How many are due, and when the next will be.
    pub async fn count_due(&mut self, by: &str) -> Result<(u32, Option<String>)> {
        let count = query_as(
            "SELECT (SELECT count(*) FROM questions WHERE dropped = 0 AND paused = 0 AND due_at <= ?1),
                    (SELECT min(due_at) FROM questions WHERE dropped = 0 AND paused = 0 AND due_at > ?1)",
        );
        Ok(count.bind(by).fetch_one(self.db()).await?)
    }

    /// One whose id is there already changes nothing.
    pub async fn add_grade(&mut self, key: i64, grade: &GradeRow) -> Result<()> {
        let add = query(
            "INSERT OR IGNORE INTO grades (question_key, id, grade, at, time_zone) VALUES (?, ?, ?, ?, ?)",
        );
        let add = add.bind(key).bind(&grade.id).bind(to_word(grade.grade));
        add.bind(&grade.at).bind(&grade.time_zone).execute(self.db()).await?;
        Ok(())
    }

    pub async fn undo_grade(&mut self, key: i64, id: &str) -> Result<()> {
        let undo = query("UPDATE grades SET undone = 1 WHERE question_key = ? AND id = ?");
        undo.bind(key).bind(id).execute(self.db()).await?;
        Ok(())
    }

    /// Oldest first, without those that were undone.
    pub async fn grades(&mut self, key: i64) -> Result<Vec<GradeRow>> {
        let select = query_as(
            "SELECT id, grade, at, time_zone FROM grades WHERE question_key = ? AND NOT undone ORDER BY at, rowid",
        );
        let rows: Vec<(String, String, String, Option<String>)> =
            select.bind(key).fetch_all(self.db()).await?;
        rows.into_iter()
            .map(|(id, grade, at, time_zone)| Ok(GradeRow { id, grade: from_word(&grade)?, at, time_zone }))
            .collect()
    }

    /// A few of them, each with when its results were given. A hole that is still being imported may yet bring its log.
    pub async fn unscheduled_cards(&mut self) -> Result<Vec<(CardKey, String)>> {
        let select = query_as(
            "SELECT node_key, at FROM unscheduled CROSS JOIN nodes n ON n.key = node_key CROSS JOIN holes h ON h.id = n.hole_id
             WHERE NOT h.arriving LIMIT 16",
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn mark_scheduled(&mut self, key: CardKey) -> Result<()> {
        query("DELETE FROM unscheduled WHERE node_key = ?").bind(key).execute(self.db()).await?;
        Ok(())
    }
}
