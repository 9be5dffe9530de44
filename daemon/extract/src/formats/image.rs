//! An image, as a document that shows it.

use rabbithole_wire::limits::ASSET_BYTES;

use crate::assets::Assets;
use crate::{Document, ExtractError, Format, Result, markup};

pub fn read(bytes: &[u8], name: &str, assets: &mut Assets) -> Result<Document> {
    let address = assets.add(name, bytes).ok_or_else(|| ExtractError {
        hint: "Save it at a smaller size.".into(),
        ..ExtractError::too_large(name, format!("an image may be {} MiB at most", ASSET_BYTES >> 20))
    })?;
    let label = markup::escape(&name.replace(['[', ']', '\n'], " "));
    Ok(Document::new(Format::Image, None, format!("![{label}]({address})\n")))
}
