//! The settings in force, which change while the daemon runs.

use std::sync::Arc;

use rabbithole_home::Home;
use tokio::sync::watch;

use super::file::Settings;

/// Clones share them.
#[derive(Clone)]
pub struct LiveSettings(watch::Sender<Arc<Settings>>);

impl LiveSettings {
    pub fn new(settings: Settings) -> Self {
        Self(watch::Sender::new(Arc::new(settings)))
    }

    pub fn get(&self) -> Arc<Settings> {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Arc<Settings>> {
        self.0.subscribe()
    }

    /// Reads the file again, and tells subscribers if it says anything new.
    pub fn reload(&self, home: &Home) {
        let settings = Settings::load(home);
        if *self.get() != settings {
            self.0.send_replace(Arc::new(settings));
            tracing::info!("the settings have changed");
        }
    }
}
