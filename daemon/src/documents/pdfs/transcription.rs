//! An agent writes a PDF's text version from pictures of its pages.

use std::{ops::Range, path::Path};

use rabbithole_extract::{Region, child};
use rabbithole_home::Home;
use rabbithole_wire::ConvertRequest;

use super::{cache::Cache, pictures};
use crate::{
    cards::assets,
    documents::scratch,
    error::Result,
    store::{AskRow, AssetRow, CardRow, SessionRow},
    text::{markdown, splice},
};

/// More would take longer to draw than some hosts wait, and overflow the smallest budget.
const PAGES_AT_ONCE: u32 = 20;
const MOST_FIGURES: usize = 200;

const RULES: &str = "Transcribe this PDF into markdown with answer_branch, a page or so to a chunk with partial: true, \
    then a last call. Look at every page image, in order. Keep the author's words exactly and add none of your own. \
    Keep headings, lists and tables, write formulas as TeX between dollar signs, and join what a page or column \
    break split. Leave out running heads and printed page numbers. Before the first paragraph that begins on \
    each page, write <!-- page N --> on a line of its own, with N as in `pages`. For a figure write \
    ![caption](figure:page-001:x,y,w,h), its box as fractions of the page from the top left corner, and it is \
    cut out for you. If page_count is more than the pages listed, get the rest from ingest_pdf with file_path \
    and pages.";

pub async fn request(
    cache: &Cache,
    session: &SessionRow,
    ask: &AskRow,
    card: CardRow,
    file: &Path,
) -> ConvertRequest {
    let page_count = card.pdf.map_or(0, |pdf| pdf.page_count);
    let pages = pictures::pages(cache, file, 1..=page_count.min(PAGES_AT_ONCE)).await;
    let pages = pages
        .inspect_err(|error| tracing::warn!("a PDF goes to its agent without pictures: {error}"))
        .unwrap_or_default();
    ConvertRequest {
        session_id: session.id.clone(),
        request_id: ask.request_id.clone(),
        hole_id: card.hole_id,
        node_id: card.id,
        page_count,
        truncated: pages.len() < page_count as usize,
        pages,
        file_path: file.display().to_string(),
        rules: RULES.into(),
        saved: ask.saved,
    }
}

/// Turns each `figure:` image into an asset cut from the PDF, or failing that into its caption.
pub async fn cut_figures(home: &Home, pdf: &Path, text: &str) -> Result<(String, Vec<AssetRow>)> {
    let scratch = scratch::folder(home)?;
    let mut stored = Vec::new();
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for image in markdown::images(text) {
        let Some(place) = image.address.strip_prefix("figure:") else { continue };
        let caption = markdown::escape(&image.alt);
        let mut replacement = if caption.is_empty() { String::new() } else { format!("*{caption}*") };
        if let Some((page, region)) = parse_place(place).filter(|_| stored.len() < MOST_FIGURES)
            && let Ok(crop) =
                child::crop(pictures::crop_job(pdf, scratch.path(), "figure.png", page, region)).await
        {
            // Named after its content, so that an earlier transcription keeps its own figures.
            let file = assets::store_file(&home.files(), "figure.png", &crop.image.path)?.file;
            let name = format!("fig-p{page:03}-{file:.8}.png");
            replacement = format!("![{caption}](asset:{name})");
            stored.push(AssetRow { name, file });
        }
        edits.push((image.source, replacement));
    }
    Ok((splice(text, edits), stored))
}

/// `page-001:x,y,w,h`
fn parse_place(place: &str) -> Option<(u32, Region)> {
    let (page, fractions) = place.strip_prefix("page-")?.split_once(':')?;
    let fractions: Vec<f64> =
        fractions.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [x, y, width, height] = fractions.try_into().ok()?;
    Some((page.parse().ok()?, Region::Fractions { x, y, width, height }))
}
