//! Papers by name: an arXiv id or a DOI leads to the paper itself, with its title, authors and year.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use rabbithole_home::Home;
use rabbithole_outside::{Reach, is_on_this_machine};
use rabbithole_text::one_line;
use rabbithole_wire::{ErrorCode, Paper, path_segment};
use regex::Regex;
use serde::Deserialize;
use url::Url;

use super::{
    fetch,
    reading::{self, Document, Source},
    scratch,
};
use crate::{
    error::{Error, Result},
    input,
    settings::PaperServices,
    text::{abbreviate, markdown::escape},
};

const MOST_AUTHORS: usize = 100;
const MOST_COPIES_TRIED: usize = 3;
/// A shorter page says only that the conversion failed.
const SHORTEST_HTML_TEXT: usize = 400;

#[derive(Debug, PartialEq)]
pub enum Name {
    Arxiv(String),
    Doi(String),
}

impl Name {
    pub fn of(address: &str) -> Option<Self> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?ix) ^(?:
                (?: arxiv:\s* | (?:https?://)?(?:www\.|export\.|ar5iv\.labs\.)?arxiv\.org/(?:abs|pdf|html|format)/
                  | (?:doi:\s*|(?:https?://)?(?:dx\.|www\.)?doi\.org/)10\.48550/arxiv\. )
                ( (?:\d{4}\.\d{4,5} | [a-z-]+(?:\.[a-z]{2})?/\d{7}) (?:v\d+)? ) (?:\.pdf)? /? (?:[?\#].*)?
              | (?: doi:\s* | (?:https?://)?(?:dx\.|www\.)?doi\.org/ ) (10\.\d{4,9}/[^\s?\#]+) (?:[?\#].*)? )$";
            Regex::new(pattern).expect("the pattern is a constant")
        });
        let address = percent_decode_str(address.trim()).decode_utf8_lossy();
        let found = NAME.captures(&address)?;
        Some(found.get(1).map_or_else(|| Self::Doi(found[2].into()), |id| Self::Arxiv(id.as_str().into())))
    }
}

#[derive(Default)]
struct Record {
    title: String,
    paper: Paper,
}

pub async fn read(home: &Home, services: &PaperServices, name: Name) -> Result<Document> {
    let (address, (record, mut document)) = match name {
        Name::Arxiv(id) => (format!("https://arxiv.org/abs/{id}"), from_arxiv(home, services, &id).await?),
        Name::Doi(doi) => (format!("https://doi.org/{doi}"), from_doi(home, services, &doi).await?),
    };
    if let Some(Record { title, mut paper }) = record.filter(|record| !record.title.trim().is_empty()) {
        paper.authors.truncate(MOST_AUTHORS);
        (document.title, document.row.paper) =
            (Some(abbreviate(&one_line(&title), input::OWN_TITLE_CHARS)), Some(paper));
    }
    (document.row.name, document.row.source_key) = (Some(address.clone()), Some(address));
    Ok(document)
}

async fn from_arxiv(home: &Home, services: &PaperServices, id: &str) -> Result<(Option<Record>, Document)> {
    let get = |path: &str| {
        reading::read(home, Source::Url(format!("{}/{path}/{id}", services.arxiv()), Reach::Anywhere))
    };
    let query = format!("{}/api/query?id_list={}", services.arxiv_api(), id);
    let (pdf, html, feed) = tokio::join!(get("pdf"), get("html"), text_at(home, &query));
    // The paper is worth having though the listing is slow or refuses.
    let record = feed.ok().and_then(|feed| arxiv_record(&feed));
    let html = html.ok().filter(|html| html.pdf.is_none() && html.markdown.len() >= SHORTEST_HTML_TEXT);
    match (
        pdf.and_then(|pdf| {
            pdf.pdf.is_some().then_some(pdf).ok_or_else(|| Error::invalid("arXiv sent no PDF."))
        }),
        html,
    ) {
        (Ok(pdf), Some(html)) => Ok((
            record,
            Document {
                better_text: Some(html.markdown),
                base_url: html.base_url,
                assets: [pdf.assets, html.assets].concat(),
                ..pdf
            },
        )),
        (Ok(only), None) | (Err(_), Some(only)) => Ok((record, only)),
        (Err(error), None) if error.code == ErrorCode::Storage => Err(error),
        (Err(error), None) => {
            Err(Error::invalid(format!("arXiv gave no paper for {id}. Check the id. {error}")))
        }
    }
}

fn arxiv_record(feed: &str) -> Option<Record> {
    #[derive(Deserialize)]
    struct Feed {
        entry: Entry,
    }
    #[derive(Deserialize)]
    struct Entry {
        title: String,
        /// An entry that reports an error has none.
        published: String,
        #[serde(default)]
        author: Vec<Author>,
    }
    #[derive(Deserialize)]
    struct Author {
        name: String,
    }
    let Entry { title, published, author } = quick_xml::de::from_str::<Feed>(feed).ok()?.entry;
    let authors = author.iter().map(|author| one_line(&author.name)).collect();
    Some(Record { title, paper: Paper { authors, year: published.trim().get(..4)?.parse().ok() } })
}

async fn from_doi(home: &Home, services: &PaperServices, doi: &str) -> Result<(Option<Record>, Document)> {
    let escaped = doi
        .split('/')
        .map(|part| path_segment(part).to_string().replace("%2E", "."))
        .collect::<Vec<_>>()
        .join("/");
    let unknown = |cause: String| {
        Error::invalid(format!(
            "OpenAlex gave no paper for the DOI {doi}. Check it, or open the PDF. {cause}"
        ))
    };
    let work = text_at(home, &format!("{}/works/doi:{escaped}", services.openalex()))
        .await
        .map_err(|error| unknown(error.message))?;
    let work: serde_json::Value =
        serde_json::from_str(&work).map_err(|_| unknown("Its reply was not JSON.".into()))?;
    let each = |field: &str| work[field].as_array().into_iter().flatten();
    let record = Record {
        title: work["title"].as_str().or(work["display_name"].as_str()).unwrap_or(doi).into(),
        paper: Paper {
            authors: each("authorships")
                .filter_map(|it| it["author"]["display_name"].as_str())
                .map(one_line)
                .collect(),
            year: work["publication_year"].as_u64().and_then(|year| year.try_into().ok()),
        },
    };
    // These addresses are a stranger's, so they may lead to this machine only if the service is on it.
    let is_local = Url::parse(services.openalex()).is_ok_and(|url| is_on_this_machine(&url));
    let reach = if is_local { Reach::Anywhere } else { Reach::default() };
    let mut copies: Vec<_> = [&work["best_oa_location"]]
        .into_iter()
        .chain(each("locations"))
        .filter_map(|it| it["pdf_url"].as_str())
        .collect();
    copies.dedup();
    for address in copies.into_iter().take(MOST_COPIES_TRIED) {
        match reading::read(home, Source::Url(address.into(), reach.clone())).await {
            Ok(document) if document.pdf.is_some() => return Ok((Some(record), document)),
            Err(error) if error.code == ErrorCode::Storage => return Err(error),
            // Publishers often answer with a refusal or a page to sign in on.
            _ => {}
        }
    }
    let markdown = format!(
        "# {}\n\nNo open copy of this paper could be had. [Its publisher's page](<https://doi.org/{escaped}>) may offer one. \
         Once you have the PDF, drop it into this hole.\n",
        escape(&record.title)
    );
    let notices =
        vec!["This paper has no open copy, so the hole has only its title and a link to it.".into()];
    Ok((Some(record), Document { notices, ..Document::from_markdown(markdown)? }))
}

async fn text_at(home: &Home, address: &str) -> Result<String> {
    let scratch = scratch::folder(home)?;
    let path = scratch.path().join("reply");
    fetch::download(address, &path, Reach::Anywhere).await?;
    tokio::fs::read_to_string(&path).await.map_err(|error| Error::unreadable(&path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paper_has_many_names() {
        let arxiv = |id: &str| Some(Name::Arxiv(id.into()));
        for (address, expected) in [
            ("arXiv:1706.03762", arxiv("1706.03762")),
            ("https://arxiv.org/abs/1706.03762v7?context=cs", arxiv("1706.03762v7")),
            ("http://export.arxiv.org/pdf/0704.0001v2.pdf#page=3", arxiv("0704.0001v2")),
            ("www.arxiv.org/html/2401.00001/", arxiv("2401.00001")),
            ("https://ar5iv.labs.arxiv.org/html/math.GT/0309136", arxiv("math.GT/0309136")),
            ("https://doi.org/10.48550/arXiv.1706.03762", arxiv("1706.03762")),
            ("doi:10.18637/jss.v011.i10", Some(Name::Doi("10.18637/jss.v011.i10".into()))),
            ("https://dx.doi.org/10.1000%2Fa(1)b", Some(Name::Doi("10.1000/a(1)b".into()))),
            ("https://arxiv.org/list/cs.CL/recent", None),
            ("https://notarxiv.org/abs/1706.03762", None),
        ] {
            assert_eq!(Name::of(address), expected, "{address}");
        }
    }
}
