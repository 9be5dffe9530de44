//! Keeping the search index up to date, in turns of the writer so short that no ask notices them.

use std::time::Duration;

use tokio::sync::Mutex;

use super::merging::commit_and_merge;
use crate::{
    changes::Database,
    error::Result,
    store::{CardRow, Durability, Index},
    text::{self, markdown::Plain},
};

const BATCH_CARDS: u32 = 32;
/// About the most text that one turn indexes. A card with more is indexed in parts.
const TURN_BYTES: usize = 64 << 10;
/// Parts overlap, so that a phrase on the border is whole in one of them.
const OVERLAP_BYTES: usize = 1 << 10;
/// Indexing waits this long after a change, to stay out of the way of whatever is being written.
const DELAY: Duration = Duration::from_secs(2);

/// The words of a card as it was read.
struct Words {
    card: CardRow,
    heading: String,
    body: String,
}

pub async fn keep_index(db: Database) {
    let mut alterations = db.feed.alterations.subscribe();
    loop {
        tokio::time::sleep(DELAY).await;
        if let Err(error) = catch_up(&db).await {
            tracing::warn!("the search index is behind: {error}");
        }
        alterations.changed().await.ok();
    }
}

pub async fn catch_up(db: &Database) -> Result<()> {
    // Searches help out, and would otherwise all index the same cards.
    static INDEXING: Mutex<()> = Mutex::const_new(());
    loop {
        let _indexing = INDEXING.lock().await;
        let batch = next_batch(db).await?;
        if batch.is_empty() {
            return Ok(());
        }
        let (long, short): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(|words| words.heading.len() + words.body.len() > TURN_BYTES);
        let mut write = db.write(Durability::Committed).await?;
        // A card that has changed since it was read stays on the list, and one that was erased has left it.
        let keys = write.unchanged(&short.iter().map(|words| &words.card).collect::<Vec<_>>()).await?;
        let mut cards: Vec<_> =
            short.iter().map(|words| (words.card.key, &*words.heading, &*words.body)).collect();
        cards.retain(|(key, ..)| keys.contains(key));
        write.index(&cards, None).await?;
        write.finish_indexing(&keys, 0).await?;
        commit_and_merge(db, write, Index::Cards).await?;
        for words in long {
            index_in_parts(db, &words).await?;
        }
    }
}

/// Words are prepared outside the writer's turn.
async fn next_batch(db: &Database) -> Result<Vec<Words>> {
    let mut tx = db.read().await?;
    let (mut cards, mut bytes) = (Vec::new(), 0);
    for key in tx.unindexed(BATCH_CARDS).await? {
        let (card, markdown) = (tx.card_by_key(key).await?, tx.whole_text(key).await?);
        let heading = heading(&card);
        bytes += heading.len() + markdown.len();
        cards.push((card, heading, markdown));
        if bytes >= TURN_BYTES {
            break;
        }
    }
    drop(tx);
    let prepare = |(card, heading, markdown): (CardRow, String, String)| Words {
        card,
        heading: text::search_terms(&heading),
        body: text::search_terms(&Plain::of(&markdown).text),
    };
    Ok(tokio::task::spawn_blocking(move || cards.into_iter().map(prepare).collect()).await?)
}

async fn index_in_parts(db: &Database, Words { card, heading, body }: &Words) -> Result<()> {
    let mut parts: Vec<(&str, &str)> = pieces(heading).into_iter().map(|piece| (piece, "")).collect();
    parts.extend(pieces(body).into_iter().map(|piece| ("", piece)));
    for (part, (heading, body)) in parts.iter().enumerate() {
        let mut write = db.write(Durability::Committed).await?;
        if write.unchanged(&[card]).await?.is_empty() {
            break;
        }
        write.index(&[(card.key, heading, body)], Some(part)).await?;
        if part + 1 == parts.len() {
            write.finish_indexing(&[card.key], parts.len()).await?;
        }
        commit_and_merge(db, write, Index::Cards).await?;
    }
    Ok(())
}

/// Overlapping stretches of whole words. Only a word that is longer than the overlap may be cut.
fn pieces(mut terms: &str) -> Vec<&str> {
    let word_start = |terms: &str, before: usize| {
        let space = terms.as_bytes()[before - OVERLAP_BYTES..before].iter().rposition(|byte| *byte == b' ');
        space.map_or(terms.floor_char_boundary(before), |at| before - OVERLAP_BYTES + at)
    };
    let mut pieces = Vec::new();
    while terms.len() > TURN_BYTES {
        let end = word_start(terms, TURN_BYTES);
        pieces.push(&terms[..end]);
        terms = &terms[word_start(terms, end - OVERLAP_BYTES)..];
    }
    pieces.push(terms);
    pieces
}

pub(super) fn heading(card: &CardRow) -> String {
    let question = card.origin.as_ref().map_or("", |origin| &origin.question);
    if question == card.title { card.title.clone() } else { format!("{} {question}", card.title) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_short_and_keep_words_and_neighbours_together() {
        let words: Vec<String> = (0..40_000).map(|number| format!("wörd{number}")).collect();
        let terms = words.join(" ");
        let pieces = pieces(&terms);
        assert!(pieces.len() > 5 && pieces.iter().all(|piece| piece.len() <= TURN_BYTES));
        let pairs = |text: &str| -> Vec<String> {
            text.split_whitespace().collect::<Vec<_>>().windows(2).map(|pair| pair.join(" ")).collect()
        };
        let found: std::collections::HashSet<_> = pieces.iter().flat_map(|piece| pairs(piece)).collect();
        assert!(found == pairs(&terms).into_iter().collect());

        let unbroken = "é".repeat(TURN_BYTES);
        assert!(super::pieces(&unbroken).iter().all(|piece| piece.len() <= TURN_BYTES));
    }
}
