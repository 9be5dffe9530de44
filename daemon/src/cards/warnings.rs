//! Mistakes in an agent's markdown that it can do better next time. None of them refuses the text.

use super::quizzes;
use crate::{
    error::Result,
    store::Tx,
    text::{self, markdown},
};

const MOST_WARNINGS: usize = 8;

pub async fn about(tx: &mut Tx, hole_id: &str, content: &str) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = quizzes::blocks(content)
        .filter_map(|block| quizzes::parse(&block.content).err())
        .map(|problem| {
            format!("A `check` block is shown as source because {}.", text::abbreviate(&problem, 160))
        })
        .collect();
    for name in markdown::asset_names(content) {
        if tx.asset_file(hole_id, &name).await?.is_none() {
            let name = text::abbreviate(&name, 80);
            warnings
                .push(format!("asset:{name} is not in this hole. Pass it in `assets` on your next call."));
        }
    }
    warnings.truncate(MOST_WARNINGS);
    Ok(warnings)
}
