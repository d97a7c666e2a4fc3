//! Child processes: starting, watching and ending them. It knows no problem and no file format.

mod child;
mod exit;
mod lines;
mod meter;
#[cfg_attr(all(target_os = "linux", target_pointer_width = "64"), path = "linux/mod.rs")]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), path = "elsewhere.rs")]
mod os;
mod own_pipes;
pub(crate) mod pin;
mod program;
pub(crate) mod spin;
mod stderr;
mod sys;

use std::time::{Duration, Instant};

pub(crate) use child::Child;
pub(crate) use exit::{Exit, Usage};
pub(crate) use lines::Line;
use lines::Lines;
pub(crate) use meter::{Excess, Limits, Meter};
pub(crate) use own_pipes::OwnPipes;
pub(crate) use program::Program;
pub(crate) use stderr::Stderr;

/// The variable in which every child finds its seed.
pub(crate) const SEED_VARIABLE: &str = "TOOLKIT_SEED";

/// While this lives, a process that slips away from a child becomes ours; at the end all are killed.
pub(crate) struct OrphanReaper {
    /// Children that a shell left us when it turned into this program. They are not ours to end.
    inherited: Vec<sys::Pid>,
}

impl OrphanReaper {
    pub fn start() -> Self {
        let inherited = os::family(std::process::id() as sys::Pid);
        if inherited.len() == 1 {
            os::adopt_orphans();
        }
        Self { inherited }
    }
}

impl Drop for OrphanReaper {
    fn drop(&mut self) {
        let [own] = self.inherited[..] else { return };
        retry(Duration::from_secs(1), || {
            let orphans = os::family(own).split_off(1);
            orphans.iter().for_each(|&pid| sys::signal(pid, libc::SIGKILL));
            while sys::reap(-1).is_some() {}
            orphans.is_empty().then_some(())
        });
    }
}

fn retry<T>(patience: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let result = attempt();
        if result.is_some() || start.elapsed() > patience {
            return result;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}
