//! The report as a hole, with its sources as documents that it cites.

use std::path::Path;

use anyhow::{Result, anyhow};
use rabbithole_text::{first_chars, one_line};
use rabbithole_wire::{Agent, DocumentAdded, Hole, NewDocument, NewHole, Upload, limits};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    citations,
    evidence::{Passage, Source, Whole},
    quotes::Quotable,
    report::{Report, address},
};
use crate::{
    browser::{self, Shown},
    client::{Daemon, hole_route, with_query},
    new_id,
    rh::{
        markdown::{escape, link},
        say,
    },
};

const TITLE_CHARS: usize = 200;

/// Returns the hole's id and a link to it.
pub async fn open(daemon: &Daemon, report: &Report) -> Result<(String, String)> {
    let new = NewHole {
        id: Some(new_id()),
        title: Some(first_chars(&one_line(&report.topic), TITLE_CHARS).into()),
        content: Some(root(report)),
        ..NewHole::default()
    };
    let Hole { hole_id, .. } = daemon.post("/holes", &new).await?;
    let agent = Agent { shim_id: new_id(), chat_id: None, name: "rh research".into() };
    for (source, number) in report.sources.iter().zip(1..) {
        let named = NewDocument {
            id: Some(card_id(number)),
            title: Some(format!("[{number}] {}", source.title)),
            base_url: source.url.clone().filter(|url| url.len() <= limits::URL_CHARS),
            agent: Some(agent.clone()),
            ..NewDocument::default()
        };
        add(daemon, &hole_id, source, named).await?;
    }
    let Shown { url, has_failed, tunnel } = browser::show(daemon, Some(&hole_id), false).await?;
    if has_failed {
        say(browser::FAILED);
    }
    tunnel.inspect(|command| say(crate::tunnel::advice(command)));
    say(format!("The hole is at {url}"));
    Ok((hole_id, url))
}

/// A page goes in as it was read. Fetched again it might differ, or lead where research may not go.
async fn add(daemon: &Daemon, hole_id: &str, source: &Source, named: NewDocument) -> Result<()> {
    let route = hole_route(hole_id, "/documents");
    let post = async |new| anyhow::Ok(daemon.post::<DocumentAdded>(&route, &new).await?);
    let added = match source.whole.clone() {
        Some(Whole::Downloaded { pdf: Some(file), .. }) => {
            upload(daemon, hole_id, &file, named.clone()).await
        }
        Some(Whole::Downloaded { images, .. }) => {
            post(NewDocument { content: Some(source.written.clone()), assets: Some(images), ..named.clone() })
                .await
        }
        Some(Whole::InLibrary { passage_id }) => {
            post(NewDocument { passage_id: Some(passage_id), ..named.clone() }).await
        }
        None => Err(anyhow!("A shared library gives no more.")),
    };
    if let Err(error) = added {
        say(format!("The hole has only the passages of “{}”. {error}", source.title));
        post(NewDocument { content: Some(excerpts(source)), ..named }).await?;
    }
    Ok(())
}

/// Given its path, the daemon would follow a file that is about to go.
async fn upload(daemon: &Daemon, hole_id: &str, file: &Path, named: NewDocument) -> Result<DocumentAdded> {
    let upload = Upload { name: "source.pdf".into(), id: named.id, title: named.title };
    let route = with_query(&hole_route(hole_id, "/uploads"), &upload);
    Ok(daemon.upload(&route, tokio::fs::read(file).await?.into()).await?)
}

fn card_id(number: usize) -> String {
    format!("source-{number}")
}

fn root(report: &Report) -> String {
    let quotable: Vec<_> = report.sources.iter().map(Quotable::of).collect();
    let body = citations::rewrite(&report.body, report.sources.len(), |number, at| {
        let claim = report.body[..at].unicode_sentences().last().unwrap_or_default();
        let target = match quotable.get(number - 1).and_then(|source| source.closest_to(claim)) {
            Some(quote) => format!("cite:{} \"{}\"", card_id(number), in_title(quote)),
            None => format!("card:{}", card_id(number)),
        };
        // After `!`, a link would be an image.
        let gap = if report.body[..at].ends_with('!') { " " } else { "" };
        format!("{gap}[\\[{number}\\]]({target})")
    });
    report.with_sources(&body, |source, number| {
        let title = format!("[{}](card:{})", escape(&source.title), card_id(number));
        source.url.as_ref().map_or(title.clone(), |url| format!("{title} ({})", link("original", url)))
    })
}

/// A bar would end the cell of a table, and a dollar or a backtick could pair with one in the report.
fn in_title(quote: &str) -> String {
    quote.chars().flat_map(|c| "\\\"&|$`".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn excerpts(source: &Source) -> String {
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
