//! Pages as pixels.

use std::io::Cursor;
use std::path::Path;

use hayro::hayro_interpret::{
    Context, Device, InterpreterCache, InterpreterSettings, RectExt, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, RgbImage};

use crate::{Picture, Result, files};

/// Bounds the memory that a poster-sized page or a large scale can take.
const LONGEST_EDGE: f64 = 6_000.0;

/// The page as it is shown, cropped and rotated: points from the top left corner.
pub fn shown_area(page: &Page) -> Rect {
    let (width, height) = page.render_dimensions();
    Rect::new(0.0, 0.0, width.into(), height.into())
}

pub fn user_space_to_shown(page: &Page) -> Affine {
    page.initial_transform(true).to_kurbo()
}

/// Plays the page's drawing commands to `device`, in user space.
pub fn replay<'a>(page: &'a Page<'a>, device: &mut impl Device<'a>) {
    let (cache, area) = (InterpreterCache::new(), page.intersected_crop_box().to_kurbo());
    let mut context =
        Context::new(Affine::IDENTITY, area, &cache, page.xref(), InterpreterSettings::default());
    interpret_page(page, &mut context, device);
}

/// Keeps fonts from one page to the next.
#[derive(Default)]
pub struct Painter<'a> {
    cache: RenderCache<'a>,
}

impl<'a> Painter<'a> {
    /// Draws `area` of the page as shown, at `scale` pixels to the point.
    pub fn paint(&self, page: &'a Page<'a>, area: Rect, scale: f64) -> RgbImage {
        let longest = area.size().max_side();
        let scale = (scale * longest).clamp(1.0, LONGEST_EDGE) / longest;
        let [width, height] =
            [area.width(), area.height()].map(|side| ((side * scale).round() as u16).max(1));
        let transform =
            Affine::scale(scale) * Affine::translate(-area.origin().to_vec2()) * user_space_to_shown(page);

        let mut context = RenderContext::new(width, height);
        hayro::render_into(
            page,
            &self.cache,
            &InterpreterSettings::default(),
            &RenderSettings::default(),
            &mut context,
            transform,
        );
        context.flush();
        let mut pixmap = Pixmap::new(width, height);
        let on_white = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
        context.render_with(&mut pixmap, &mut Resources::default(), on_white);

        let mut image = RgbImage::new(width.into(), height.into());
        for (rgb, pixel) in image.as_chunks_mut().0.iter_mut().zip(pixmap.data()) {
            *rgb = [pixel.r, pixel.g, pixel.b];
        }
        image
    }
}

pub fn save(image: &DynamicImage, folder: &Path, name: String) -> Result<Picture> {
    let mut png = Cursor::new(Vec::new());
    image.write_with_encoder(PngEncoder::new(&mut png)).expect("any 8-bit image can be a PNG in memory");
    let path = files::write_output(folder, &name, png.get_ref())?;
    Ok(Picture { name, path, width: image.width(), height: image.height() })
}
