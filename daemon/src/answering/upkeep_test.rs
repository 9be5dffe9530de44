//! What time does to sessions. A period of 0 seconds is over at the next sweep.

use rabbithole_wire::{AnswerOutcome, CloseReason};

use super::{
    fixture::{Daemon, close_reason},
    upkeep::Upkeep,
};
use crate::{cards::fixture::HOLE, shutdown::Shutdown};

/// Returns whether anything will fall due later.
async fn sweep(daemon: &Daemon) -> bool {
    let (db, roster, settings) = (daemon.db.clone(), daemon.roster.clone(), daemon.settings.clone());
    Upkeep { db, roster, settings, shutdown: Shutdown::default() }.sweep().await.unwrap().is_some()
}

#[tokio::test]
async fn with_nobody_here_there_is_nothing_to_wake_for() {
    let daemon = Daemon::new().await;
    let agent = daemon.join("Codex").await;
    assert!(sweep(&daemon).await);
    daemon.leave(&agent).await;
    assert!(!sweep(&daemon).await);
}

#[tokio::test]
async fn a_silent_holder_loses_its_ask_only_when_another_agent_waits() {
    let daemon = Daemon::configured("silence_seconds = 0").await;
    let (silent, other) = (daemon.join("Codex").await, daemon.join("Claude").await);
    daemon.ask("a").await;
    let request = daemon.take(&silent).await;
    sweep(&daemon).await;
    assert!(daemon.roster.attendance.borrow()[0].presence(HOLE).unwrap().silent);
    assert_eq!(daemon.stream(&silent, &request, "Still here").await, AnswerOutcome::Written);

    let call = daemon.wait(&other).await;
    sweep(&daemon).await;
    let taken = call.request().await;
    assert!(taken.node_id == "a" && taken.request_id != request.request_id);
    assert_eq!(daemon.stream(&silent, &request, "Too late").await, AnswerOutcome::Cancelled);
}

#[tokio::test]
async fn after_a_restart_an_ask_stays_with_its_holder_for_the_grace_period_or_if_that_is_back() {
    for (grace, is_back, keeps_it) in [(3600, false, true), (0, true, true), (0, false, false)] {
        let daemon = Daemon::configured(&format!("reconnect_grace_seconds = {grace}")).await;
        let holder = daemon.join("Codex").await;
        daemon.ask("a").await;
        daemon.take(&holder).await;
        let daemon = daemon.restart().await;
        if is_back {
            daemon.roster.lifeline_opened(&holder.agent.shim_id);
        }
        sweep(&daemon).await;
        assert_eq!(daemon.has_nothing_for(&daemon.join("Claude").await).await, keeps_it, "{grace} {is_back}");
    }
}

#[tokio::test]
async fn only_closing_the_last_tab_on_purpose_ends_a_session() {
    let daemon = Daemon::configured("tab_grace_seconds = 0").await;
    let (agent, roster) = (daemon.join("Codex").await, &daemon.roster);
    let ending = async || {
        sweep(&daemon).await;
        close_reason(daemon.listen(&agent).await)
    };
    let close_tab = || {
        roster.tab_left(HOLE);
        roster.tab_closed(HOLE);
    };
    roster.tab_arrived(HOLE);
    roster.tab_arrived(HOLE);
    close_tab();
    assert_eq!(ending().await, None, "another tab is open");
    close_tab();
    roster.tab_arrived(HOLE);
    assert_eq!(ending().await, None, "it was a reload");
    roster.tab_left(HOLE);
    assert_eq!(ending().await, None, "its connection dropped");
    roster.tab_arrived(HOLE);
    close_tab();
    assert_eq!(ending().await, Some(CloseReason::Disconnected));
}

#[tokio::test]
async fn a_session_ends_when_there_is_no_sign_of_the_person() {
    let daemon = Daemon::configured("session_timeout_seconds = 0").await;
    let call = daemon.wait(&daemon.join("Codex").await).await;
    sweep(&daemon).await;
    assert_eq!(close_reason(call.event().await), Some(CloseReason::Timeout));
}
