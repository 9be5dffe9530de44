//! The report as a hole: each citation is a link to a card that quotes its source.

use anyhow::Result;
use rabbithole_text::{first_chars, one_line};
use rabbithole_wire::{Agent, Hole, NewHole, NewNode, NodeAdded};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    citations,
    evidence::{Passage, Source},
    relevance,
    report::{Report, address},
};
use crate::{
    browser::{self, Shown},
    client::{Daemon, hole_route},
    new_id,
    rh::{markdown::escape, say},
};

const TITLE_CHARS: usize = 200;
const LANDING_CHARS: usize = 200;

/// Returns the hole's id and a link to it.
pub async fn open(daemon: &Daemon, report: &Report) -> Result<(String, String)> {
    let agent = Agent { shim_id: new_id(), chat_id: None, name: "rh research".into() };
    let new = NewHole {
        id: Some(new_id()),
        title: Some(first_chars(&one_line(&report.topic), TITLE_CHARS).into()),
        content: Some(root(report)),
        ..NewHole::default()
    };
    let Hole { hole_id, .. } = daemon.post("/holes", &new).await?;
    for (source, number) in report.sources.iter().zip(1..) {
        let card = NewNode {
            id: Some(card_id(number)),
            title: Some(format!("[{number}] {}", source.title)),
            content: card(source),
            // Its edge starts at the first citation.
            selected_text: report.cited.contains(&number).then(|| format!("[{number}]")),
            base_url: source.url.clone().filter(|url| url.len() <= rabbithole_wire::limits::URL_CHARS),
            agent: Some(agent.clone()),
            ..NewNode::default()
        };
        daemon.post::<NodeAdded>(&hole_route(&hole_id, "/nodes"), &card).await?;
    }
    let Shown { url, has_failed, tunnel } = browser::show(daemon, Some(&hole_id), false).await?;
    if has_failed {
        say(browser::FAILED);
    }
    tunnel.inspect(|command| say(crate::tunnel::advice(command)));
    say(format!("The hole is at {url}"));
    Ok((hole_id, url))
}

fn card_id(number: usize) -> String {
    format!("source-{number}")
}

fn root(report: &Report) -> String {
    let body = citations::rewrite(&report.body, |number, at| {
        let claim = report.body[..at].unicode_sentences().last().unwrap_or_default();
        let words = report.sources.get(number - 1).and_then(|source| closest_sentence(source, claim));
        let place = serde_urlencoded::to_string([("card", Some(card_id(number))), ("text", words)]);
        // After `!`, a link would be an image.
        let gap = if report.body[..at].ends_with('!') { " " } else { "" };
        format!("{gap}[\\[{number}\\]](#{})", place.unwrap_or_default())
    });
    report.with_sources(&body, |source, number| {
        format!("[{}](#card={})", escape(&source.title), card_id(number))
    })
}

/// Where a citation lands. It shares the most words with the claim, which does not make it proof.
fn closest_sentence(source: &Source, claim: &str) -> Option<String> {
    // A source's lines may be wrapped in the middle of a sentence.
    let paragraphs: Vec<_> =
        source.passages.iter().flat_map(|passage| passage.text.split("\n\n")).map(one_line).collect();
    let sentences: Vec<_> = paragraphs.iter().flat_map(|paragraph| paragraph.unicode_sentences()).collect();
    let scored = sentences.iter().zip(relevance::scores(claim, sentences.iter()));
    let (best, _) = scored.filter(|(_, score)| *score > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(first_chars(best.trim(), LANDING_CHARS).into())
}

fn card(source: &Source) -> String {
    let quote = |Passage { text, heading, page, time }: &Passage| {
        let heading =
            heading.as_ref().filter(|heading| **heading != source.title).map(|heading| escape(heading));
        let place: Vec<_> =
            [heading, page.map(|page| format!("Page {page}")), time.clone()].into_iter().flatten().collect();
        let label = if place.is_empty() { String::new() } else { format!("#### {}\n\n", place.join(" · ")) };
        format!("\n\n{label}> {}", text.replace('\n', "\n> "))
    };
    format!("From {}{}", address(source), source.passages.iter().map(quote).collect::<String>())
}
