//! The model's text with its citations checked, and the forms that it is printed in.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rabbithole_outside::chat::Answer;
use serde_json::{Value, json};

use super::{citations, evidence::Source, prose, source_list};
use crate::{
    rh::markdown::{escape, link},
    terminal::printable,
};

pub struct Report {
    pub topic: String,
    queries: Vec<String>,
    /// Numbered from 1.
    pub sources: Vec<Source>,
    /// Each citation in it is `[n]`, for one of `sources`.
    pub body: String,
    pub cited: BTreeSet<usize>,
    removed: BTreeSet<usize>,
    was_cut_short: bool,
}

impl Report {
    pub fn new(topic: String, queries: Vec<String>, sources: Vec<Source>, answer: Answer) -> Result<Self> {
        let titles: Vec<_> = sources.iter().map(|source| source.title.as_str()).collect();
        let mut body = source_list::remove(unfenced(&printable(&answer.text)), &titles);
        let (mut cited, mut removed) = (BTreeSet::new(), BTreeSet::new());
        let mut check = |number, _| {
            let is_real = number <= sources.len();
            if is_real { &mut cited } else { &mut removed }.insert(number);
            if is_real { format!("[{number}]") } else { String::new() }
        };
        // Taking something out can leave what was around it a citation or an image.
        while let checked = prose::without_images(&citations::rewrite(&body, sources.len(), &mut check))
            && checked != body
        {
            body = checked;
        }
        ensure!(
            body.contains(char::is_alphabetic),
            "The model wrote no report. Try again, or choose another llm_model."
        );
        Ok(Self {
            topic,
            queries,
            sources,
            body: closed(body),
            cited,
            removed,
            was_cut_short: answer.was_cut_short,
        })
    }

    /// What the reader should know before trusting it.
    pub fn doubts(&self) -> Vec<String> {
        let removed: Vec<_> = self.removed.iter().map(|number| format!("[{number}]")).collect();
        let is_source = |url: &str| {
            self.sources
                .iter()
                .filter_map(|source| source.url.as_deref())
                .any(|known| page(known) == page(url))
        };
        let mut unread = prose::addresses(&self.body);
        unread.retain(|url| !is_source(url));
        let unread = unread.iter().map(|url| format!("The report links to {url}, which was not read."));
        let doubts = [
            (!removed.is_empty()).then(|| format!("Removed citations that match no source: {}.", removed.join(", "))),
            self.cited.is_empty().then(|| {
                "The report cites none of its sources. Check it against them, or choose another llm_model.".into()
            }),
            self.was_cut_short.then(|| {
                "The model ran out of room, so the report is cut short. Lower evidence_tokens, or give the model a \
                 longer context."
                    .into()
            }),
        ];
        doubts.into_iter().flatten().chain(unread).collect()
    }

    pub fn markdown(&self) -> String {
        self.with_sources(&self.body, |source, _| address(source))
    }

    pub fn with_sources(&self, body: &str, name: impl Fn(&Source, usize) -> String) -> String {
        let entry = |(source, number)| {
            let remark = if self.cited.contains(&number) { "" } else { " (not cited)" };
            format!("\n{number}. {}{remark}", name(source, number))
        };
        format!("{body}\n\n## Sources\n{}", self.sources.iter().zip(1..).map(entry).collect::<String>())
    }

    pub fn json(&self) -> Value {
        #[derive(serde::Serialize)]
        struct Numbered<'a> {
            number: usize,
            cited: bool,
            #[serde(flatten)]
            source: &'a Source,
        }
        let numbered = |(source, number)| Numbered { number, cited: self.cited.contains(&number), source };
        json!({
            "topic": self.topic,
            "queries": self.queries,
            "report": self.markdown(),
            "sources": self.sources.iter().zip(1..).map(numbered).collect::<Vec<_>>(),
            "removedCitations": self.removed,
            "cutShort": self.was_cut_short,
        })
    }
}

/// The title, and where to find the source.
pub fn address(Source { title, url, path, .. }: &Source) -> String {
    match (url, path) {
        (Some(url), _) => link(title, url),
        (_, Some(path)) if path != title => format!("{} ({})", escape(title), escape(path)),
        _ => escape(title),
    }
}

/// Some models put the whole report in a fence, where its citations would pass for code.
fn unfenced(text: &str) -> &str {
    let text = text.trim();
    let is_markdown = |(opening, _): &(&str, &str)| matches!(opening.trim(), "```markdown" | "```md");
    text.split_once('\n')
        .filter(is_markdown)
        .map_or(text, |(_, rest)| rest.strip_suffix("```").unwrap_or(rest))
}

/// A report that ends inside a listing would swallow the list of sources.
fn closed(body: String) -> String {
    let is_closed = |text: &String| prose::verbatim(&format!("{text}\n\nend")).last() == Some(&false);
    let endings = ["", "\n```", "\n~~~", "\n``````"];
    endings.iter().map(|ending| format!("{body}{ending}")).find(is_closed).unwrap_or(body)
}

fn page(url: &str) -> &str {
    url.split('#').next().unwrap_or_default().trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::evidence::Origin, *};

    proptest! {
        #[test]
        fn whatever_a_model_writes_every_citation_has_a_source(
            text in r"(\[[0-9]{1,2}\]|\[1, ?7\]|\[2-9\]|\[\^3\]|!\[|\]\(a\)|\n## Sources\n|\n```|[\[\]()`$\\\n 0-9é界-]){0,30}"
        ) {
            let sources = vec![Source::new(Origin::Web, "One"), Source::new(Origin::Web, "Two")];
            let answer = Answer { text: format!("A claim {text}"), was_cut_short: false };
            let report = Report::new("Topic".into(), Vec::new(), sources, answer).unwrap();
            citations::rewrite(&report.body, 2, |number, _| {
                assert!(report.cited.contains(&number) && (1..=2).contains(&number), "[{number}] in {:?}", report.body);
                String::new()
            });
        }
    }
}
