//! One responder answering one ask.

use std::time::Duration;

use rabbithole_outside::chat::Piece;
use rabbithole_wire::AnswerPart;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{prompt, speaking, title::Titled};
use crate::{
    answering::{
        answers::Answers,
        briefing::{self, Briefer},
        queue,
        roster::Call,
    },
    documents::pdfs::{files, pictures},
    error::{Error, Result},
    settings::Definition,
    shutdown::Shutdown,
    stamps,
    store::{AskKind, AskRow, Durability, SessionRow},
};

pub(super) const RETRY: Duration = Duration::from_secs(5);
const CUT_SHORT: &str = "\n\n*The model reached its limit here.*";

/// What it takes to brief a responder and to write down what it says.
#[derive(Clone)]
pub struct Answerer {
    pub briefer: Briefer,
    pub answers: Answers,
    pub shutdown: Shutdown,
}

struct Attempt {
    briefer: Briefer,
    answers: Answers,
    definition: Definition,
    session: SessionRow,
    ask: AskRow,
}

pub(super) async fn run(
    answerer: Answerer,
    definition: Definition,
    session: SessionRow,
    ask: AskRow,
    call: Call,
) {
    let Answerer { briefer, answers, shutdown } = answerer;
    let attempt = Attempt { briefer, answers, definition, session, ask };
    // Dropping the answer closes the connection or ends the program, so nothing more is spent.
    let outcome = tokio::select! {
        outcome = attempt.answer() => outcome,
        outcome = attempt.lost(&call) => outcome,
        () = shutdown.cancelled() => return,
    };
    if let Err(problem) = outcome {
        tracing::warn!("the responder {} failed: {problem}", attempt.definition.name);
        attempt.give_up(problem.message).await;
    }
}

impl Attempt {
    /// Returns once the ask was stopped, deleted or taken away.
    async fn lost(&self, call: &Call) -> Result<()> {
        loop {
            call.woken().await;
            let held = self.answers.db.read().await?.held_ask(&self.session.id).await?;
            if held.is_none_or(|held| held.call_id != self.ask.call_id) {
                return Ok(());
            }
        }
    }

    async fn answer(&self) -> Result<()> {
        if self.ask.kind == AskKind::Transcription {
            return self.transcribe().await;
        }
        let budget = prompt::room(&self.definition);
        let call_id = self.ask.call_id.as_deref().unwrap_or_default();
        let Some(briefing) = briefing::with_thread(&self.briefer, &self.session, call_id, budget).await?
        else {
            return Ok(());
        };
        let prompt = prompt::write(&self.definition, &briefing).await;
        let (pieces, arrived) = unbounded_channel();
        let mut text = Titled::default();
        // What was said before a failure is still shown and kept.
        let say = move |piece| drop(pieces.send(piece));
        let speaking = async { Ok::<_, Error>(speaking::speak(&self.definition, &prompt, say).await) };
        let (spoken, ()) = tokio::try_join!(speaking, self.show(arrived, &mut text))?;
        let was_cut_short = spoken?;
        let (title, rest) = text.finish();
        self.write(rest + if was_cut_short { CUT_SHORT } else { "" }, false, title).await
    }

    /// A page to a prompt, which fits any model's context.
    async fn transcribe(&self) -> Result<()> {
        if !self.definition.takes_images {
            let name = &self.definition.name;
            return Err(Error::invalid(format!(
                "{name} is sent no images, so it cannot transcribe a PDF. Give this to an agent."
            )));
        }
        let mut tx = self.answers.db.read().await?;
        let card = tx.card_by_key(self.ask.card_key).await?;
        let file = files::file_of(&self.answers.home, &mut tx, &card).await?.unwrap_or_default();
        drop(tx);
        for number in 1..=card.pdf.map_or(0, |pdf| pdf.page_count) {
            let page = pictures::pages(&self.briefer.cache, &file, number..=number).await?.pop();
            let page = page.ok_or_else(|| {
                Error::invalid(format!("Page {number} cannot be drawn. Keep the text that the PDF has."))
            })?;
            let said = speaking::complete(&self.definition, &prompt::for_page(&page).await).await?;
            let ending = if said.was_cut_short { CUT_SHORT } else { "" };
            let text = Some(said.text.trim()).filter(|text| !text.starts_with(prompt::BLANK_PAGE));
            let page = format!("<!-- page {number} -->\n\n{}{ending}\n\n", text.unwrap_or_default());
            self.write(page, true, None).await?;
        }
        self.write(String::new(), false, None).await
    }

    /// Tokens that arrive during one write share the next.
    async fn show(&self, mut arrived: UnboundedReceiver<Piece>, text: &mut Titled) -> Result<()> {
        let mut pieces = Vec::new();
        while arrived.recv_many(&mut pieces, usize::MAX).await > 0 {
            let mut chunk = String::new();
            for piece in pieces.drain(..) {
                match piece {
                    Piece::Text(more) => chunk += &text.push(&more),
                    Piece::StartOver => {
                        (*text, chunk) = Default::default();
                        self.answers.start_over(&self.session.id, &self.ask.request_id).await?;
                    }
                }
            }
            if !chunk.is_empty() {
                self.write(chunk, true, None).await?;
            }
        }
        Ok(())
    }

    async fn write(&self, content: String, partial: bool, title: Option<String>) -> Result<()> {
        let (id, request_id) = (stamps::new_id(), self.ask.request_id.clone());
        let part = AnswerPart { id, request_id, content, partial, title, ..AnswerPart::default() };
        self.answers.write(&self.session.id, part).await.map(drop)
    }

    /// Keeps trying while the disk refuses, since the ask would otherwise stay held for good.
    async fn give_up(&self, problem: String) {
        let set_aside = async || {
            let mut write = self.answers.db.write(Durability::Synced).await?;
            if let Some(ask) = write.held_ask(&self.session.id).await? {
                queue::set_aside(&mut write, &self.answers.roster, ask, problem.clone()).await?;
            }
            write.commit().await
        };
        while set_aside().await.is_err() {
            tokio::time::sleep(RETRY).await;
        }
    }
}
