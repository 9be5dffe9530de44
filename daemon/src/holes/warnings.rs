//! Mistakes in an agent's markdown that it can do better next time. None of them refuses the text.

use serde::Deserialize;

use crate::{
    error::Result,
    store::Tx,
    text::{self, markdown},
};

const MOST_WARNINGS: usize = 8;

#[derive(Deserialize)]
struct Check {
    question: String,
    options: Vec<String>,
    answer: usize,
}

pub async fn about(tx: &mut Tx, hole_id: &str, content: &str) -> Result<Vec<String>> {
    let checks = markdown::fences(content).into_iter().filter(|(language, _)| language == "check");
    let mut warnings: Vec<String> = checks
        .filter_map(|(_, json)| check_problem(&json))
        .map(|problem| {
            format!("A `check` block is shown as source because {}.", text::abbreviate(&problem, 160))
        })
        .collect();
    for name in markdown::asset_names(content) {
        if tx.asset_file(hole_id, &name).await?.is_none() {
            let name = text::abbreviate(&name, 80);
            warnings
                .push(format!("asset:{name} is not in this hole. Pass it in `assets` on your next call."));
        }
    }
    warnings.truncate(MOST_WARNINGS);
    Ok(warnings)
}

fn check_problem(json: &str) -> Option<String> {
    match serde_json::from_str::<Check>(json) {
        Err(error) => Some(format!("it is not JSON with question, options and answer ({error})")),
        Ok(check) if check.question.trim().is_empty() => Some("its question is empty".into()),
        Ok(check) if !(2..=6).contains(&check.options.len()) => Some("it needs 2 to 6 options".into()),
        Ok(check) if check.answer >= check.options.len() => {
            Some("`answer` must index `options`, from 0".into())
        }
        Ok(_) => None,
    }
}
