//! What was read, and the part of it that the model is shown.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use rabbithole_text::{first_chars, one_line};
use rabbithole_wire::AssetFile;
use serde::Serialize;
use tempfile::TempDir;

use super::relevance;

const TITLE_CHARS: usize = 200;
/// What the tags around a source take in the prompt.
const FRAME_BYTES: usize = 50;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Web,
    Library,
}

#[derive(Clone, Serialize)]
pub struct Source {
    pub origin: Origin,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Of a file in the library, or its name alone where the library is shared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub passages: Vec<Passage>,
    /// The markdown that the passages were made from.
    #[serde(skip)]
    pub written: String,
    /// Absent for a document of a shared library, which gives only passages.
    #[serde(skip)]
    pub whole: Option<Whole>,
}

/// Where the whole document is, should it go into a hole.
#[derive(Clone)]
pub enum Whole {
    /// Its files last as long as the folder.
    Downloaded {
        _folder: Arc<TempDir>,
        pdf: Option<PathBuf>,
        images: Vec<AssetFile>,
    },
    InLibrary {
        passage_id: String,
    },
}

#[derive(Clone, Default, Serialize)]
pub struct Passage {
    /// Markdown.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

impl Source {
    pub fn new(origin: Origin, title: &str) -> Self {
        let title = first_chars(&one_line(title), TITLE_CHARS).into();
        Self {
            origin,
            title,
            url: None,
            path: None,
            passages: Vec::new(),
            written: String::new(),
            whole: None,
        }
    }
}

/// The passages that best answer `asked` and fit in `budget` bytes. Each source's best comes before any
/// source's second, so that one long page cannot crowd out the rest.
pub fn choose(read: &[Source], asked: &str, budget: usize) -> Vec<Source> {
    let all: Vec<(usize, &Passage)> = (read.iter().enumerate())
        .flat_map(|(index, source)| source.passages.iter().map(move |passage| (index, passage)))
        .collect();
    let with_heading =
        |passage: &Passage| format!("{} {}", passage.heading.as_deref().unwrap_or(""), passage.text);
    let scores = relevance::scores(asked, all.iter().map(|(_, passage)| with_heading(passage)));
    let mut ranked: Vec<usize> = (0..all.len()).collect();
    ranked.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    let mut seen = HashSet::new();
    ranked.retain(|at| seen.insert(all[*at].1.text.as_str()));
    let mut led = HashSet::new();
    let (bests, mut others): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|at| led.insert(all[*at].0));
    // The library also finds by meaning, so its passages need share no word with the question.
    others.retain(|at| scores[*at] > 0.0 || read[all[*at].0].origin == Origin::Library);

    let (mut chosen, mut shown, mut left) = (HashSet::new(), HashSet::new(), budget);
    for at in bests.into_iter().chain(others) {
        let (index, passage) = all[at];
        let frame = if shown.contains(&index) { 0 } else { FRAME_BYTES + read[index].title.len() };
        let cost = frame + passage.text.len();
        if cost <= left || chosen.is_empty() {
            left = left.saturating_sub(cost);
            chosen.insert(at);
            shown.insert(index);
        }
    }
    let narrowed = |(index, source): (usize, &Source)| {
        let kept = all.iter().enumerate().filter(|(at, (of, _))| *of == index && chosen.contains(at));
        Source { passages: kept.map(|(_, (_, passage))| (*passage).clone()).collect(), ..source.clone() }
    };
    read.iter().enumerate().filter(|(index, _)| shown.contains(index)).map(narrowed).collect()
}
