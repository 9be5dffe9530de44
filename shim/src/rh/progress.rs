//! What a person sees on stderr while a job runs.

use std::io::{self, IsTerminal};

use rabbithole_wire::library::{Job, JobStatus, Stage};

const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    on_terminal: bool,
    notices_shown: usize,
}

impl Progress {
    pub fn new() -> Self {
        Self { on_terminal: io::stderr().is_terminal(), notices_shown: 0 }
    }

    /// Notices are always printed. The moving line is for terminals alone.
    pub fn show(&mut self, job: &Job) {
        self.erase();
        job.notices.iter().skip(self.notices_shown).for_each(super::say);
        self.notices_shown = self.notices_shown.max(job.notices.len());
        if self.on_terminal && !job.status.has_ended() {
            let doing = match job.stage {
                _ if job.status == JobStatus::Queued => "queued",
                None | Some(Stage::Reading) => "reading",
                Some(Stage::Downloading) => "downloading",
                Some(Stage::Transcribing) => "transcribing",
                Some(Stage::Embedding) => "embedding",
            };
            let count = job.progress.map(|progress| format!(" {} of {}", progress.done, progress.total));
            eprint!("rh: {doing}{}…", count.unwrap_or_default());
        }
    }

    fn erase(&self) {
        if self.on_terminal {
            eprint!("{ERASE_LINE}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.erase();
    }
}
