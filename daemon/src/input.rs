//! Checks on what senders give us.

use std::collections::BTreeMap;

use rabbithole_outside::is_web_address;
use rabbithole_wire::{Origin, QuizResult, Rect, limits};
use url::Url;

use crate::{
    error::{Error, Result},
    stamps,
    text::{self, markdown},
};

/// A title that a document gives itself is cut to this.
pub const OWN_TITLE_CHARS: usize = 200;
/// Front matter keys that may hold a base URL, the first one winning.
const BASE_URL_KEYS: [&str; 6] = ["base_url", "canonical", "canonical_url", "source_url", "url", "source"];

/// Blank counts as absent, because models fill unused fields with `""`.
pub fn given(value: Option<String>) -> Option<String> {
    value.filter(|text| !text.trim().is_empty())
}

pub fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

pub fn within(field: &str, text: &str, most_chars: usize) -> Result<()> {
    if text.len() > most_chars && text.chars().count() > most_chars {
        return Err(Error::too_large(format!("`{field}` is over {most_chars} characters. Shorten it.")));
    }
    Ok(())
}

pub fn content_size(bytes: usize) -> Result<()> {
    if bytes > limits::CONTENT_BYTES {
        let mebibytes = limits::CONTENT_BYTES >> 20;
        return Err(Error::too_large(format!("A card holds at most {mebibytes} MiB. Split the text.")));
    }
    Ok(())
}

/// Every limit on what a card grew from.
pub fn origin(origin: &Origin) -> Result<()> {
    let at_most = |count: usize, most: usize, what: &str| {
        let refusal = || Error::too_large(format!("An ask takes at most {most} {what}. Remove some."));
        (count <= most).then_some(()).ok_or_else(refusal)
    };
    within("question", &origin.question, limits::QUESTION_CHARS)?;
    let evidence = origin.anchor.iter().flat_map(|anchor| [&anchor.exact, &anchor.prefix, &anchor.suffix]);
    for text in evidence.chain([&origin.selected_text]) {
        within("selected_text", text, limits::SELECTION_CHARS)?;
    }
    let fragments = origin.anchor.iter().flat_map(|anchor| &anchor.pdf).flat_map(|pdf| &pdf.fragments);
    let boxes = fragments.map(|fragment| fragment.quads.len().max(1)).sum();
    at_most(boxes, limits::SELECTION_BOXES, "selected boxes of a PDF")?;
    at_most(origin.attachments.iter().flatten().count(), limits::ATTACHMENTS_PER_ASK, "images")?;
    at_most(origin.synthesis.iter().flatten().count(), limits::SYNTHESIS_CARDS, "cards in `synthesis`")?;
    at_most(origin.left_out.iter().flatten().count(), limits::LEFT_OUT_DOCUMENTS, "documents in `left_out`")?;
    origin.left_out.iter().flatten().try_for_each(|id| within("left_out", id, limits::ID_CHARS))?;
    origin.synthesis.iter().flatten().try_for_each(|id| within("synthesis", id, limits::ID_CHARS))
}

/// They go to every tab with each change of their card.
pub fn quiz_results(results: &Option<BTreeMap<String, QuizResult>>) -> Result<()> {
    if serde_json::to_vec(results).map_err(Error::internal)?.len() > limits::QUIZ_RESULTS_BYTES {
        let mebibytes = limits::QUIZ_RESULTS_BYTES >> 20;
        return Err(Error::too_large(format!(
            "A card keeps at most {mebibytes} MiB of quiz results. Split the card."
        )));
    }
    Ok(())
}

/// The sender's id for a write, or a fresh one. Ids travel in URL paths, where dots alone mean folders.
pub fn id_or_new(id: Option<String>) -> Result<String> {
    let Some(id) = given(id) else { return Ok(stamps::new_id()) };
    within("id", &id, limits::ID_CHARS)?;
    if matches!(id.as_str(), "." | ".." | "*") || id.contains(char::is_control) {
        return Err(Error::invalid(format!("{id:?} cannot be an id. Use a UUID.")));
    }
    Ok(id)
}

/// A title on one line, or nothing.
pub fn title(title: Option<String>) -> Result<Option<String>> {
    let Some(title) = given(title) else { return Ok(None) };
    within("title", &title, limits::TITLE_CHARS)?;
    Ok(Some(text::one_line(&title)))
}

/// A title that is to replace another, so may not be blank.
pub fn new_title(text: Option<String>) -> Result<Option<String>> {
    let blank = || Error::invalid("A title cannot be blank. Give it a few words.");
    text.map(|text| title(Some(text))?.ok_or_else(blank)).transpose()
}

pub fn base_url(text: Option<String>) -> Result<Option<String>> {
    let Some(text) = given(text) else { return Ok(None) };
    within("base_url", &text, limits::URL_CHARS)?;
    match Url::parse(text.trim()) {
        Ok(url) if is_web_address(&url) => Ok(Some(url.into())),
        _ => Err(Error::invalid(
            "`base_url` must be a full http(s) address with no user or password, such as \
             https://example.com/docs/page. Correct it or leave it out.",
        )),
    }
}

pub fn rect(rect: Rect) -> Result<Rect> {
    const FARTHEST: f64 = 1e9;
    let Rect { x, y, w, h } = rect;
    if [x, y, w, h].iter().all(|value| value.abs() <= FARTHEST) && w > 0.0 && h > 0.0 {
        return Ok(rect);
    }
    Err(Error::invalid(format!("A card needs a positive size and a place within {FARTHEST} of the origin.")))
}

pub fn declared_base_url(text: &str) -> Option<String> {
    let mut values = BASE_URL_KEYS.iter().filter_map(|key| markdown::front_matter_value(text, key));
    values.find_map(|value| base_url(Some(value.to_owned())).ok().flatten())
}

pub fn text_scale(scale: f32) -> Result<f32> {
    let is_sane = (0.5..=3.0).contains(&scale);
    is_sane.then_some(scale).ok_or_else(|| Error::invalid("`text_scale` must be from 0.5 to 3. Correct it."))
}
