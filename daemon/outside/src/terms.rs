//! What a request asks of a model. Only a failure tells what a model takes, and each one gives something
//! up, so the tries come to an end.

use serde_json::{Value, json};

use crate::{
    chat::Prompt,
    openai::{Failure, Kind},
};

const CAPS: [&str; 2] = ["max_tokens", "max_completion_tokens"];
/// Some models cannot stop thinking, and refuse or ignore the first.
const EFFORTS: [&str; 2] = ["none", "low"];

pub(crate) struct Terms<'a> {
    model: &'a str,
    prompt: &'a Prompt,
    /// The names for `max_tokens` that have not been refused.
    caps: &'static [&'static str],
    images: &'a [String],
    effort: Option<&'static str>,
    untried_efforts: &'static [&'static str],
}

impl<'a> Terms<'a> {
    pub fn new(model: &'a str, prompt: &'a Prompt) -> Self {
        Self {
            model,
            prompt,
            caps: if prompt.max_tokens.is_some() { &CAPS } else { &[] },
            images: &prompt.images,
            effort: None,
            untried_efforts: if model.contains("gpt-oss") { &EFFORTS[1..] } else { &EFFORTS },
        }
    }

    /// False when no other request would do better.
    pub fn yield_to(&mut self, failure: &Failure) -> bool {
        let cap = self.caps.first();
        if failure.is_about_the_body() && cap.is_some_and(|cap| failure.refusal.contains(cap)) {
            self.caps = &self.caps[1..];
        } else if cap.is_some() && failure.says_too_long() {
            // Some services count the cap against the context, and without one use what room is left.
            self.caps = &[];
        } else if failure.kind == Kind::OnlyThinking || self.is_effort_refused(failure) {
            let Some((effort, rest)) = self.untried_efforts.split_first() else { return false };
            (self.effort, self.untried_efforts) = (Some(*effort), rest);
        } else if !self.images.is_empty()
            && !self.prompt.needs_images
            && (failure.is_about_the_body() || failure.refusal.contains("image"))
        {
            self.images = &[];
        } else {
            return false;
        }
        true
    }

    /// The same request was taken without one.
    pub fn is_effort_refused(&self, failure: &Failure) -> bool {
        self.effort.is_some() && failure.is_about_the_body()
    }

    pub fn body(&self) -> Value {
        let Prompt { system, user, max_tokens, .. } = self.prompt;
        let pictures =
            self.images.iter().map(|url| json!({ "type": "image_url", "image_url": { "url": url } }));
        let content = match self.images {
            [] => json!(user),
            _ => std::iter::once(json!({ "type": "text", "text": user })).chain(pictures).collect(),
        };
        let messages =
            json!([{ "role": "system", "content": system }, { "role": "user", "content": content }]);
        let mut body = json!({ "model": self.model, "messages": messages, "stream": true });
        if let Some(cap) = self.caps.first() {
            body[*cap] = json!(max_tokens);
        }
        if let Some(effort) = self.effort {
            body["reasoning_effort"] = effort.into();
        }
        body
    }
}
