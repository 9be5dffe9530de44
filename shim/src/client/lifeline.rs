//! A connection that stays open as long as the shim lives. Its end is how the daemon learns that an
//! agent is gone.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use rabbithole_home::Home;
use rabbithole_wire::path_segment;
use reqwest::{Method, Response};
use tokio::sync::Mutex;

use super::{Result, transport};

/// Well within the grace that a restarted daemon gives.
const REJOIN_EVERY: Duration = Duration::from_millis(500);

pub struct Lifeline {
    home: Home,
    route: String,
    held: Mutex<bool>,
}

impl Lifeline {
    pub fn new(home: Home, shim_id: &str) -> Arc<Self> {
        Arc::new(Self {
            home,
            route: format!("/shims/{}/lifeline", path_segment(shim_id)),
            held: Mutex::new(false),
        })
    }

    pub async fn hold(self: &Arc<Self>) -> Result<()> {
        let mut held = self.held.lock().await;
        if !*held {
            let response = transport::open(&self.home, Method::GET, &self.route, Bytes::new()).await?;
            *held = true;
            self.clone().rejoin_after(response);
        }
        Ok(())
    }

    /// Rejoins a daemon that comes back, but never starts one: only a call does that.
    fn rejoin_after(self: Arc<Self>, response: Response) {
        tokio::spawn(async move {
            response.bytes().await.ok();
            *self.held.lock().await = false;
            loop {
                tokio::time::sleep(REJOIN_EVERY).await;
                if self.hold().await.is_ok() {
                    break;
                }
            }
        });
    }
}
