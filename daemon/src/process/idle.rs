//! The end of a daemon that serves a backup.

use std::{sync::Arc, time::Duration};

use crate::http::app::App;

const IDLE: Duration = Duration::from_secs(30 * 60);

/// Nobody thinks of stopping it, so it ends by itself, and at once when the backup goes.
pub async fn leave_when_idle(app: Arc<App>) {
    let idle = async { while tokio::time::timeout(IDLE, app.looked_at.notified()).await.is_ok() {} };
    let gone = async {
        while app.check_home().is_ok() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    tokio::select! {
        () = idle => {}
        () = gone => {}
    }
    app.shutdown.cancel();
}
