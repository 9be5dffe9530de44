//! A responder that is a program: the prompt goes to its stdin, and its stdout is the answer.
//!
//! The prompt quotes untrusted documents. So there is no shell, none of it is in the arguments, the
//! folder is empty, and the daemon's own keys are not in the environment.

use std::{env, io, path::Path, process::Stdio, time::Duration};

use rabbithole_outside::chat::{Piece, Prompt, ThinkingFilter};
use rabbithole_wire::Preset;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::{Child, Command},
    time::{Instant, timeout, timeout_at},
};

use super::dialect::{self, ClaudeEvents};
use crate::{settings::Program, text};

#[rustfmt::skip]
const INHERITED: [&str; 16] = [
    "HOME", "PATH", "USER", "LOGNAME", "LANG", "LC_ALL", "TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "SSL_CERT_FILE",
    "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
];
const ANSWER_BYTES: usize = 4 << 20;
const COMPLAINT_BYTES: usize = 4096;
const QUOTED_CHARS: usize = 300;
/// Shorter values are switches such as `1`, and hiding them would garble the message.
const SHORTEST_SECRET: usize = 8;

/// Ends the program and whatever it started.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        self.0.map(|group| kill_process_group(group, Signal::KILL));
    }
}

pub fn check(program: &Program) -> Result<String, String> {
    let folders = program.env.get("PATH").map(|path| path.expose().into()).or_else(|| env::var_os("PATH"));
    let found =
        which::which_in(&program.path, folders, "/").map_err(|_| cannot_run(program, "it is missing"))?;
    Ok(format!("runs {}", found.display()))
}

fn cannot_run(program: &Program, cause: impl std::fmt::Display) -> String {
    format!("{} could not be run ({cause}). Install it, or add the responder again.", program.path)
}

fn spawn(program: &Program, more_arguments: &[String], folder: &Path) -> io::Result<Child> {
    let mut command = Command::new(&program.path);
    // Otherwise it would go on spending after a crash of the daemon.
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call and allocates nothing.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
    command
        .args(&program.arguments)
        .args(more_arguments)
        .env_clear()
        .envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))))
        .envs(program.env.iter().map(|(name, value)| (name, value.expose())))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
}

pub async fn run(
    program: &Program,
    prompt: &Prompt,
    quiet: Duration,
    say: impl FnMut(Piece),
) -> Result<(), String> {
    // Not under the home folder: agents read instructions from the folders above their own.
    let folder = tempfile::tempdir().map_err(|error| cannot_run(program, error))?;
    let (input, more_arguments) =
        dialect::input(program.preset, prompt, folder.path()).map_err(|error| cannot_run(program, error))?;
    let mut child =
        spawn(program, &more_arguments, folder.path()).map_err(|error| cannot_run(program, error))?;
    let group = Group(child.id().and_then(|id| Pid::from_raw(id as i32)));
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(cannot_run(program, "it has no pipes"));
    };
    // A program need not read it all.
    tokio::spawn(async move { stdin.write_all(input.as_bytes()).await });
    let complaints = tokio::spawn(tail(stderr));
    let ending = async {
        let status = child.wait().await;
        // What it left running would hold its pipes open.
        drop(group);
        status.map_err(|error| cannot_run(program, error))
    };
    let mut events = (program.preset == Some(Preset::Claude)).then(ClaudeEvents::default);
    let (answer, status) = tokio::try_join!(read(program, stdout, quiet, events.as_mut(), say), ending)?;
    let failure = events.and_then(|events| events.failure);
    if status.success() && failure.is_none() && !answer.trim().is_empty() {
        return Ok(());
    }
    let complaints = timeout(quiet, complaints).await.ok().and_then(Result::ok).unwrap_or_default();
    // Some programs complain on stdout.
    let last_words = answer
        .lines()
        .chain(complaints.lines())
        .chain(failure.as_deref())
        .rfind(|line| !line.trim().is_empty());
    let secrets = program.env.values().filter(|value| value.expose().len() >= SHORTEST_SECRET);
    let reason = secrets
        .fold(last_words.unwrap_or("no reason given").to_owned(), |text, secret| secret.hidden_in(&text));
    let what = if status.success() { "wrote no answer".into() } else { format!("ended with {status}") };
    let (name, reason) = (program.name(), text::abbreviate(&reason, QUOTED_CHARS));
    let advice = match program.preset {
        Some(preset) => format!("Run `{}` in a terminal, sign in if it asks", preset.program()),
        None => "Check that it works in a terminal".into(),
    };
    Err(format!("{name} {what} ({reason}). {advice}, then retry."))
}

/// Returns the whole answer.
async fn read(
    program: &Program,
    mut stdout: impl AsyncRead + Unpin,
    quiet: Duration,
    mut events: Option<&mut ClaudeEvents>,
    mut say: impl FnMut(Piece),
) -> Result<String, String> {
    let (mut filter, mut decoder) = (ThinkingFilter::default(), encoding_rs::UTF_8.new_decoder());
    let (mut buffer, mut total, mut answer) = (vec![0; 8192], 0, String::new());
    let silent = |_| {
        let (name, seconds) = (program.name(), quiet.as_secs_f64());
        format!(
            "{name} wrote nothing for {seconds} seconds. Retry, or raise its `timeout_seconds` in config.toml."
        )
    };
    let mut deadline = Instant::now() + quiet;
    loop {
        let length = timeout_at(deadline, stdout.read(&mut buffer)).await.map_err(silent)?.unwrap_or(0);
        // Blank lines may be a program's keep-alive, or a model that is stuck.
        if !buffer[..length].trim_ascii().is_empty() {
            deadline = Instant::now() + quiet;
        }
        // A read can end inside a character.
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = decoder.decode_to_string(&buffer[..length], &mut text, length == 0);
        if let Some(events) = &mut events {
            text = events.push(if length == 0 { "\n" } else { &text });
        }
        total += text.len();
        if total > ANSWER_BYTES {
            return Err(format!(
                "{} wrote over {} MiB. Check its command.",
                program.name(),
                ANSWER_BYTES >> 20
            ));
        }
        let mut pieces = filter.push(&text);
        pieces.extend((length == 0).then(|| filter.finish()).flatten());
        for piece in pieces {
            match &piece {
                Piece::Text(text) => answer.push_str(text),
                Piece::StartOver => answer.clear(),
            }
            say(piece);
        }
        if length == 0 {
            return Ok(answer);
        }
    }
}

async fn tail(mut stream: impl AsyncRead + Unpin) -> String {
    let mut kept = Vec::new();
    while stream.read_buf(&mut kept).await.is_ok_and(|length| length > 0) {
        kept.drain(..kept.len().saturating_sub(COMPLAINT_BYTES));
    }
    String::from_utf8_lossy(&kept).into_owned()
}
