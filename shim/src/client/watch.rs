//! Telling a daemon that is frozen from one that is slow.
//!
//! A call may rightly take hours, so it has no time limit. While it waits, the daemon is asked something
//! else that costs nothing. If that gets no answer either, its process shows whether it is at work.

use std::{pin::pin, time::Duration};

use bytes::Bytes;
use rabbithole_home::Home;
use reqwest::Method;
use tokio::time::{sleep, timeout};

use super::{Error, Result, process::Process, transport};

/// Looks are counted and the clock is not read, so time that this process slept through proves nothing.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const ASK_EVERY: Duration = Duration::from_secs(4);
/// A profiler or a limiter of CPU stops a process for moments.
const FROZEN_AFTER_LOOKS: u32 = 3;
/// For one that is not stopped, but takes connections, answers none and does no work.
const STUCK_AFTER_LOOKS: u32 = 15;

/// Runs `work` for as long as the daemon shows signs of life.
pub async fn watched<T>(home: &Home, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        outcome = work => outcome,
        outcome = keep_watch(home) => outcome,
    }
}

async fn keep_watch<T>(home: &Home) -> Result<T> {
    let (mut stillness, mut pause) = (Stillness::default(), LOOK_EVERY);
    loop {
        sleep(pause).await;
        let mut asking = pin!(answers(home));
        let has_answered = loop {
            match timeout(LOOK_EVERY, &mut asking).await {
                Ok(has_answered) => break has_answered,
                Err(_) => stillness.note(Process::of_daemon(home).await, Socket::Silent)?,
            }
        };
        if has_answered {
            (stillness, pause) = (Stillness::default(), ASK_EVERY);
        } else {
            stillness.note(Process::of_daemon(home).await, Socket::Closed)?;
            pause = LOOK_EVERY;
        }
    }
}

/// Any version's router refuses this without touching the database, and a refusal is an answer.
async fn answers(home: &Home) -> bool {
    transport::open(home, Method::OPTIONS, "/status", Bytes::new()).await.is_ok()
}

/// For when the socket is closed: a daemon can also freeze on its way up or down.
pub async fn rule_out_frozen(home: &Home) -> Result<()> {
    let mut stillness = Stillness::default();
    while let Some(process) = Process::of_daemon(home).await.filter(|process| process.is_stopped) {
        stillness.note(Some(process), Socket::Closed)?;
        sleep(LOOK_EVERY).await;
    }
    Ok(())
}

/// Whether a daemon that does not serve yet has done some work since `before`, as in a long migration.
pub async fn is_busy_starting(home: &Home, before: Option<Process>) -> bool {
    Process::of_daemon(home).await != before && timeout(LOOK_EVERY, answers(home)).await != Ok(true)
}

#[derive(Clone, Copy, PartialEq)]
enum Socket {
    Closed,
    Silent,
}

/// For how many looks in a row nothing has changed.
#[derive(Default)]
struct Stillness {
    seen: Option<(Option<Process>, Socket)>,
    looks: u32,
}

impl Stillness {
    fn note(&mut self, process: Option<Process>, socket: Socket) -> Result<()> {
        let before = self.seen.replace((process.clone(), socket));
        self.looks = if before == self.seen { self.looks + 1 } else { 1 };
        let is_stuck = socket == Socket::Silent && self.looks >= STUCK_AFTER_LOOKS;
        match process {
            Some(Process { pid, is_stopped: true, .. }) if self.looks >= FROZEN_AFTER_LOOKS => {
                Err(Error::Frozen(format!(
                    "The daemon does not answer, because its process is stopped. Resume it with `kill -CONT {pid}`, \
                     or end it with `kill -KILL {pid}`. Then try again."
                )))
            }
            _ if is_stuck => Err(stuck(process)),
            _ => Ok(()),
        }
    }
}

pub fn stuck(process: Option<Process>) -> Error {
    let how = process.map_or_else(
        || "Resume or end the rabbitholed process".into(),
        |Process { pid, .. }| format!("End it with `kill -KILL {pid}`"),
    );
    Error::Frozen(format!("The daemon is running but does not answer. {how}, then try again."))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At which look, out of a thousand, the wait is given up. `cpu_time` is given the look's number.
    fn gives_up(is_stopped: bool, socket: Socket, cpu_time: fn(u32) -> u32) -> Option<u32> {
        let mut stillness = Stillness::default();
        (1..1000).find(|look| {
            let process = Process { pid: 7, is_stopped, cpu_time: cpu_time(*look).to_string() };
            stillness.note(Some(process), socket).is_err()
        })
    }

    #[test]
    fn only_a_daemon_that_does_nothing_is_given_up_on() {
        assert_eq!(gives_up(true, Socket::Silent, |_| 0), Some(3), "stopped");
        assert_eq!(gives_up(true, Socket::Closed, |_| 0), Some(3), "stopped while starting");
        assert_eq!(gives_up(false, Socket::Silent, |_| 0), Some(15), "deadlocked, or in a paused container");
        assert_eq!(gives_up(false, Socket::Silent, |look| look), None, "too busy to answer");
        assert_eq!(gives_up(false, Socket::Silent, |look| look / 10), None, "starved of CPU");
        assert_eq!(gives_up(true, Socket::Silent, |look| look), None, "throttled by signals");
        assert_eq!(gives_up(false, Socket::Closed, |_| 0), None, "waiting for a disk as it starts");
    }
}
