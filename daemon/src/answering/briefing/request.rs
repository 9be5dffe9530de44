//! An ask, with as much of what surrounds it as there is room for.

use std::collections::HashSet;

use rabbithole_extract::Crop;
use rabbithole_home::Home;
use rabbithole_library::Library;
use rabbithole_wire::{AskMode, Attachment, BranchRequest, Card, Event, NodeKind, Origin, Passage, Region};

use super::{
    budget::{Budget, FIELD_NAMES, size},
    card::{for_agent, short_title, to_be_cut},
    evidence,
    grounds::Grounds,
    location, notes,
    prompts::spell_out,
    quizzes, rehydration,
};
use crate::{
    cards::find,
    changes::Database,
    documents::pdfs::{cache::Cache, files, pictures, transcription},
    error::Result,
    input::non_empty,
    search::{passages, retrieval::Indexer},
    store::{AskKind, AskRow, CardKey, CardRow, SessionRow, Tx},
};

/// More of the parent than this is rarely worth its tokens. `read_rabbithole` has the rest.
const PARENT_BYTES: usize = 8000;
/// The same for a long document that passages stand in for.
const OPENING_BYTES: usize = 2000;
/// What a card takes besides its text.
const CARD_FRAME_BYTES: usize = 400;
/// With no selection, the context is only the opening again.
const BARE_CONTEXT_ROOM: usize = 1200;

/// Writes the request for an ask.
#[derive(Clone)]
pub struct Briefer {
    pub db: Database,
    pub cache: Cache,
    pub library: Library,
    pub indexer: Indexer,
}

impl Briefer {
    /// The request for the ask that a call took, if its session still holds it.
    pub async fn for_held_ask(
        &self,
        session: &SessionRow,
        call_id: &str,
        budget: usize,
    ) -> Result<Option<Event>> {
        let mut tx = self.db.read().await?;
        let held = tx.held_ask(&session.id).await?;
        let Some(ask) = held.filter(|ask| ask.call_id.as_deref() == Some(call_id)) else { return Ok(None) };
        if ask.kind == AskKind::Question && Indexer::is_behind(&mut tx, &ask.hole_id).await? {
            drop(tx);
            self.indexer.catch_up(Some(&ask.hole_id)).await;
            tx = self.db.read().await?;
            if !is_still_held(&mut tx, session, &ask).await? {
                return Ok(None);
            }
        }
        let mut lineage = tx.lineage(ask.card_key).await?;
        // Drawing pages takes time, and no snapshot is held meanwhile.
        if ask.kind == AskKind::Transcription {
            let card = lineage.pop().unwrap_or_default();
            let file = files::file_of(&self.cache.home, &mut tx, &card).await?.unwrap_or_default();
            drop(tx);
            let request = transcription::request(&self.cache, session, &ask, card, &file).await;
            return Ok(Some(Event::ConvertRequest(request)));
        }
        let Some([pdf, on_pdf]) = lineage.windows(2).rev().take(2).find(|pair| pair[0].pdf.is_some()) else {
            return self.branch_request(&mut tx, session, &ask, lineage, None, budget).await.map(Some);
        };
        let file = files::file_of(&self.cache.home, &mut tx, pdf).await?.unwrap_or_default();
        drop(tx);
        let crop = pictures::selected_by(&self.cache, &file, on_pdf).await;
        let mut tx = self.db.read().await?;
        if !is_still_held(&mut tx, session, &ask).await? {
            return Ok(None);
        }
        self.branch_request(&mut tx, session, &ask, lineage, crop, budget).await.map(Some)
    }

