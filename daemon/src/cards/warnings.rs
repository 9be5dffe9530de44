//! Mistakes in an agent's markdown that it can do better next time. None of them refuses the text.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::{
    error::Result,
    store::Tx,
    text::{self, markdown},
};

const MOST_WARNINGS: usize = 8;

pub async fn about(tx: &mut Tx, hole_id: &str, content: &str) -> Result<Vec<String>> {
    let quizzes = markdown::fences(content).into_iter().filter(|(language, _)| language == "check");
    let mut warnings: Vec<String> = quizzes
        .filter_map(|(_, json)| quiz_problem(&json))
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

/// Agrees with the canvas (`web/src/model/markdown/quiz.ts`), so it reads JSON as JavaScript does.
fn quiz_problem(json: &str) -> Option<String> {
    let mut json = json.as_bytes().to_vec();
    rabbithole_wire::json::mend_half_characters(&mut json);
    if let Err(error) = serde_json::from_slice::<&RawValue>(&json) {
        return Some(format!("it is not valid JSON ({error})"));
    }
    let fields: Fields = serde_json::from_slice(&json).unwrap_or_default();
    let options: Vec<String> = field(&fields, "options").unwrap_or_default();
    let is_option = |answer: f64| (0..options.len()).any(|index| index as f64 == answer);
    let problem = if !field(&fields, "question").is_some_and(|question: String| is_words(&question)) {
        "it needs a `question`"
    } else if !(2..=6).contains(&options.len()) || !options.iter().all(|option| is_words(option)) {
        "it needs 2 to 6 options, each a string that is not blank"
    } else if !field(&fields, "answer").is_some_and(is_option) {
        "`answer` must index `options`, from 0"
    } else {
        return None;
    };
    Some(problem.into())
}

type Fields<'a> = HashMap<String, &'a RawValue>;

fn field<T: DeserializeOwned>(fields: &Fields, name: &str) -> Option<T> {
    serde_json::from_str(fields.get(name)?.get()).ok()
}

/// JavaScript's white space has the byte order mark, and lacks U+0085.
fn is_words(text: &str) -> bool {
    text.chars().any(|c| c == '\u{85}' || !(c.is_whitespace() || c == '\u{feff}'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shared_cases_are_judged_as_on_the_canvas() {
        let cases = include_str!("../../../tests/fixtures/markdown/checks.json");
        for (source, expected) in serde_json::from_str::<Vec<(String, Option<String>)>>(cases).unwrap() {
            match (super::quiz_problem(&source), expected) {
                (Some(problem), Some(word)) => assert!(problem.contains(&word), "{source}: {problem}"),
                (problem, expected) => assert_eq!(problem, expected, "{source}"),
            }
        }
    }
}
