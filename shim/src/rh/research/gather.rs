//! Searching and reading. Whatever fails is reported and left out.

use std::{collections::HashSet, sync::Arc};

use anyhow::{Result, anyhow, ensure};
use futures_util::{StreamExt, future::join_all, stream};
use rabbithole_extract::{
    Format, ReadJob,
    child::{self, Pace},
};
use rabbithole_outside::{
    fetch::{self, Limits},
    search::{Hit, Web},
};
use rabbithole_text::one_line;
use rabbithole_wire::{AssetFile, library::RecallQuery};
use serde_json::Value;

use super::{
    evidence::{Origin, Passage, Source, Whole},
    passages,
};
use crate::{
    client::with_query,
    rh::{
        say,
        service::{Service, is_url},
    },
};

const PAGES_AT_ONCE: usize = 8;

pub struct Places {
    pub web: Option<Web>,
    pub library: Option<Service>,
    /// Of each search.
    pub results: usize,
    pub limits: Limits,
}

impl Places {
    /// Adds the topic to `queries` if that was searched for too.
    pub async fn gather(&self, topic: &str, queries: &mut Vec<String>) -> Vec<Source> {
        let mut tried = HashSet::new();
        let mut sources = self.round(queries, &mut tried).await;
        // A small model's plan can miss the topic altogether.
        if sources.is_empty() && !queries.iter().any(|query| query == topic) {
            sources = self.round(&[topic.into()], &mut tried).await;
            queries.push(topic.into());
        }
        sources
    }

    async fn round(&self, queries: &[String], tried: &mut HashSet<String>) -> Vec<Source> {
        queries.iter().for_each(|query| say(format!("Searching for “{}”…", one_line(query))));
        let (mut sources, mut pages) = tokio::join!(self.documents(queries), self.pages(queries, tried));
        // Two results may redirect to one page, and the library may hold it already.
        let mut seen: HashSet<_> = sources.iter().filter_map(|source| source.url.clone()).collect();
        pages.retain(|page| page.url.clone().is_some_and(|url| seen.insert(url)));
        sources.append(&mut pages);
        sources
    }

    async fn pages(&self, queries: &[String], tried: &mut HashSet<String>) -> Vec<Source> {
        let Some(web) = &self.web else { return Vec::new() };
        let search = async |query: &String| {
            let found = web.search(query, self.results).await?;
            Ok((found.results, found.notices))
        };
        let mut hits = search_all(queries, search).await;
        hits.retain(|hit| tried.insert(without_fragment(&hit.url).into()));
        if !hits.is_empty() {
            say(format!("Reading {} page{}…", hits.len(), if hits.len() == 1 { "" } else { "s" }));
        }
        let read = async |hit: &Hit| {
            let skipped = |error: &anyhow::Error| say(one_line(&format!("Skipped {}: {error:#}", hit.url)));
            read_page(hit, &self.limits).await.inspect_err(skipped).ok()
        };
        let pages: Vec<_> = stream::iter(&hits).map(read).buffered(PAGES_AT_ONCE).collect().await;
        pages.into_iter().flatten().collect()
    }

    async fn documents(&self, queries: &[String]) -> Vec<Source> {
        let Some(library) = &self.library else { return Vec::new() };
        let recall = async |query: &String| {
            let query = RecallQuery { q: query.clone(), top_k: Some(self.results), ..Default::default() };
            let found = library.get(&with_query("/search", &query)).await?;
            let notices = found["notice"].as_str().into_iter().map(String::from).collect();
            Ok((found["hits"].as_array().cloned().unwrap_or_default(), notices))
        };
        let mut documents: Vec<(Value, Source)> = Vec::new();
        for hit in search_all(queries, recall).await {
            let mut source = recalled(&hit);
            if let (Service::Local(_), Some(id)) = (library, hit["documentId"].as_str()) {
                source.whole = Some(Whole::InLibrary { passage_id: format!("{id}@1") });
            }
            match documents.iter_mut().find(|(id, _)| *id == hit["documentId"]) {
                Some((_, known)) => {
                    known.passages.extend(source.passages);
                    known.written += &format!("\n\n{}", source.written);
                }
                None => documents.push((hit["documentId"].clone(), source)),
            }
        }
        documents.into_iter().map(|(_, source)| source).filter(|source| !source.passages.is_empty()).collect()
    }
}

/// `search` gives results and notices. What several searches have to say is said once.
async fn search_all<T>(
    queries: &[String],
    search: impl AsyncFn(&String) -> Result<(Vec<T>, Vec<String>)>,
) -> Vec<T> {
    let (mut all, mut said) = (Vec::new(), HashSet::new());
    for outcome in join_all(queries.iter().map(|query| search(query))).await {
        let (results, notices) =
            outcome.unwrap_or_else(|error| (Vec::new(), vec![format!("A search failed: {error:#}")]));
        all.extend(results);
        notices.into_iter().filter(|notice| said.insert(notice.clone())).for_each(say);
    }
    all
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(page, _)| page)
}

async fn read_page(hit: &Hit, limits: &Limits) -> Result<Source> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("page");
    let download = fetch::download(&hit.url, &file, limits).await.map_err(|error| match error {
        fetch::Error::Private(_) => anyhow!("{error}. To read it, add it to allow_private_pages."),
        _ => anyhow!("{error}."),
    })?;
    let name = fetch::file_name(&download.final_url);
    let job = ReadJob {
        name: name.clone(),
        media_type: download.media_type,
        charset: download.charset,
        source_url: Some(download.final_url.clone()),
        ocr_seconds: 0,
        ..ReadJob::new(file.clone(), scratch.path())
    };
    let document = child::read(job, Pace::Awaited).await?;
    let passages = passages::of_document(&document);
    ensure!(!passages.is_empty(), "it has no text.");
    let title = document.title.into_iter().chain([hit.title.clone()]).find(|title| !title.trim().is_empty());
    let url = Some(without_fragment(&download.final_url).into());
    let images = (document.assets.into_iter())
        .map(|asset| AssetFile { name: asset.name, file_path: asset.path.display().to_string() })
        .collect();
    let pdf = (document.format == Format::Pdf).then_some(file);
    let whole = Some(Whole::Downloaded { _folder: Arc::new(scratch), pdf, images });
    Ok(Source {
        url,
        passages,
        written: document.markdown,
        whole,
        ..Source::new(Origin::Web, &title.unwrap_or(name))
    })
}

/// A shared library may give no more than `source` and `content`.
fn recalled(hit: &Value) -> Source {
    let text = |field: &str| hit[field].as_str().filter(|text| !text.trim().is_empty()).map(String::from);
    let source = text("source").unwrap_or_default();
    let written = text("content").unwrap_or_default();
    let passage = Passage {
        text: passages::clean(&written).trim().into(),
        heading: text("heading"),
        page: hit["page"].as_u64(),
        time: text("time"),
    };
    let titled = Source::new(Origin::Library, &text("title").unwrap_or_else(|| source.clone()));
    let (url, path) =
        if is_url(&source) { (Some(source), None) } else { (None, text("path").or(Some(source))) };
    Source {
        url,
        path,
        written,
        passages: Vec::from_iter((!passage.text.is_empty()).then_some(passage)),
        ..titled
    }
}
