//! Parsers run in a child process, so that no file can crash or stall its reader.
//!
//! The child is the same program, which must call [`serve`] when it is given `--extract`.

use std::{
    io::{self, BufRead},
    path::PathBuf,
    process::Stdio,
    time::Duration,
};

use rustix::process::{self, Resource, Rlimit, Signal};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, task::spawn_blocking, time::timeout};

use crate::{
    Crop, CropJob, Document, ErrorKind, ExtractError, Job, Outcome, Output, ReadJob, RenderJob, Rendering,
    Result,
};

const MEMORY_BYTES: u64 = 4 << 30;
const BACKGROUND_NICENESS: i32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Someone is waiting for it.
    Awaited,
    Background,
}

impl Pace {
    /// Background work has its own slots, so that it never keeps a person waiting.
    fn slots(self) -> &'static Semaphore {
        static AWAITED: Semaphore = Semaphore::const_new(4);
        static BACKGROUND: Semaphore = Semaphore::const_new(3);
        if self == Self::Awaited { &AWAITED } else { &BACKGROUND }
    }

    fn time_limit(self) -> Duration {
        Duration::from_secs(if self == Self::Awaited { 2 * 60 } else { 30 * 60 })
    }
}

pub async fn read(job: ReadJob, pace: Pace) -> Result<Document> {
    let Output::Read(document) = run(Job::Read(job), pace).await? else { return Err(mismatch()) };
    Ok(document)
}

pub async fn render(job: RenderJob) -> Result<Rendering> {
    let Output::Render(rendering) = run(Job::Render(job), Pace::Awaited).await? else {
        return Err(mismatch());
    };
    Ok(rendering)
}

pub async fn crop(job: CropJob) -> Result<Crop> {
    let Output::Crop(crop) = run(Job::Crop(job), Pace::Awaited).await? else { return Err(mismatch()) };
    Ok(crop)
}

fn mismatch() -> ExtractError {
    fault("the parser answered another job")
}

fn fault(cause: impl std::fmt::Display) -> ExtractError {
    ExtractError::new(ErrorKind::Process, format!("The parser could not be run: {cause}."), "Try again.")
}

pub async fn run(job: Job, pace: Pace) -> Result<Output> {
    let _slot = pace.slots().acquire().await.map_err(fault)?;
    let mut command = Command::new(own_executable().map_err(fault)?);
    command
        .arg("--extract")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .process_group(0);
    let mut child = command.spawn().map_err(fault)?;
    if pace == Pace::Background {
        let group = child.id().and_then(|id| process::Pid::from_raw(id as i32));
        group.map(|group| process::setpriority_pgrp(Some(group), BACKGROUND_NICENESS));
    }
    // The child ends itself when this closes, which it does however we leave.
    let mut lifeline = child.stdin.take().ok_or_else(|| fault("it has no input"))?;
    let line = serde_json::to_string(&job).map_err(|_| {
        ExtractError::new(ErrorKind::Unreadable, "That path is not valid UTF-8.", "Rename it.")
    })?;
    // This fails only if the child has died, which is reported below.
    lifeline.write_all(format!("{line}\n").as_bytes()).await.ok();

    let name = job.name();
    let advice = "It may be damaged. Save it again, or split it into smaller files.";
    let Ok(output) = timeout(pace.time_limit(), child.wait_with_output()).await else {
        let minutes = pace.time_limit().as_secs() / 60;
        return Err(ExtractError::new(
            ErrorKind::TooLarge,
            format!("Reading “{name}” took over {minutes} minutes."),
            advice,
        ));
    };
    let printed = output.map_err(fault)?.stdout;
    let outcome = spawn_blocking(move || serde_json::from_slice::<Outcome>(&printed)).await.map_err(fault)?;
    outcome.unwrap_or_else(|_| {
        Err(ExtractError::new(
            ErrorKind::Damaged,
            format!("Reading “{name}” crashed or ran out of memory."),
            advice,
        ))
    })
}

/// On Linux this is our own build even after an upgrade has replaced the file.
fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The child's side: one job on a line of stdin, and its outcome on stdout.
pub fn serve() -> io::Result<()> {
    // macOS refuses the limit on memory, which leaves the one on time.
    for (resource, most) in [(Resource::As, MEMORY_BYTES), (Resource::Core, 0)] {
        process::setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) }).ok();
    }
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    std::thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        // The group is ours alone, and holds tesseract if that is running.
        process::kill_process_group(process::getpid(), Signal::KILL).ok();
    });
    let outcome = crate::run(serde_json::from_str(&line)?);
    Ok(serde_json::to_writer(io::BufWriter::new(io::stdout()), &outcome)?)
}
