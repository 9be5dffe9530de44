//! `rabbitholectl doctor`: what works, what does not, and what to do about it.

mod daemon;
mod surroundings;
mod versions;

use anyhow::{Result, bail};
use rabbithole_wire::checks::{Check, Verdict};
use serde_json::json;

use super::output::{Report, count, table};
use crate::client::Daemon;

pub async fn run(daemon: &Daemon, as_json: bool) -> Result<Report> {
    let ((status, mut checks), programs, endpoints, browser) = tokio::join!(
        daemon::check(daemon),
        versions::check(),
        crate::rh::check_endpoints(daemon.home().dir()),
        surroundings::browser()
    );
    checks.splice(1..1, programs);
    checks.extend(endpoints.into_iter().map(|(name, found)| Check::of(&name, found)));
    checks.push(surroundings::service(daemon.home(), status.map(|status| status.pid)).await);
    checks.extend(surroundings::registrations(daemon.home()));
    checks.push(browser);

    let tally = |verdict| checks.iter().filter(|check| check.status == verdict).count();
    let (failures, warnings) = (tally(Verdict::Failed), tally(Verdict::Warning));
    let mut text = table(checks.iter().flat_map(rows));
    if failures == 0 {
        text += &format!("\nNothing failed; {}.", count(warnings, "warning"));
    }
    Report { json: json!({ "ok": failures == 0, "checks": checks }), text }.print(as_json)?;
    if failures > 0 {
        bail!("{} failed.", count(failures, "check"));
    }
    Ok(Report::SILENT)
}

fn rows(check: &Check) -> Vec<[String; 3]> {
    let mark = match check.status {
        Verdict::Ok => "ok",
        Verdict::Warning => "warn",
        Verdict::Failed => "FAIL",
    };
    let mut rows = vec![[mark.into(), check.name.clone(), check.detail.replace('\n', " ")]];
    rows.extend(check.fix.iter().map(|fix| [String::new(), String::new(), format!("Fix: {fix}")]));
    rows
}
