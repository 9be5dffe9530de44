//! Room set aside while there is some, so that a person can sign in and erase on a full disk.

use std::{fs::File, io};

use rustix::fs::{FallocateFlags, fallocate, fstatvfs};

use crate::Home;

const RESERVE_BYTES: u64 = 8 << 20;

impl Home {
    /// Takes at most a quarter of what is free.
    pub fn refill_reserve(&self) -> io::Result<()> {
        let reserve = self.reserve()?;
        let (held, disk) = (reserve.metadata()?.len(), fstatvfs(&reserve)?);
        let more = RESERVE_BYTES.saturating_sub(held).min(disk.f_bavail * disk.f_frsize / 4);
        if more > 0 {
            fallocate(&reserve, FallocateFlags::empty(), held, more)?;
        }
        Ok(())
    }

    pub fn release_reserve(&self, bytes: u64) -> io::Result<()> {
        let reserve = self.reserve()?;
        reserve.set_len(reserve.metadata()?.len().saturating_sub(bytes))
    }

    fn reserve(&self) -> io::Result<File> {
        File::options().create(true).truncate(false).write(true).open(self.dir.join("reserve"))
    }
}
