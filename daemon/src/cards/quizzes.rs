//! The grammar of a `check` block. It agrees with the canvas's, in `web/src/model/markdown/quiz.ts`.

use std::collections::HashMap;

use rabbithole_wire::Quiz;
use serde::de::DeserializeOwned;
use serde_json::{json, value::RawValue};

use crate::text::markdown::{self, Fence};

pub fn blocks(markdown: &str) -> impl Iterator<Item = Fence> {
    markdown::fences(markdown).into_iter().filter(|fence| fence.language == "check")
}

/// It reads JSON as JavaScript does. The error says what is wrong with the block.
pub fn parse(json: &str) -> Result<Quiz, String> {
    let mut json = json.as_bytes().to_vec();
    rabbithole_wire::json::mend_half_characters(&mut json);
    serde_json::from_slice::<&RawValue>(&json).map_err(|error| format!("it is not valid JSON ({error})"))?;
    let fields: Fields = serde_json::from_slice(&json).unwrap_or_default();
    let words = |name| field::<String>(&fields, name).filter(|text| is_words(text));
    let (question, explanation) = (words("question").ok_or("it needs a `question`")?, words("explanation"));
    if let Some(answer) = words("answer").filter(|_| !fields.contains_key("options")) {
        return Ok(Quiz { question, options: None, answer, explanation });
    }
    let options: Vec<String> = field(&fields, "options").unwrap_or_default();
    if !(2..=6).contains(&options.len()) || !options.iter().all(|option| is_words(option)) {
        return Err(
            "it needs 2 to 6 options, each a string that is not blank, or else an `answer` in words".into()
        );
    }
    let right = (0..options.len()).find(|index| field(&fields, "answer") == Some(*index as f64));
    let answer = options[right.ok_or("`answer` must index `options`, from 0")?].clone();
    Ok(Quiz { question, options: Some(options), answer, explanation })
}

/// What goes between the fences, on one line.
pub fn to_json(quiz: &Quiz) -> String {
    let mut block = json!(quiz);
    if let Some(options) = &quiz.options {
        block["answer"] = json!(options.iter().position(|option| *option == quiz.answer));
    }
    block.to_string()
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
            match (super::parse(&source).err(), expected) {
                (Some(problem), Some(word)) => assert!(problem.contains(&word), "{source}: {problem}"),
                (problem, expected) => assert_eq!(problem, expected, "{source}"),
            }
        }
    }
}
