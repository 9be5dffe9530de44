//! Bringing an earlier release's terms up to date, a document at a time. Texts and vectors stay as they are.

use std::sync::Arc;

use rabbithole_outside::fetch::file_name;

use crate::{
    Result,
    engine::Engine,
    store::{Passage, Store, TermChange},
    system::in_background,
    text::{give_terms, name_without_ending},
};

pub async fn resume(engine: Arc<Engine>) {
    if let Err(error) = finish(&*engine.store).await {
        tracing::warn!("some documents keep their old terms until the next start: {error}");
    }
}

pub async fn finish(store: &dyn Store) -> Result<()> {
    while let Some(document) = store.with_stale_terms().await? {
        let passages = store.passages(&store.chunks_of(&[document]).await?).await?;
        store.renew_terms(document, &in_background(|| changes(passages)).await?).await?;
    }
    Ok(())
}

fn changes(mut passages: Vec<Passage>) -> Vec<TermChange> {
    passages.sort_by_key(|passage| passage.position);
    let Some(Passage { document, .. }) = passages.first() else { return Vec::new() };
    let field = |key: &str| document.metadata.get(key)?.as_str();
    let name = field("fileName").map(String::from).or(field("sourceUrl").map(file_name)).unwrap_or_default();
    let mut chunks: Vec<_> = passages.iter().map(|passage| passage.chunk.clone()).collect();
    give_terms(&mut chunks, document.title.as_deref(), name_without_ending(&name));
    let change =
        |(passage, new): (Passage, String)| TermChange { chunk: passage.id, old: passage.chunk.terms, new };
    let changes = passages.into_iter().zip(chunks.into_iter().map(|chunk| chunk.terms)).map(change);
    changes.filter(|change| change.old != change.new).collect()
}
