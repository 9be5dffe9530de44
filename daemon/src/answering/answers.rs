//! An agent's writes to the ask that it holds.

use std::sync::Arc;

use rabbithole_home::Home;
use rabbithole_wire::{AnswerOutcome, AnswerPart, AnswerReceipt, AskState, PdfText, limits};

use super::{queue, roster::Roster};
use crate::{
    cards::{
        asset_names::{self, Renamed},
        assets, versions, warnings,
    },
    changes::{Database, Write},
    documents::pdfs::{files, transcription},
    error::{Error, Result},
    input, links,
    store::{AskRow, AssetRow, AttemptRow, CardKey, CardRow, Durability, SessionRow, Tx},
};

/// Takes in what agents and responders write.
#[derive(Clone)]
pub struct Answers {
    pub db: Database,
    pub roster: Arc<Roster>,
    pub home: Home,
}

impl Answers {
    pub async fn write(&self, session_id: &str, mut part: AnswerPart) -> Result<AnswerReceipt> {
        input::within("id", &part.id, limits::ID_CHARS)?;
        part.title = input::title(part.title)?;
        part.base_url = input::base_url(part.base_url)?;
        let mut stored = assets::store_files(&self.home, part.assets.take()).await?;
        let mut transcription = None;
        if let Some((text, figures)) = self.transcription_with_figures(&part).await? {
            transcription = Some(text);
            stored.extend(figures);
        }

        let mut write =
            self.db.write(if part.partial { Durability::Committed } else { Durability::Synced }).await?;
        let session = write.session(session_id).await?.ok_or_else(|| unknown("session_id"))?;
        let held = write.held_ask(session_id).await?.filter(|ask| ask.request_id == part.request_id);
        let attempt = match &held {
            Some(ask) => AttemptRow { card_key: ask.card_key, finished_by: None },
            None => write.attempt(&part.request_id).await?.ok_or_else(|| unknown("request_id"))?,
        };
        let mut card = write.card_by_key(attempt.card_key).await?;
        self.roster.heard_from(session_id);

        if held.is_none() {
            check_session(&mut write, &session, card.key, &part.request_id).await?;
        }

        let mut receipt = AnswerReceipt {
            outcome: AnswerOutcome::Written,
            hole_id: card.hole_id.clone(),
            node_id: card.trashed_with.is_none().then(|| card.id.clone()),
            listen_to: session.scope,
            session_over: session.close_delivered_by.is_some(),
            warnings: Vec::new(),
        };
        let Some(mut ask) = held else {
            receipt.outcome = match attempt.finished_by {
                // The shim is repeating a write whose receipt it never got.
                Some(write_id) if write_id == part.id => AnswerOutcome::Written,
                Some(_) => AnswerOutcome::Duplicate,
                None => AnswerOutcome::Cancelled,
            };
            return Ok(receipt);
        };

        // Most chunks bring no file and name none.
        let renamed = if part.partial && stored.is_empty() && !asset_names::names_any(&part.content) {
            Renamed::default()
        } else {
            asset_names::attach_as_agent(&mut write, &self.home, &ask.hole_id, &session.agent.id, stored)
                .await?
        };
        part.content = renamed.apply(part.content);
        if ask.streamed == 0 {
            write.mark_briefed(session_id, &ask.hole_id).await?;
            if !part.partial || !part.content.is_empty() {
                versions::make_way(&mut write, &mut card, &mut ask, &session.agent).await?;
            }
        }
        if part.partial {
            append(&mut write, &mut card, &ask, part).await?;
            write.commit().await?;
        } else {
            let markdown = finish(&mut write, &mut card, ask, part, transcription, &renamed).await?;
            write.commit().await?;
            // This parses the whole answer, so it comes after the writer's turn.
            receipt.warnings = warnings::about(&mut self.db.read().await?, &card.hole_id, &markdown).await?;
            receipt.warnings.extend(links::warnings(&self.db, &card.hole_id, &card.id).await?);
        }
        Ok(receipt)
    }

    /// Drops what was streamed so far, which turned out to be a model's thinking.
    pub async fn start_over(&self, session_id: &str, request_id: &str) -> Result<()> {
        let mut write = self.db.write(Durability::Committed).await?;
        if let Some(ask) = write.held_ask(session_id).await?.filter(|ask| ask.request_id == request_id) {
            let mut card = write.card_by_key(ask.card_key).await?;
            write.forget_chunks(card.key).await?;
            versions::fall_back(&mut write, &mut card).await?;
            write.save_ask(&AskRow { streamed: 0, ..ask }).await?;
        }
        write.commit().await
    }