    /// `crop` is the part of a PDF's page that the ask, or its parent, was made on.
    async fn branch_request(
        &self,
        tx: &mut Tx,
        session: &SessionRow,
        ask: &AskRow,
        mut lineage: Vec<CardRow>,
        crop: Option<(u32, Crop)>,
        budget: usize,
    ) -> Result<Event> {
        let hole = find::hole(tx, &ask.hole_id).await?;
        let card = lineage.pop().unwrap_or_default();
        let mut origin = card.origin.clone().unwrap_or_default();
        let on_page = crop.as_ref().filter(|_| lineage.last().is_some_and(|parent| parent.pdf.is_some()));
        if let Some((_, crop)) = on_page.filter(|_| origin.selected_text.is_empty()) {
            origin.selected_text.clone_from(&crop.text);
        }
        let (grounds, related) = tokio::join!(
            Grounds::gather(tx, &self.library, &hole, ask.card_key, &origin, lineage, on_page),
            passages::related(&self.library, &origin),
        );
        let grounds = grounds?;
        let (lineage, parent) = (&grounds.lineage, grounds.parent());

        let mut request = BranchRequest {
            session_id: session.id.clone(),
            request_id: ask.request_id.clone(),
            hole_id: hole.id.clone(),
            node_id: card.id,
            parent_node_id: parent.id.clone(),
            parent_node_title: short_title(parent),
            lens: origin.lens,
            mode: origin.mode,
            saved: ask.saved,
            synthesis: origin.synthesis.is_some(),
            attachments: attachments(&self.cache.home, tx, &hole.id, &origin).await?,
            location: location::of(tx, parent, &origin).await?,
            region: crop.as_ref().map(|(page, crop)| Region {
                page: *page,
                image_path: crop.image.path.display().to_string(),
            }),
            ..BranchRequest::default()
        };
        let mut budget = Budget::new(budget.saturating_sub(size(&request) + FIELD_NAMES));
        let mut question = spell_out(&origin);
        if origin.mode == Some(AskMode::Quiz) {
            question += &quizzes::earlier_asks(tx, &hole.id).await?;
        }
        request.question = budget.share(50, |part| part.text(&question));
        request.selected_text = budget.share(40, |part| part.text(&origin.selected_text));
        request.lineage = budget.share(15, |part| titles(part, lineage));
        let context_room = if origin.selected_text.is_empty() { BARE_CONTEXT_ROOM } else { usize::MAX };
        request.context = budget.share(30, |part| match on_page {
            Some((_, crop)) => part.text(&crop.context),
            None => part.text(grounds.context(&origin, part.left().min(context_room))),
        });
        let mut drawn_on = match &origin.synthesis {
            Some(ids) => drawn_on(tx, &hole.id, ids, ask.card_key).await?,
            None => Vec::new(),
        };
        drawn_on.retain(|card| !grounds.left_out.contains(&card.key));
        let documents: Vec<_> = grounds.documents.iter().map(|document| document.key).collect();
        let notes = notes::for_thread(tx, &hole.id, lineage, &drawn_on, &documents).await?;
        request.notes = non_empty(budget.share(30, |part| notes::fit(part, notes)));
        let reports = quizzes::reports(tx, &hole.id, lineage, &drawn_on).await?;
        request.checks = non_empty(budget.share(10, |part| part.list(reports)));
        if origin.synthesis.is_some() {
            request.sources = Some(sources(tx, drawn_on, &mut budget).await?);
        }
        request.truncated = budget.was_cut();
        request.documents = non_empty(evidence::document_titles(&mut budget, &grounds.documents));
        let related = related.into_iter().filter(|passage| grounds.is_new(passage)).collect();
        request.related = non_empty(
            budget.share(if grounds.has_found() { 20 } else { 35 }, |part| fit_passages(part, related)),
        );

        // Passages take all but what is kept back for the parent, and for the hole if the agent is new to it.
        let is_new_here = !tx.is_briefed(&session.id, &hole.id).await?;
        let whole_parent = size(&for_agent(parent, grounds.parent_text.clone()));
        let most_for_parent = PARENT_BYTES.min(budget.left() * 2 / 5);
        let is_abridged = parent.kind == NodeKind::Document && whole_parent > most_for_parent;
        let for_parent = if is_abridged { budget.left() / 16 } else { whole_parent.min(most_for_parent) };
        let kept_back = match is_new_here {
            true => (for_parent * 2 + CARD_FRAME_BYTES).max(budget.left() / 7).min(budget.left() / 2),
            false => for_parent,
        };
        let told_bytes = match whole_parent <= for_parent && (!is_new_here || kept_back > for_parent * 2) {
            true => usize::MAX,
            false => for_parent.saturating_sub(CARD_FRAME_BYTES) / 2,
        };
        let evidence = grounds.evidence(&origin, told_bytes);
        request.passages = non_empty(evidence.fit(tx, budget.left() - kept_back).await?);
        budget.spend(request.passages.iter().flatten().map(size).sum());

        if is_new_here {
            let rehydration =
                rehydration::build(tx, &hole, lineage, ask.card_key, &grounds.left_out, &mut budget);
            request.rehydration = Some(rehydration.await?);
        }
        let mut told =
            request.rehydration.iter().flat_map(|all| &all.nodes).chain(request.sources.iter().flatten());
        if !told.any(|card| card.id == parent.id) {
            let is_stood_in_for = whole_parent > PARENT_BYTES && is_abridged && request.passages.is_some();
            let room = budget.left().min(if is_stood_in_for { OPENING_BYTES } else { PARENT_BYTES });
            request.parent = Budget::new(room).card(for_agent(parent, grounds.parent_text.clone()));
        }
        Ok(Event::BranchRequest(Box::new(request)))
    }
}

