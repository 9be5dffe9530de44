//! Pictures of a PDF for an agent to look at. They are made when an ask is delivered, so asking never
//! waits for them.

use std::{fs, ops::RangeInclusive, path::Path};

use rabbithole_extract::{Crop, CropJob, Region, RenderJob, RenderSize, child};
use rabbithole_wire::{PageImage, PdfFragment};

use super::cache::Cache;
use crate::{
    documents::scratch,
    error::{Error, Result},
    store::CardRow,
};

const MARGIN_POINTS: f64 = 12.0;
const PAGE_LONG_EDGE: u32 = 2000;
const REGION_IMAGE: &str = "region.png";
const REGION_TEXT: &str = "region.json";

/// The first page of what a card was made on, with the text in and around it. An ask goes to its
/// agent even when that cannot be drawn.
pub async fn selected_by(cache: &Cache, pdf: &Path, card: &CardRow) -> Option<(u32, Crop)> {
    let fragment = card.origin.as_ref()?.anchor.as_ref()?.pdf.as_ref()?.fragments.first()?;
    let crop = region(cache, pdf, fragment)
        .await
        .inspect_err(|error| tracing::warn!("a region was not drawn: {error}"));
    Some((fragment.page, crop.ok()?))
}

async fn region(cache: &Cache, pdf: &Path, fragment: &PdfFragment) -> Result<Crop> {
    let folder = cache.folder(&format!("{} {fragment:?}", pdf.display()));
    if !folder.is_dir() {
        let scratch = scratch::folder(&cache.home)?;
        let region = Region::Quads { quads: fragment.quads.clone(), margin: MARGIN_POINTS };
        let crop = child::crop(crop_job(pdf, scratch.path(), REGION_IMAGE, fragment.page, region)).await?;
        let json = serde_json::to_vec(&crop).map_err(Error::internal)?;
        fs::write(scratch.path().join(REGION_TEXT), json).map_err(Error::storage)?;
        cache.fill(scratch, &folder)?;
    }
    let json = fs::read(folder.join(REGION_TEXT)).map_err(Error::internal)?;
    let mut crop: Crop = serde_json::from_slice(&json).map_err(Error::internal)?;
    crop.image.path = folder.join(REGION_IMAGE);
    Ok(crop)
}

pub fn crop_job(pdf: &Path, output_dir: &Path, image_name: &str, page: u32, region: Region) -> CropJob {
    CropJob {
        input: pdf.into(),
        name: "the PDF".into(),
        output_dir: output_dir.into(),
        image_name: image_name.into(),
        page,
        region,
    }
}

pub async fn pages(cache: &Cache, pdf: &Path, numbers: RangeInclusive<u32>) -> Result<Vec<PageImage>> {
    let folder = cache.folder(&format!("{} {numbers:?} pages", pdf.display()));
    if !folder.is_dir() {
        let scratch = scratch::folder(&cache.home)?;
        child::render(RenderJob {
            input: pdf.into(),
            name: "the PDF".into(),
            output_dir: scratch.path().into(),
            pages: numbers.clone().collect(),
            size: RenderSize::LongEdge(PAGE_LONG_EDGE),
            text: false,
            figures: false,
            ocr_seconds: 0,
            ocr_language: None,
        })
        .await?;
        cache.fill(scratch, &folder)?;
    }
    let image = |n: u32| {
        Some(folder.join(format!("page-{n:03}.png"))).filter(|path| path.exists()).map(|path| (n, path))
    };
    Ok(numbers
        .filter_map(image)
        .map(|(n, path)| PageImage { n, image_path: path.display().to_string() })
        .collect())
}
