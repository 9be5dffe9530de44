//! Fitting the result of `ingest_pdf` to a budget.

use std::mem::take;

use rabbithole_wire::{PdfIngested, PdfPageText};

use super::budget::{Budget, DEFAULT_BUDGET, FIELD_NAMES, size};

const CUT: &str = "This result was cut to fit, though every page was staged, as page-001.png and so on. \
                   Call again with fewer `pages` for the rest.";

pub fn fit_ingest(mut result: PdfIngested, budget: Option<usize>) -> PdfIngested {
    let budget = budget.unwrap_or(DEFAULT_BUDGET);
    if size(&result) <= budget {
        return result;
    }
    let (assets, text) = (take(&mut result.assets), result.text.take());
    result.notes.push(CUT.into());
    result.truncated = Some(true);
    let mut budget = Budget::new(budget.saturating_sub(size(&result) + FIELD_NAMES));
    result.assets.pages = budget.share(if text.is_some() { 40 } else { 70 }, |part| part.list(assets.pages));
    result.assets.embedded_images =
        budget.share(if text.is_some() { 20 } else { 100 }, |part| part.list(assets.embedded_images));
    let fit = |page: PdfPageText| {
        let has_room = budget.spend(size(&PdfPageText { text: String::new(), ..page }));
        has_room.then(|| PdfPageText { text: budget.text(&page.text), ..page })
    };
    result.text = text.map(|pages| pages.into_iter().map_while(fit).collect());
    result
}
