//! Processes that outlive the child that started them.

use std::time::{Duration, Instant};

use rustix::process::{Signal, WaitOptions, getpid, kill_process, wait};

use super::{os, watchdog};

/// While this lives, a process that slips away from a child becomes ours; at the end all are killed.
pub(crate) struct OrphanReaper {
    /// A shell may leave us children when it turns into this program. They are not ours to end.
    has_inherited: bool,
}

impl OrphanReaper {
    pub fn start() -> Self {
        let has_inherited = !os::descendants(getpid()).is_empty();
        if !has_inherited {
            os::adopt_orphans();
        }
        watchdog::enable();
        Self { has_inherited }
    }
}

impl Drop for OrphanReaper {
    fn drop(&mut self) {
        let start = Instant::now();
        while !self.has_inherited && start.elapsed() < Duration::from_secs(1) {
            let orphans = os::descendants(getpid());
            if orphans.is_empty() {
                return;
            }
            for orphan in orphans {
                let _ = kill_process(orphan, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(200));
            while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
        }
    }
}