async fn is_still_held(tx: &mut Tx, session: &SessionRow, ask: &AskRow) -> Result<bool> {
    Ok(tx.held_ask(&session.id).await?.is_some_and(|held| held.request_id == ask.request_id))
}

/// They share the room equally.
fn fit_passages(budget: &mut Budget, passages: Vec<Passage>) -> Vec<Passage> {
    let share = budget.left() / passages.len().max(1);
    let fit = |mut passage: Passage| {
        let content = std::mem::take(&mut passage.content);
        budget.at_most(share, |part| {
            part.spend(size(&passage)).then(|| Passage { content: part.text(&content), ..passage })
        })
    };
    passages.into_iter().filter_map(fit).collect()
}

/// A lineage that is too long loses its middle.
fn titles(budget: &mut Budget, lineage: &[CardRow]) -> Vec<String> {
    let mut titles = budget.list(lineage.iter().take(1).chain(lineage[1..].iter().rev()).map(short_title));
    if let Some(nearest_first) = titles.get_mut(1..) {
        nearest_first.reverse();
    }
    titles
}

async fn attachments(
    home: &Home,
    tx: &mut Tx,
    hole_id: &str,
    origin: &Origin,
) -> Result<Option<Vec<Attachment>>> {
    let mut attachments = Vec::new();
    for name in origin.attachments.iter().flatten() {
        attachments.extend(tx.asset_file(hole_id, name).await?.map(|file| Attachment {
            kind: "image".into(),
            image_path: home.files().join(file).display().to_string(),
            source: "pasted_image".into(),
        }));
    }
    Ok(non_empty(attachments))
}

/// The chosen cards of a synthesis, or with none chosen the whole hole. One that is asked again is not its own source.
async fn drawn_on(tx: &mut Tx, hole_id: &str, ids: &[String], own_key: CardKey) -> Result<Vec<CardRow>> {
    let ids: HashSet<_> = ids.iter().collect();
    let mut cards = tx.cards(hole_id).await?;
    cards.retain(|card| card.key != own_key && card.has_text() && (ids.is_empty() || ids.contains(&card.id)));
    Ok(cards)
}

/// The cards of a synthesis share the room, the short ones leaving what they do not need to the long.
async fn sources(tx: &mut Tx, mut cards: Vec<CardRow>, budget: &mut Budget) -> Result<Vec<Card>> {
    const SMALLEST_SHARE: usize = 500;
    let mut room = budget.split(75);
    if cards.len() > room.left() / SMALLEST_SHARE {
        cards.truncate(room.left() / SMALLEST_SHARE);
        room.mark_cut();
    }
    cards.sort_by_key(|card| card.length);
    let mut fitted = Vec::new();
    for (done, card) in cards.iter().enumerate() {
        let share = room.left() / (cards.len() - done);
        let whole = to_be_cut(tx, card, share).await?;
        fitted.extend(room.at_most(share, |part| part.card(whole)).map(|kept| (card.key, kept)));
    }
    budget.rejoin(room);
    fitted.sort_by_key(|(key, _)| *key);
    Ok(fitted.into_iter().map(|(_, card)| card).collect())
}
