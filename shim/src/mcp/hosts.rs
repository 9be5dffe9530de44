//! Everything that differs by host. `docs/mcp.md` gives the limits that these stay under.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Host {
    /// For people.
    pub name: &'static str,
    /// The starts of the client names it goes by, in lower case.
    clients: &'static [&'static str],
    /// Seconds that a call may block.
    wait: u64,
    /// The same when we can send progress, which resets some hosts' time-outs.
    wait_with_progress: u64,
    /// The most bytes of a result that reach the model whole.
    pub budget: usize,
}

/// Longer than a session lasts without a sign of the person.
const UNLIMITED: u64 = 6 * 60 * 60;

#[rustfmt::skip]
const HOSTS: [Host; 8] = [
    Host { name: "Antigravity",    clients: &["antigravity"],                      wait: 165,       wait_with_progress: 165,       budget: 24_000 },
    Host { name: "Claude Code",    clients: &["claude-code"],                      wait: 1700,      wait_with_progress: UNLIMITED, budget: 40_000 },
    Host { name: "Claude Desktop", clients: &["claude-ai"],                        wait: 50,        wait_with_progress: 50,        budget: 24_000 },
    Host { name: "Codex",          clients: &["codex"],                            wait: 280,       wait_with_progress: 280,       budget: 11_000 },
    Host { name: "Cursor",         clients: &["cursor"],                           wait: 50,        wait_with_progress: 50,        budget: 24_000 },
    Host { name: "Gemini CLI",     clients: &["gemini-cli"],                       wait: 570,       wait_with_progress: 570,       budget: 38_000 },
    Host { name: "opencode",       clients: &["opencode"],                         wait: 50,        wait_with_progress: UNLIMITED, budget: 30_000 },
    Host { name: "VS Code",        clients: &["visual studio code", "code - oss"], wait: UNLIMITED, wait_with_progress: UNLIMITED, budget: 8_000 },
];

const UNKNOWN: Host = Host { name: "Agent", clients: &[], wait: 45, wait_with_progress: 45, budget: 24_000 };

impl Host {
    /// The host behind a client name, and what to call its agent.
    pub fn of(client: &str) -> (Self, String) {
        let lower = client.to_lowercase();
        match HOSTS.iter().find(|host| host.clients.iter().any(|start| lower.starts_with(start))) {
            Some(host) => (*host, host.name.into()),
            None => (UNKNOWN, if client.trim().is_empty() { UNKNOWN.name } else { client }.into()),
        }
    }

    pub fn wait(&self, with_progress: bool) -> Duration {
        Duration::from_secs(if with_progress { self.wait_with_progress } else { self.wait })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_waits_as_long_as_it_safely_can() {
        // The client's name, what people see, and the host's own time-out without and with progress.
        for (client, name, limits) in [
            ("antigravity-client", "Antigravity", [180, 180]),
            ("claude-code", "Claude Code", [1800, 28 * 3600]),
            ("claude-ai", "Claude Desktop", [60, 60]),
            ("codex-mcp-client", "Codex", [300, 300]),
            ("cursor-vscode", "Cursor", [60, 60]),
            ("gemini-cli-mcp-client", "Gemini CLI", [600, 600]),
            ("opencode", "opencode", [60, u64::MAX]),
            ("Visual Studio Code - Insiders", "VS Code", [u64::MAX, u64::MAX]),
            ("Something New", "Something New", [60, 60]),
        ] {
            let (host, shown) = Host::of(client);
            assert_eq!(shown, name);
            for (with_progress, limit) in [false, true].into_iter().zip(limits) {
                let wait = host.wait(with_progress).as_secs();
                assert!(wait < limit && wait >= (limit / 4 * 3).min(UNLIMITED), "{client} waits {wait} s");
            }
        }
    }
}
