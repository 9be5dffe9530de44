//! Reads scanned pages with the `tesseract` program, within a time budget.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use hayro::hayro_syntax::page::Page;
use image::RgbImage;

use super::draw::{self, Painter};

/// 250 dots to the inch: enough for footnotes, and quicker than the customary 300.
const SCALE: f64 = 250.0 / 72.0;
const LONGEST_EDGE: f64 = 3_500.0;
/// Each language slows tesseract down. With more installed than this and none chosen, it uses its default.
const MOST_LANGUAGES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unread {
    TurnedOff,
    NotInstalled,
    LacksLanguage,
    OutOfTime,
    Failed,
}

pub struct Ocr {
    budget: Duration,
    started: Instant,
    languages: Result<Vec<String>, Unread>,
}

impl Ocr {
    pub fn start(seconds: u64, wanted: Option<&str>) -> Self {
        let languages = if seconds == 0 { Err(Unread::TurnedOff) } else { languages(wanted) };
        Self { budget: Duration::from_secs(seconds), started: Instant::now(), languages }
    }

    /// The page's text, with a blank line between paragraphs.
    pub fn read<'a>(&self, page: &'a Page<'a>) -> Result<String, Unread> {
        let languages = self.languages.as_ref().map_err(|reason| *reason)?;
        if self.time_left().is_zero() {
            return Err(Unread::OutOfTime);
        }
        let area = draw::shown_area(page);
        let image = Painter::default().paint(page, area, SCALE.min(LONGEST_EDGE / area.size().max_side()));

        let mut command = Command::new("tesseract");
        // Its threads only fight each other on a busy machine.
        command.args(["stdin", "stdout"]).env("OMP_THREAD_LIMIT", "1");
        if !languages.is_empty() {
            command.args(["-l", &languages.join("+")]);
        }
        match pipe_through(command, to_ppm(&image), self.time_left()) {
            Ok(text) => Ok(text),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(Unread::OutOfTime),
            Err(_) => Err(Unread::Failed),
        }
    }

    fn time_left(&self) -> Duration {
        self.budget.saturating_sub(self.started.elapsed())
    }
}

/// Empty for tesseract's default.
fn languages(wanted: Option<&str>) -> Result<Vec<String>, Unread> {
    let installed = installed_languages()?;
    match wanted.map(|wanted| wanted.split('+').map(str::to_owned).collect::<Vec<_>>()) {
        Some(wanted) if wanted.iter().all(|language| installed.contains(language)) => Ok(wanted),
        Some(_) => Err(Unread::LacksLanguage),
        None => Ok(if installed.len() <= MOST_LANGUAGES { installed } else { Vec::new() }),
    }
}

fn installed_languages() -> Result<Vec<String>, Unread> {
    let listing = Command::new("tesseract").arg("--list-langs").output().map_err(|_| Unread::NotInstalled)?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let is_language = |name: &&str| !matches!(*name, "osd" | "equ" | "snum");
    Ok(listing.lines().skip(1).filter(is_language).map(str::to_owned).collect())
}

fn to_ppm(image: &RgbImage) -> Vec<u8> {
    [format!("P6\n{} {}\n255\n", image.width(), image.height()).as_bytes(), image.as_raw()].concat()
}

fn pipe_through(mut command: Command, input: Vec<u8>, limit: Duration) -> io::Result<String> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let written = stdin.write_all(&input);
        drop(stdin);
        let mut output = String::new();
        sender.send(written.and_then(|()| stdout.read_to_string(&mut output)).map(|_| output))
    });
    let Ok(output) = receiver.recv_timeout(limit) else {
        child.kill()?;
        child.wait()?;
        return Err(io::ErrorKind::TimedOut.into());
    };
    if child.wait()?.success() { output } else { Err(io::ErrorKind::Other.into()) }
}
