//! Putting one prompt to a responder, whatever is behind it.

use rabbithole_outside::{
    chat::{Piece, Prompt},
    openai::Failure,
};
use rabbithole_wire::{Completion, NewCompletion};

use super::command;
use crate::{
    error::{Error, Result},
    settings::{Backend, Definition, Settings},
};

/// True when the answer was cut short. A prompt that is too long fails as too large.
pub(super) async fn speak(
    definition: &Definition,
    prompt: &Prompt,
    mut say: impl FnMut(Piece),
) -> Result<bool> {
    match &definition.backend {
        Backend::Command(program) => command::run(program, prompt, definition.timeout, say)
            .await
            .map(|()| false)
            .map_err(Error::invalid),
        Backend::Endpoint(endpoint) => {
            let model = definition.model(endpoint).map_err(Error::invalid)?;
            let streaming = async {
                let mut reply = model.stream(prompt).await?;
                while let Some(piece) = reply.next().await? {
                    say(piece);
                }
                Ok(reply.was_cut_short())
            };
            streaming.await.map_err(|failure: Failure| match failure.is_about_length() {
                true => Error::too_large(failure.message),
                false => Error::invalid(failure.message),
            })
        }
    }
}

pub(super) async fn complete(definition: &Definition, prompt: &Prompt) -> Result<Completion> {
    let mut text = String::new();
    let was_cut_short = speak(definition, prompt, |piece| match piece {
        Piece::Text(more) => text.push_str(&more),
        Piece::StartOver => text.clear(),
    })
    .await?;
    Ok(Completion { text, was_cut_short })
}

pub async fn complete_on_standby(settings: &Settings, new: NewCompletion) -> Result<Completion> {
    let none = || Error::not_found("No responder is on standby. Add one with `rabbitholectl responder add`.");
    let NewCompletion { system, user, max_tokens } = new;
    complete(
        settings.standing_by().next().ok_or_else(none)?,
        &Prompt { system, user, max_tokens, ..Prompt::default() },
    )
    .await
}
