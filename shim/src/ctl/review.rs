//! `rabbitholectl review`.

use anyhow::{Context, Result};
use jiff::{Timestamp, tz::TimeZone};
use rabbithole_text::abbreviate;
use rabbithole_wire::{NewGrade, Review, ReviewQuery, Scheduled, path_segment};
use serde_json::json;

use super::output::{Report, table};
use crate::{
    client::{Daemon, with_query},
    new_id,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Also list those that are not due yet
    #[arg(long, conflicts_with = "grade")]
    all: bool,
    /// Say how you did on a question: again, hard, good or easy
    #[arg(long, num_args = 2, value_names = ["ID", "GRADE"])]
    grade: Option<Vec<String>>,
}

pub async fn run(daemon: &Daemon, arguments: Arguments) -> Result<Report> {
    if let Some([id, word]) = arguments.grade.as_deref() {
        let grade = serde_json::from_value(json!(word))
            .ok()
            .context("A grade is again, hard, good or easy. Give one of those")?;
        let new = NewGrade { id: Some(new_id()), grade, at: None, time_zone: std::env::var("TZ").ok() };
        let scheduled: Scheduled =
            daemon.post(&format!("/questions/{}/grades", path_segment(id)), &new).await?;
        return Ok(Report {
            text: format!("It comes back at {}.", scheduled.due_at),
            json: json!(scheduled),
        });
    }
    let Review { items, .. } =
        daemon.get(&with_query("/review", &ReviewQuery { all: Some(arguments.all), limit: None })).await?;
    let rows = items
        .iter()
        .map(|item| [item.id.clone(), local_day(&item.due_at), abbreviate(&item.quiz.question, 100)]);
    let text = match items.is_empty() {
        true if arguments.all => "There are no questions yet. One joins when you first answer a quiz.".into(),
        true => "Nothing is due.".into(),
        false => table([["ID", "DUE", "QUESTION"].map(String::from)].into_iter().chain(rows)),
    };
    Ok(Report { json: json!({ "items": items }), text })
}

fn local_day(time: &str) -> String {
    time.parse()
        .map_or(time.into(), |at: Timestamp| at.to_zoned_datetime(TimeZone::system()).date().to_string())
}
