//! The crop job: a picture of part of a page, and the words in and around it.

use hayro::kurbo::{Point, Rect};

use super::draw::{self, Painter};
use super::file::PdfFile;
use super::glyphs::{self, Character};
use crate::{Crop, CropJob, ErrorKind, ExtractError, Quad, Region, Result};

/// 300 dots to the inch.
const SCALE: f64 = 300.0 / 72.0;
const LONGEST_EDGE: f64 = 2_048.0;
/// On each side of the region.
const CONTEXT_CHARACTERS: usize = 600;

pub fn crop(job: &CropJob) -> Result<Crop> {
    let pdf = PdfFile::open(&job.input, &job.name)?;
    let page = pdf.page(job.page)?;
    let shown = draw::shown_area(page);
    let (wanted, boxes) = match job.region {
        Region::Quads { ref quads, margin } => {
            let boxes: Vec<_> = quads.iter().map(bounding_box).collect();
            let to_shown = draw::user_space_to_shown(page);
            let around =
                boxes.iter().map(|area| to_shown.transform_rect_bbox(*area)).reduce(|a, b| a.union(b));
            (around.map(|area| area.inflate(margin, margin)), boxes)
        }
        Region::Fractions { x, y, width, height } => {
            let (across, down) = (shown.width(), shown.height());
            (Some(Rect::new(x * across, y * down, (x + width) * across, (y + height) * down)), Vec::new())
        }
    };
    let area = wanted.filter(Rect::is_finite).map(|area| area.intersect(shown));
    let area = area.filter(|area| area.size().min_side() >= 1.0).ok_or_else(|| {
        let cause = format!("The region is empty or lies outside page {} of “{}”.", job.page, job.name);
        ExtractError::new(ErrorKind::OutOfRange, cause, "Choose a region within the page.")
    })?;

    let pixels = Painter::default().paint(page, area, SCALE.min(LONGEST_EDGE / area.size().max_side()));
    let image = draw::save(&pixels.into(), &job.output_dir, job.image_name.clone())?;
    let (text, context) =
        if boxes.is_empty() { Default::default() } else { words(&glyphs::characters(page), &boxes) };
    Ok(Crop { image, text, context })
}

fn bounding_box(quad: &Quad) -> Rect {
    let corners = quad.map(|[x, y]| Point::new(x, y));
    corners.iter().fold(Rect::from_points(corners[0], corners[0]), |area, corner| area.union_pt(*corner))
}

/// The text inside `boxes`, and the passage that holds it.
fn words(characters: &[Character], boxes: &[Rect]) -> (String, String) {
    let is_inside = |character: &Character| boxes.iter().any(|area| area.contains(character.centre()));
    let text = glyphs::to_text(characters.iter().filter(|character| is_inside(character)));

    // A box around a picture holds no text, so its passage is the one nearest to it.
    let distance = |index: &usize| {
        let (point, area) = (characters[*index].centre(), boxes[0]);
        point.distance(Point::new(point.x.clamp(area.x0, area.x1), point.y.clamp(area.y0, area.y1)))
    };
    let nearest = || (0..characters.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let Some(first) = characters.iter().position(is_inside).or_else(nearest) else {
        return Default::default();
    };
    let last = characters.iter().rposition(is_inside).unwrap_or(first);

    let (start, end) =
        (first.saturating_sub(CONTEXT_CHARACTERS), characters.len().min(last + CONTEXT_CHARACTERS));
    let passage = glyphs::to_text(&characters[start..end]);
    let mut whole_words = passage.as_str();
    if start > 0 {
        whole_words = whole_words.split_once(char::is_whitespace).map_or(whole_words, |(_, rest)| rest);
    }
    if end < characters.len() {
        whole_words = whole_words.rsplit_once(char::is_whitespace).map_or(whole_words, |(rest, _)| rest);
    }
    (text, whole_words.trim().to_owned())
}
