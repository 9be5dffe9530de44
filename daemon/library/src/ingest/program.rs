//! Running the outside programs that read pictures and sound.

use std::{io, process::Stdio, time::Duration};

use tokio::{process::Command, time::timeout};

use crate::{Error, Result, system};

pub struct Program {
    name: &'static str,
    /// How to get it.
    install: &'static str,
    time_limit: Duration,
}

const INSTALL_FFMPEG: &str = "`apt install ffmpeg` or `brew install ffmpeg`";

pub const TESSERACT: Program = Program {
    name: "tesseract",
    install: "`apt install tesseract-ocr` or `brew install tesseract`",
    time_limit: Duration::from_secs(5 * 60),
};
pub const FFPROBE: Program =
    Program { name: "ffprobe", install: INSTALL_FFMPEG, time_limit: Duration::from_secs(60) };
pub const FFMPEG: Program =
    Program { name: "ffmpeg", install: INSTALL_FFMPEG, time_limit: Duration::from_secs(60 * 60) };
pub const YT_DLP: Program =
    Program { name: "yt-dlp", install: "`pipx install yt-dlp`", time_limit: Duration::from_secs(2 * 60) };

impl Program {
    /// Returns what it printed. `file_name` is for errors.
    pub async fn run(
        &self,
        file_name: &str,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<String> {
        let Self { name, install, time_limit } = self;
        let mut command = Command::new(name);
        prepare(&mut command).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let running = async {
            let child = command.kill_on_drop(true).spawn()?;
            child.id().into_iter().for_each(system::lower_process_priority);
            child.wait_with_output().await
        };
        let message = match timeout(*time_limit, running).await {
            Ok(Ok(output)) if output.status.success() => {
                return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
            }
            Ok(Ok(output)) => {
                let complaints = String::from_utf8_lossy(&output.stderr);
                let last =
                    complaints.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("no reason given");
                let reason = last.rsplit(": ").next().unwrap_or(last).trim_end_matches('.');
                format!(
                    "{name} could not read “{file_name}” ({reason}). Check that it opens elsewhere, or \
                     convert it to another format."
                )
            }
            Ok(Err(error)) if error.kind() == io::ErrorKind::NotFound => {
                format!(
                    "Reading “{file_name}” needs {name}. Install it ({install}) and ingest the file again."
                )
            }
            Ok(Err(error)) => format!("{name} could not be started ({error}). Reinstall it ({install})."),
            Err(_) => format!(
                "{name} took over {} minutes on “{file_name}”. Split the file into smaller ones.",
                time_limit.as_secs() / 60
            ),
        };
        Err(Error::invalid(message))
    }
}
