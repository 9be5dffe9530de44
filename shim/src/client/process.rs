//! What the system says of the daemon's process.

use std::{fs, process::Stdio};

use rabbithole_home::Home;
use rustix::process::{Pid, test_kill_process};
use tokio::process::Command;

use super::start::PROGRAM;

#[derive(Debug, Clone, PartialEq)]
pub struct Process {
    pub pid: u32,
    /// By a signal or a debugger.
    pub is_stopped: bool,
    /// In the system's own form. All that matters is whether it changes.
    pub cpu_time: String,
}

impl Process {
    /// None when the daemon has ended, even if another program has its number by now.
    pub async fn of_daemon(home: &Home) -> Option<Self> {
        let pid = home.last_holder()?;
        test_kill_process(Pid::from_raw(pid.try_into().ok()?)?).ok()?;
        if cfg!(target_os = "linux") {
            return Self::from_proc(pid, &fs::read_to_string(format!("/proc/{pid}/stat")).ok()?);
        }
        let mut ps = Command::new("/bin/ps");
        ps.args(["-o", "stat=", "-o", "time=", "-o", "ucomm=", "-p", &pid.to_string()]);
        let listing = ps.stdin(Stdio::null()).kill_on_drop(true).output().await.ok()?;
        Self::from_ps(pid, &String::from_utf8_lossy(&listing.stdout))
    }

    fn from_proc(pid: u32, stat: &str) -> Option<Self> {
        let fields: Vec<_> = stat.strip_prefix(&format!("{pid} ({PROGRAM}) "))?.split(' ').collect();
        Some(Self::new(pid, fields[0], fields.get(11..13)?.join("+")))
    }

    fn from_ps(pid: u32, line: &str) -> Option<Self> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [state, time, PROGRAM] => Some(Self::new(pid, state, time.into())),
            _ => None,
        }
    }

    fn new(pid: u32, state: &str, cpu_time: String) -> Self {
        Self { pid, is_stopped: state.starts_with(['T', 't']), cpu_time }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_systems_listings_are_read_and_other_programs_are_not() {
        let process = |is_stopped, time: &str| Some(Process { pid: 7, is_stopped, cpu_time: time.into() });
        let stat = |name, state| format!("7 ({name}) {state} 1 7 7 0 -1 4194304 90 0 0 0 31 4 0 0 20 0 5");
        assert_eq!(Process::from_proc(7, &stat("rabbitholed", "T")), process(true, "31+4"));
        assert_eq!(Process::from_proc(7, &stat("rabbitholed", "S")), process(false, "31+4"));
        assert_eq!(Process::from_proc(7, &stat("vim", "T")), None);
        assert_eq!(Process::from_ps(7, "Ts     0:00.35 rabbitholed     \n"), process(true, "0:00.35"));
        assert_eq!(Process::from_ps(7, "Ss     0:00.35 rabbitholed\n"), process(false, "0:00.35"));
        assert_eq!([Process::from_ps(7, "T+ 0:00.35 vim\n"), Process::from_ps(7, "")], [None, None]);
    }
}
