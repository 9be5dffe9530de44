//! The text in a picture, by OCR.

use rabbithole_wire::library::Category;

use rabbithole_text::markdown::escape_line;

use super::{
    program::TESSERACT,
    read::{Input, Reading},
};
use crate::{Error, Result, Settings};

const DEFAULT_LANGUAGE: &str = "eng";

/// A row of tesseract's table.
struct Word<'a> {
    /// Its page, block and paragraph.
    paragraph: [&'a str; 3],
    confidence: f64,
    text: &'a str,
}

/// Call only for a file with a picture's signature: tesseract takes a text file for a list of files to read.
pub async fn read(input: &Input, settings: &Settings) -> Result<Reading> {
    let language = settings.ocr_language.as_deref().unwrap_or(DEFAULT_LANGUAGE);
    check_installed(language, &input.name).await?;
    let table = TESSERACT
        .run(&input.name, |command| {
            // Its threads only fight each other on a busy machine.
            command.arg(&input.path).args(["stdout", "-l", language, "tsv"]).env("OMP_THREAD_LIMIT", "1")
        })
        .await?;
    let words: Vec<_> = table.lines().filter_map(parse_word).collect();
    let paragraphs: Vec<_> = (words.chunk_by(|a, b| a.paragraph == b.paragraph))
        .map(|words| escape_line(&words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")))
        .collect();
    let confidence = words.iter().map(|word| word.confidence).sum::<f64>() / words.len() as f64;
    let mut reading = Reading::new(Category::Document, paragraphs.join("\n\n"));
    reading.describe("ocrConfidence", confidence.round());
    reading.describe("ocrLang", language);
    reading.describe("extractedVia", "tesseract");
    Ok(reading)
}

async fn check_installed(languages: &str, file_name: &str) -> Result<()> {
    let installed = TESSERACT.run(file_name, |command| command.arg("--list-langs")).await?;
    match languages.split('+').find(|language| !installed.lines().any(|line| line == *language)) {
        None => Ok(()),
        Some(missing) => Err(Error::invalid(format!(
            "tesseract has no data for the language “{missing}”. Install it \
             (`apt install tesseract-ocr-{missing}` or `brew install tesseract-lang`), or change \
             `ocr_language` under [library] in config.toml."
        ))),
    }
}

fn parse_word(row: &str) -> Option<Word<'_>> {
    let cells: Vec<_> = row.split('\t').collect();
    let [_, page, block, paragraph, .., confidence, text] = cells[..] else { return None };
    let word =
        Word { paragraph: [page, block, paragraph], confidence: confidence.parse().ok()?, text: text.trim() };
    (!word.text.is_empty()).then_some(word)
}
