//! Which process holds the daemon's lock. A daemon that is frozen cannot be asked.

use std::{fs, io};

use crate::{DAEMON_LOCK, Home};

impl Home {
    /// For the daemon, once it has the lock. It writes in place, since a new file would be another lock.
    pub fn record_holder(&self) -> io::Result<()> {
        fs::write(self.dir.join(DAEMON_LOCK), format!("{}\n", std::process::id()))
    }

    /// The process that last took the lock. It may have ended since.
    pub fn last_holder(&self) -> Option<u32> {
        fs::read_to_string(self.dir.join(DAEMON_LOCK)).ok()?.trim().parse().ok()
    }
}
