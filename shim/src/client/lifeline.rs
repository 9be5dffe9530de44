//! A connection that stays open as long as the shim lives. Its end is how the daemon learns that an
//! agent is gone.

use std::{sync::Arc, time::Duration};

use http_body_util::BodyExt;
use hyper::{
    Method,
    body::{Bytes, Incoming},
};
use rabbithole_home::Home;
use rabbithole_wire::path_segment;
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
            self.clone().rejoin_after(response.into_body());
        }
        Ok(())
    }

    /// Rejoins a daemon that comes back, but never starts one: only a call does that.
    fn rejoin_after(self: Arc<Self>, body: Incoming) {
        tokio::spawn(async move {
            body.collect().await.ok();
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
