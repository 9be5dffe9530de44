//! The pictures embedded in a page.

use std::collections::HashSet;
use std::path::Path;

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps, LumaData,
    SoftMask,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::BezPath;
use image::{DynamicImage, GrayImage, RgbImage, imageops};

use super::draw;
use crate::{Picture, Result};

/// Anything narrower is a bullet, a rule or a slice of a background.
const SHORTEST_EDGE: u32 = 32;
/// Keeps even a noisy photograph within the size limit of an asset.
const LONGEST_EDGE: u32 = 2_400;
const MOST_PER_PAGE: usize = 20;

pub fn save<'a>(
    page: &'a Page<'a>,
    number: u32,
    folder: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Picture>> {
    let mut collector = Collector::default();
    draw::replay(page, &mut collector);
    if collector.seen.len() > MOST_PER_PAGE {
        notes.push(format!(
            "Page {number} has {} pictures; the first {MOST_PER_PAGE} were saved.",
            collector.seen.len()
        ));
    }
    let save = |(figure, index)| draw::save(figure, folder, format!("embed-p{number:03}-{index:02}.png"));
    collector.figures.iter().zip(1..).map(save).collect()
}

#[derive(Default)]
struct Collector {
    figures: Vec<DynamicImage>,
    seen: HashSet<u128>,
}

impl<'a> Device<'a> for Collector {
    fn draw_image(&mut self, image: Image<'a, '_>, _: ImageDrawProps<'a>) {
        if let Image::Raster(raster) = image
            && raster.width().min(raster.height()) >= SHORTEST_EDGE
            && self.seen.insert(raster.cache_key())
            && self.seen.len() <= MOST_PER_PAGE
        {
            raster.with_rgba(|colour, alpha| self.figures.extend(figure(colour, alpha)), None);
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

/// The picture on white, as on paper, so that black lines do not vanish on a dark canvas.
fn figure(colour: ImageData, alpha: Option<LumaData>) -> Option<DynamicImage> {
    let (width, height) = (colour.width(), colour.height());
    let samples = match colour {
        ImageData::Rgb(rgb) => rgb.data,
        ImageData::Luma(grey) => grey.data.into_iter().flat_map(|level| [level; 3]).collect(),
    };
    let mut image = RgbImage::from_raw(width, height, samples)?;
    if let Some(mask) = alpha.and_then(|alpha| GrayImage::from_raw(alpha.width, alpha.height, alpha.data)) {
        // A mask need not be the size of its picture.
        let rescale = |at: u32, from: u32, to: u32| (u64::from(at) * u64::from(to) / u64::from(from)) as u32;
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let opacity =
                u16::from(mask[(rescale(x, width, mask.width()), rescale(y, height, mask.height()))][0]);
            pixel.0 = pixel.0.map(|level| 255 - (u16::from(255 - level) * opacity / 255) as u8);
        }
    }
    let longest = width.max(height);
    if longest > LONGEST_EDGE {
        let shrink = |side: u32| (side * LONGEST_EDGE / longest).max(1);
        image = imageops::thumbnail(&image, shrink(width), shrink(height));
    }
    Some(image.into())
}
