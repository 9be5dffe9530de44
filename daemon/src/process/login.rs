//! On macOS, a daemon that launchd did not start stays in the login that did. Once that has ended, it can
//! look up no host and check no certificate. So it leaves, and whoever needs it next starts a sound one.

use std::{
    path::Path,
    process::{Output, Stdio},
    time::Duration,
};

use tokio::{
    process::Command,
    time::{sleep, timeout},
};

use crate::shutdown::Shutdown;

const LOOK_EVERY: Duration = Duration::from_secs(10);
const ANSWER_WITHIN: Duration = Duration::from_secs(5);
const NO_LOGIN: &str = "Could not get manager name";

pub async fn leave_when_it_ends(shutdown: Shutdown) {
    // A host may have stripped the PATH.
    let Ok(launchctl) = which::which("launchctl").or_else(|_| which::which("/bin/launchctl")) else { return };
    if has_ended(&launchctl).await {
        // Leaving would not help, since the same program would start the next one.
        tracing::warn!(
            "the login that started the daemon has ended, so no other host can be reached. \
             Run `rabbitholectl service install` in a new terminal"
        );
        return;
    }
    loop {
        sleep(LOOK_EVERY).await;
        if has_ended(&launchctl).await {
            tracing::warn!("the login that started the daemon has ended, so it makes way for a new one");
            return shutdown.cancel();
        }
    }
}

/// Only launchctl's own words count. That it could not be run, or was slow, proves nothing.
async fn has_ended(launchctl: &Path) -> bool {
    let mut command = Command::new(launchctl);
    let asking = command.arg("managername").stdin(Stdio::null()).kill_on_drop(true).output();
    let Ok(Ok(Output { stdout, stderr, .. })) = timeout(ANSWER_WITHIN, asking).await else { return false };
    String::from_utf8_lossy(&[stdout, stderr].concat()).contains(NO_LOGIN)
}
