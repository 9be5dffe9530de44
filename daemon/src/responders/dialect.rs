//! How each program takes images and gives its answer. A plain command reads and writes text.

use std::{fs, io, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use rabbithole_outside::chat::Prompt;
use rabbithole_wire::Preset;
use serde_json::{Value, json};

/// Claude Code reads no more than 10 MB of stdin.
const CLAUDE_IMAGE_BYTES: usize = 9_000_000;

/// Each image's media type, and its bytes in base64.
fn images(prompt: &Prompt) -> impl Iterator<Item = (&str, &str)> {
    prompt.images.iter().filter_map(|url| url.strip_prefix("data:")?.split_once(";base64,"))
}

/// What goes to stdin, and further arguments. `folder` is where the program runs.
pub fn input(preset: Option<Preset>, prompt: &Prompt, folder: &Path) -> io::Result<(String, Vec<String>)> {
    let text = format!("{}\n{}\n", prompt.system, prompt.user);
    if preset == Some(Preset::Claude) {
        let mut bytes = 0;
        let fitting = images(prompt).take_while(|(_, data)| {
            bytes += data.len();
            bytes < CLAUDE_IMAGE_BYTES
        });
        let blocks = fitting.map(|(media_type, data)| {
            json!({ "type": "image", "source": { "type": "base64", "media_type": media_type, "data": data } })
        });
        let content: Vec<_> = blocks.chain([json!({ "type": "text", "text": text })]).collect();
        let line = json!({ "type": "user", "message": { "role": "user", "content": content } });
        return Ok((format!("{line}\n"), Vec::new()));
    }
    let mut arguments = Vec::new();
    for (media_type, data) in images(prompt) {
        let name = format!("{}.{}", arguments.len() + 1, media_type.trim_start_matches("image/"));
        fs::write(folder.join(&name), BASE64_STANDARD.decode(data).map_err(io::Error::other)?)?;
        arguments.push(format!("--image={name}"));
    }
    Ok((text, arguments))
}

/// Claude Code's output: one event of JSON to a line.
#[derive(Default)]
pub struct ClaudeEvents {
    unfinished_line: String,
    has_streamed: bool,
    /// Why it failed, such as that nobody is signed in.
    pub failure: Option<String>,
}

impl ClaudeEvents {
    /// The words of the answer in this much more output.
    pub fn push(&mut self, output: &str) -> String {
        self.unfinished_line += output;
        let whole = self.unfinished_line.rfind('\n').map_or(0, |at| at + 1);
        let lines: String = self.unfinished_line.drain(..whole).collect();
        lines.lines().filter_map(|line| self.read(line)).collect()
    }

    fn read(&mut self, line: &str) -> Option<String> {
        let event: Value = serde_json::from_str(line).ok()?;
        let delta = &event["event"]["delta"];
        match event["type"].as_str()? {
            "stream_event" if delta["type"] == "text_delta" && event["parent_tool_use_id"].is_null() => {
                self.has_streamed = true;
                delta["text"].as_str().map(String::from)
            }
            "result" if event["is_error"] == true => {
                let reason = event["result"].as_str().or(event["errors"][0].as_str());
                self.failure = Some(reason.unwrap_or("no reason given").into());
                None
            }
            "result" if !self.has_streamed => event["result"].as_str().map(String::from),
            _ => None,
        }
    }
}