    /// If this part ends the transcription of a PDF, its whole text and the figures cut for it. Cutting is
    /// slow, so it comes before the writer's turn.
    async fn transcription_with_figures(&self, part: &AnswerPart) -> Result<Option<(String, Vec<AssetRow>)>> {
        if part.partial {
            return Ok(None);
        }
        let mut tx = self.db.read().await?;
        let attempt = tx.attempt(&part.request_id).await?.filter(|attempt| attempt.finished_by.is_none());
        let Some(attempt) = attempt else { return Ok(None) };
        let card = tx.card_by_key(attempt.card_key).await?;
        let Some(pdf) = files::file_of(&self.home, &mut tx, &card).await? else { return Ok(None) };
        let streamed = tx.streamed(card.key).await?;
        drop(tx);
        let text = [streamed.as_str(), unsent(&streamed, &part.content)].concat();
        transcription::cut_figures(&self.home, &pdf, &text).await.map(Some)
    }
}

/// Models often end by sending everything again.
fn unsent<'a>(streamed: &str, last: &'a str) -> &'a str {
    let repeats_all = !last.trim().is_empty() && last.trim() == streamed.trim();
    last.strip_prefix(streamed).unwrap_or(if repeats_all { "" } else { last })
}

/// An agent on several holes has several sessions, and may mix up their ids.
async fn check_session(tx: &mut Tx, given: &SessionRow, key: CardKey, request_id: &str) -> Result<()> {
    let ask = tx.ask(key).await?.filter(|ask| ask.request_id == request_id);
    let Some(holder_id) = ask.and_then(|ask| ask.session_id) else { return Ok(()) };
    if tx.session(&holder_id).await?.is_some_and(|holder| holder.agent.id == given.agent.id) {
        return Err(Error::invalid(format!(
            "That request came with the `session_id` {holder_id}. Send this again with that."
        )));
    }
    Ok(())
}

fn unknown(field: &str) -> Error {
    Error::not_found(format!(
        "That `{field}` is unknown. Copy it from the branch_request that you are answering, \
         or call open_rabbithole with the hole_id to be given the ask again. \
         If the person has erased that hole, drop this answer."
    ))
}

async fn append(write: &mut Write, card: &mut CardRow, ask: &AskRow, part: AnswerPart) -> Result<()> {
    if part.base_url.is_some() && part.base_url != card.base_url {
        card.base_url = part.base_url;
        write.save_card(card).await?;
    }
    if !part.content.is_empty() && write.add_chunk(card, &part.id, &part.content).await? {
        input::content_size(ask.streamed + part.content.len())?;
        write.count_streamed(card.key, part.content.len()).await?;
    }
    Ok(())
}

/// Returns the whole answer.
async fn finish(
    write: &mut Write,
    card: &mut CardRow,
    ask: AskRow,
    part: AnswerPart,
    transcription: Option<String>,
    renamed: &Renamed,
) -> Result<String> {
    let mut markdown = write.streamed(card.key).await?;
    let rest = unsent(&renamed.apply(markdown.clone()), &part.content);
    markdown.push_str(rest);
    input::content_size(markdown.len())?;
    if markdown.trim().is_empty() {
        return Err(Error::invalid("The answer is empty. Send it in `content`."));
    }
    if !rest.is_empty() {
        write.add_chunk(card, &part.id, rest).await?;
    }
    if let Some((pdf, text)) = card.pdf.as_mut().zip(transcription) {
        (pdf.text, card.notices, markdown) = (PdfText::Transcribed, None, text);
    } else if let Some(title) = part.title.filter(|_| !card.renamed) {
        card.title = title;
    }
    // A name may have been streamed before its file came, or across two chunks.
    let markdown = renamed.apply(markdown);
    card.base_url = part.base_url.or_else(|| input::declared_base_url(&markdown)).or(card.base_url.take());
    card.unread = true;
    write.settle(card, &markdown, false).await?;
    write.finish_attempt(&part.request_id, &part.id).await?;
    let ask = queue::vacate(write, ask, AskState::Answered);
    write.save_ask(&ask).await?;
    write.touch(&card.hole_id);
    Ok(markdown)
}
