//! `rh research`: plan searches, read what they find, and have a model write a report from it.
//!
//! The model is trusted with the prose alone. The sources and their numbers are ours.

mod author;
mod citations;
mod evidence;
mod gather;
mod hole;
mod passages;
mod plan;
mod prose;
mod quotes;
mod relevance;
mod report;
mod source_list;
mod write;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rabbithole_home::Home;
use rabbithole_outside::fetch::Limits;
use serde_json::json;

use self::{author::Author, gather::Places};
use super::{
    Research, Sources,
    commands::{print, print_json},
    config::Config,
    endpoints::{self, NO_WEB_SEARCH},
    say, search,
    service::Service,
};
use crate::client::Daemon;

const PAGE_BYTES: usize = 20 << 20;
/// On the low side, so that code and other scripts fit too.
const BYTES_PER_TOKEN: usize = 3;

pub async fn run(config: &Config, dir: Option<PathBuf>, research: Research) -> Result<()> {
    let topic = search::checked("topic", &research.topic)?;
    let model = Author::choose(config, dir.clone())?;
    let places = places(config, dir.clone(), &research)?;
    let budget = config.evidence_tokens.get()? * BYTES_PER_TOKEN;

    let mut queries = plan::queries(&model, &topic, research.depth).await?;
    let read = places.gather(&topic, &mut queries).await;
    ensure!(
        !read.is_empty(),
        "Nothing on this topic could be read, so there is no report. {}",
        match research.sources {
            Sources::Library => "Try other words, or add documents with `rh ingest`.",
            _ => "Try other words, or more results with --max-results.",
        }
    );
    let report = write::report(&model, topic, queries, &read, budget).await?;
    report.doubts().into_iter().for_each(say);

    // The report is printed whatever becomes of the hole.
    if !research.json {
        let printed = print(&report.markdown());
        if !research.open {
            return printed;
        }
    }
    let mut json = report.json();
    let mut opened = Ok(());
    if research.open {
        let open = async { hole::open(&Daemon::new(Home::locate(dir)?), &report).await };
        opened =
            open.await.map(|(hole_id, url)| (json["holeId"], json["url"]) = (json!(hole_id), json!(url)));
    }
    if research.json {
        print_json(&json)?;
    }
    opened.map_err(|error| error.context("The report could not be opened as a hole"))
}

fn places(config: &Config, dir: Option<PathBuf>, research: &Research) -> Result<Places> {
    let web = if research.sources == Sources::Library { None } else { endpoints::web(config)? };
    match (&web, research.sources) {
        (None, Sources::Web) => bail!("{NO_WEB_SEARCH} `--sources library` uses only your own documents."),
        (None, Sources::Both) => say(format!("{NO_WEB_SEARCH} Only the library is used.")),
        _ => {}
    }
    Ok(Places {
        web,
        library: (research.sources != Sources::Web)
            .then(|| Service::choose(config, dir)?.for_reading())
            .transpose()?,
        results: research.max_results,
        limits: Limits {
            bytes: PAGE_BYTES,
            time: config.page_timeout.seconds()?,
            reach: config.allow_private_pages.as_deref().unwrap_or_default().parse()?,
        },
    })
}
