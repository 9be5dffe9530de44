//! Vectors for the passages of documents, when there is a model on this machine.

use std::{collections::HashSet, time::Duration};

use rabbithole_library::{
    Library,
    scoring::{Embedded, Embedder, Signs, decode_vector, encode_vector, signs_of},
};
use sha2::{Digest, Sha256};

use crate::{
    changes::Database,
    error::Result,
    store::{
        CardKey, Corpus, Durability, Tx, Unembedded,
        passage_ids::{self, PassageId},
    },
};

const RETRY: Duration = Duration::from_secs(60);
/// For a model that is in memory already.
const QUERY_EMBEDDED_WITHIN: Duration = Duration::from_millis(120);

/// A passage from the middle of a section seldom names its own subject.
fn for_model(heading: Option<&str>, text: &str) -> String {
    format!("{}\n{text}", heading.unwrap_or_default()).trim_start().to_owned()
}

pub(super) fn digest(heading: Option<&str>, text: &str) -> i64 {
    let digest = Sha256::digest(for_model(heading, text));
    i64::from_le_bytes(std::array::from_fn(|at| digest[at]))
}

/// A model that arrives later is noticed when any card is next indexed.
pub async fn keep_embedding(db: Database, library: Library) {
    loop {
        match embed_all(&db, &library).await {
            Ok(()) => db.feed.passages_changed.notified().await,
            Err(error) => {
                tracing::warn!("some passages of holes can be found by keyword only: {error}");
                tokio::time::sleep(RETRY).await;
                db.feed.passages_changed.notified().await;
            }
        }
    }
}

async fn embed_all(db: &Database, library: &Library) -> Result<()> {
    while let Some(embedder) = library.local_embedder() {
        let model = embedder.model().await?;
        let Some(card) = db.read().await?.unembedded(&model).await? else { break };
        let Some(signs) = embed(db, library, &embedder, &model, &card).await? else { break };
        let mut write = db.write(Durability::Committed).await?;
        write.finish_embedding(&card, &model, &signs).await?;
        write.commit().await?;
    }
    Ok(())
}

/// Returns the signs of all the card's vectors in order, unless it was deleted or shortened meanwhile.
async fn embed(
    db: &Database,
    library: &Library,
    embedder: &Embedder,
    model: &str,
    card: &Unembedded,
) -> Result<Option<Vec<u8>>> {
    let (ids, mut signs) = (Vec::from_iter(card.first_id..card.first_id + card.passages), Vec::new());
    for ids in ids.chunks(embedder.batch_size()) {
        let mut passages = db.read().await?.passages(ids, Some(model)).await?;
        if passages.len() < ids.len() {
            return Ok(None);
        }
        let lacking: Vec<_> = passages.iter_mut().filter(|passage| passage.vector.is_none()).collect();
        if !lacking.is_empty() {
            let texts = lacking.iter().map(|passage| for_model(passage.heading.as_deref(), &passage.text));
            library.keep_model();
            let (_, vectors) = embedder.passages(texts.collect()).await?;
            let mut write = db.write(Durability::Committed).await?;
            for (passage, vector) in lacking.into_iter().zip(vectors) {
                let bytes = encode_vector(&vector.unwrap_or_default());
                write.put_vector(passage.id, passage.digest, model, &bytes).await?;
                passage.vector = Some(bytes);
            }
            write.commit().await?;
        }
        let vectors = passages.iter().filter_map(|passage| passage.vector.as_deref());
        signs.extend(vectors.flat_map(|bytes| signs_of(&decode_vector(bytes))));
    }
    Ok(Some(signs))
}

/// Unless it `may_wait`, a model that is not in memory is only loaded for the next time.
pub(super) async fn of_query(
    library: &Library,
    embedder: Embedder,
    text: &str,
    may_wait: bool,
) -> Option<Embedded> {
    library.keep_model();
    let embedded = match may_wait {
        true => embedder.query(text).await,
        false if embedder.warm_up() => {
            tokio::time::timeout(QUERY_EMBEDDED_WITHIN, embedder.query(text)).await.ok()?
        }
        false => return None,
    };
    embedded.inspect_err(|error| tracing::warn!("passages were found by keyword only: {error}")).ok()
}

/// In no order.
pub(super) async fn nearest(
    tx: &mut Tx,
    corpus: &Corpus,
    query: &Embedded,
    hidden: &HashSet<CardKey>,
    limit: usize,
) -> Result<Vec<PassageId>> {
    let (mut signs, width) = (Signs::new(query.space.clone()), query.space.dimensions.div_ceil(8));
    for (first, bits) in tx.signs(corpus, &query.space.model).await? {
        if !hidden.contains(&passage_ids::card(first)) {
            signs.extend(&Vec::from_iter((first..).take(bits.len() / width)), &bits);
        }
    }
    Ok(signs.nearest(&query.vector, limit))
}
