//! Reading a hole for an export, without what is nobody else's business.

use rabbithole_home::Home;
use rabbithole_wire::{Ask, AskState, NodeKind, NodeStatus, Version};

use crate::{
    cards::{find, holes},
    changes::Database,
    error::Result,
    links,
    operations::transfer::bundle::{Bundle, Card, Content},
    review::{enrolling, log},
    stamps,
    store::{AskRow, AssetRow, CardRow, DocumentRow, Tx},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every version, for another Rabbithole.
    Importing,
    /// One text for each card.
    Reading,
}

pub async fn load(db: &Database, home: &Home, hole_id: &str, purpose: Purpose) -> Result<Bundle> {
    links::catch_up(db, Some(hole_id)).await;
    enrolling::catch_up(db).await;
    let mut tx = db.read().await?;
    find::hole(&mut tx, hole_id).await?;
    let mut bundle = Bundle {
        hole: holes::describe(&mut tx, hole_id).await?,
        view: tx.view(hole_id).await?,
        ..Bundle::default()
    };
    // Paths, and what the library holds, are facts of this machine.
    bundle.hole.file = None;
    for mut row in [tx.cards(hole_id).await?, tx.cited_from_shelf(hole_id).await?].concat() {
        row.document = row.document.map(|DocumentRow { name, is_folder, paper, .. }| DocumentRow {
            name,
            is_folder,
            paper,
            ..Default::default()
        });
        // An import checks citations and counts links anew.
        match purpose {
            Purpose::Importing => (row.citations, row.linked_from) = (None, 0),
            Purpose::Reading if row.citations.is_some() => {
                row.citations = Some(links::with_anchors(&mut tx, &row).await?);
            }
            Purpose::Reading => {}
        }
        let questions = log::read(&mut tx, &row).await?;
        bundle.cards.push(Card { questions, ..load_card(&mut tx, row, purpose).await? });
    }
    let in_trash = tx.assets_only_in_trash(hole_id).await?;
    let files = tx.assets(hole_id).await?.into_iter().filter(|asset| !in_trash.contains(&asset.name));
    bundle.assets =
        files.map(|AssetRow { name, file }| (name, Content::File(home.files().join(file)))).collect();
    Ok(bundle)
}

async fn load_card(tx: &mut Tx, mut row: CardRow, purpose: Purpose) -> Result<Card> {
    if purpose == Purpose::Reading && row.ask.is_none() {
        return Ok(Card { markdown: tx.body(row.key).await?, node: row.into(), ..Card::default() });
    }
    let mut versions: Vec<_> = tx.versions(row.key).await?.into_iter().map(Version::from).collect();
    if let Some(ask) = &mut row.ask {
        // It may name an endpoint's address, or quote a program's errors.
        ask.problem = None;
        show_settled_text(tx, &mut row, &mut versions).await?;
    }
    let mut card = Card { renamed: row.renamed, ..Card::default() };
    let shown = versions.iter_mut().find(|version| version.version == row.version);
    match purpose {
        Purpose::Reading => {
            card.node = row.into();
            if let Some(shown) = shown {
                card.markdown = std::mem::take(&mut shown.markdown);
                card.node.status = if shown.interrupted { NodeStatus::Stopped } else { NodeStatus::Answered };
            }
        }
        Purpose::Importing => {
            // The Node version expects no text in a card that waits.
            let shown = shown.filter(|_| row.status() != NodeStatus::Pending);
            card.markdown = shown.map(|shown| std::mem::take(&mut shown.markdown)).unwrap_or_default();
            (card.versions, card.kept_for_export) = (versions, tx.kept_for_export(row.key).await?);
            let key = row.key;
            card.node = row.into();
            if card.node.kind == NodeKind::Answer && card.node.ask.is_none() {
                card.node.ask = tx.ask(key).await?.and_then(audience);
            }
        }
    }
    Ok(card)
}

/// Whom an answered ask was for, so that Ask again keeps to that after an import.
fn audience(AskRow { addressed_to, not_for, .. }: AskRow) -> Option<Ask> {
    let is_for_anyone = addressed_to.is_none() && not_for.is_none();
    (!is_for_anyone).then_some(Ask { state: AskState::Answered, addressed_to, not_for, ..Ask::default() })
}

/// What is streaming becomes a version that was cut short, and gives way to a whole one if there is any.
async fn show_settled_text(tx: &mut Tx, row: &mut CardRow, versions: &mut Vec<Version>) -> Result<()> {
    let is_transcription = row.kind == NodeKind::Document;
    let shown = versions.iter().find(|version| version.version == row.version);
    let is_streaming = shown.is_none();
    if shown.is_none_or(|shown| is_transcription && shown.interrupted) {
        let markdown = tx.body(row.key).await?;
        if is_streaming && !is_transcription && !markdown.is_empty() {
            let (title, author, created_at) = (row.title.clone(), row.author.clone(), stamps::now());
            versions.push(Version {
                version: row.version,
                title,
                markdown,
                author,
                interrupted: true,
                created_at,
            });
        }
        row.version = tx.best_version(row.key).await?.unwrap_or(row.version);
    }
    let shown = versions.iter().find(|version| version.version == row.version);
    (row.author, row.length) = shown.map_or((None, 0), |shown| (shown.author.clone(), shown.markdown.len()));
    row.version_count = versions.last().map_or(1, |last| last.version);
    if is_transcription {
        // It is not resumed elsewhere.
        row.ask = None;
    }
    Ok(())
}
