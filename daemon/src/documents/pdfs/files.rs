//! A PDF as an asset.

use std::path::{Path, PathBuf};

use rabbithole_extract::Page;
use rabbithole_home::Home;
use serde_json::{Value, json};

use crate::{
    cards::assets,
    error::Result,
    store::{AssetRow, CardRow, Tx},
};

/// The Node version stores no more pages than this.
const MOST_PDF_PAGES: usize = 100;

/// A PDF is named after its content, as in the Node version's files.
pub fn store(files: &Path, path: &Path) -> Result<AssetRow> {
    let file = assets::store_file(files, "document.pdf", path)?.file;
    Ok(AssetRow { name: format!("pdf-{file}"), file })
}

/// Where the card's PDF is on disk, if it shows one.
pub async fn file_of(home: &Home, tx: &mut Tx, card: &CardRow) -> Result<Option<PathBuf>> {
    let Some(pdf) = &card.pdf else { return Ok(None) };
    Ok(tx.asset_file(&card.hole_id, &pdf.asset).await?.map(|file| home.files().join(file)))
}

pub fn sha256_of(asset: &str) -> &str {
    asset.trim_start_matches("pdf-").trim_end_matches(".pdf")
}

/// What the Node version keeps about a PDF. Only the parser knows it, so it is noted at the start.
pub fn describe_for_export(asset: &str, bytes: u64, pages: &[Page]) -> Value {
    let page = |page: &Page| json!({ "n": page.number, "view": [0, 0, page.width, page.height], "rotate": 0, "user_unit": 1 });
    json!({ "extensions": { "pdf": {
        "version": 2,
        "source": { "asset": asset, "sha256": sha256_of(asset), "byte_length": bytes },
        "page_count": pages.len(),
        "pages": pages.iter().take(MOST_PDF_PAGES).map(page).collect::<Vec<_>>(),
        "lines": [], "notes": [], "converting": false, "converted": false, "original_markdown": null,
    } } })
}
