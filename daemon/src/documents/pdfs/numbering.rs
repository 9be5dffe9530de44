//! Page markers for the texts of PDFs that came without: older ones, imports and careless transcriptions.

use std::time::Duration;

use rabbithole_text::pages;
use rabbithole_wire::PdfText;
use tokio::task::spawn_blocking;

use super::{alignment, texts::PdfTexts};
use crate::{
    error::Result,
    store::{CardKey, Durability},
};

const RETRY: Duration = Duration::from_secs(60);

pub async fn keep_numbering(texts: PdfTexts) {
    let mut alterations = texts.db.feed.alterations.subscribe();
    loop {
        if let Err(error) = number_all(&texts).await {
            tracing::warn!("some PDFs have no page numbers in their text yet: {error}");
            tokio::time::sleep(RETRY).await;
        }
        alterations.changed().await.ok();
    }
}

async fn number_all(texts: &PdfTexts) -> Result<()> {
    let waiting = texts.db.read().await?.unnumbered_versions().await?;
    for (key, number) in waiting {
        let numbered = numbered(texts, key, number).await?;
        let mut write = texts.db.write(Durability::Committed).await?;
        let is_there = write.finish_numbering(key, number).await?;
        if let Some((before, after)) = numbered.filter(|_| is_there)
            && write.version(key, number).await?.is_some_and(|version| version.markdown == before)
        {
            write.rewrite_version(key, number, &after).await?;
        }
        write.commit().await?;
    }
    Ok(())
}

/// The version's text without markers and with them, if its pages can be told.
async fn numbered(texts: &PdfTexts, key: CardKey, number: u32) -> Result<Option<(String, String)>> {
    let mut tx = texts.db.read().await?;
    let versions = tx.versions(key).await?;
    let is_marked = |text: &str| pages::markers(text).next().is_some();
    let own = versions.iter().find(|version| version.number == number && !is_marked(&version.markdown));
    let Some(text) = own.map(|version| version.markdown.clone()) else { return Ok(None) };
    let card = tx.card_by_key(key).await?;
    drop(tx);
    if card.pdf.as_ref().is_none_or(|pdf| pdf.text == PdfText::Missing) {
        return Ok(None);
    }
    let marked =
        match versions.into_iter().find(|version| !version.interrupted && is_marked(&version.markdown)) {
            Some(version) => version.markdown,
            None => texts.extract(&card).await?.0,
        };
    Ok(spawn_blocking(move || alignment::mark_like(&text, &marked).map(|after| (text, after))).await?)
}
