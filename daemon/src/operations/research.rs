//! Research that the page asked for. It runs as `rh research --open`, and is listed until the daemon stops.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use rabbithole_home::Home;
use rabbithole_sqlite::to_word;
use rabbithole_wire::{NewResearch, Research, Researches};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Child,
    task::AbortHandle,
};

use super::programs;
use crate::{
    error::{Error, Result},
    input,
};

const TOPIC_CHARS: usize = 2000;
const MOST_AT_ONCE: usize = 3;
const MOST_LISTED: usize = 20;

#[derive(Clone, Default)]
pub struct Researcher {
    runs: Arc<Mutex<VecDeque<(Research, AbortHandle)>>>,
}

impl Researcher {
    pub fn list(&self) -> Researches {
        Researches { research: self.runs.lock().iter().map(|(research, _)| research.clone()).collect() }
    }

    pub fn start(&self, home: &Home, new: NewResearch) -> Result<Research> {
        let (id, topic) = (input::id_or_new(new.id)?, new.topic.trim());
        input::within("topic", topic, TOPIC_CHARS)?;
        if topic.is_empty() || topic.contains('\0') {
            return Err(Error::invalid("The `topic` is empty, or is not text. Write one."));
        }
        let mut runs = self.runs.lock();
        if let Some((earlier, _)) = runs.iter().find(|(research, _)| research.id == id) {
            return Ok(earlier.clone());
        }
        if runs.iter().filter(|(_, task)| !task.is_finished()).count() >= MOST_AT_ONCE {
            return Err(Error::conflict(format!(
                "{MOST_AT_ONCE} topics are under way. Wait for one, or cancel it."
            )));
        }
        let sources = to_word(new.sources.unwrap_or_default());
        let child = programs::start(
            home,
            "rh",
            &["research", "--open", "--json", "--sources", &sources, "--", topic],
        )?;
        let research = Research { id: id.clone(), topic: topic.into(), ..Research::default() };
        runs.push_front((research.clone(), tokio::spawn(self.clone().watch(id, child)).abort_handle()));
        if let Some(oldest) =
            runs.iter().rposition(|(_, task)| task.is_finished()).filter(|_| runs.len() > MOST_LISTED)
        {
            runs.remove(oldest);
        }
        Ok(research)
    }

    /// Ends it if it is under way, and takes it off the list. Its hole stays.
    pub fn dismiss(&self, id: &str) {
        let mut runs = self.runs.lock();
        runs.iter().filter(|(research, _)| research.id == id).for_each(|(_, task)| task.abort());
        runs.retain(|(research, _)| research.id != id);
    }

    async fn watch(self, id: String, mut child: Child) {
        let Some(stderr) = child.stderr.take() else { return };
        let progress = async {
            let mut lines = BufReader::new(stderr).lines();
            while let Ok(Some(line)) = lines.next_line().await {
                // The one line that is not ours to show is the link, which signs a browser in.
                if !line.contains("#code=") {
                    self.update(&id, |research| research.steps.push(line.trim_start_matches("rh: ").into()));
                }
            }
        };
        let ((), output) = tokio::join!(progress, child.wait_with_output());
        let report: Value =
            output.ok().and_then(|output| serde_json::from_slice(&output.stdout).ok()).unwrap_or_default();
        self.update(&id, |research| match report["holeId"].as_str() {
            Some(hole_id) => research.hole_id = Some(hole_id.into()),
            None => {
                research.error = research.steps.pop().or(Some("The research ended early. Try again.".into()))
            }
        });
    }

    fn update(&self, id: &str, change: impl FnOnce(&mut Research)) {
        if let Some((research, _)) = self.runs.lock().iter_mut().find(|(research, _)| research.id == id) {
            change(research);
        }
    }
}
