//! Holds a child to its time and memory limits.

use std::time::Duration;

use super::child::Child;
use super::exit::Usage;
use super::{os, sys};
use crate::base::limits::MIB;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory_mib: 2048 }
    }
}

impl Limits {
    /// How long a jury may take over one turn. A solver's tight limit must not condemn its jury.
    pub fn patience(&self) -> Duration {
        self.time + Duration::from_secs(2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excess {
    Time,
    Memory,
}

pub(crate) struct Meter {
    limits: Limits,
    /// Real time spent waiting for the child.
    waited: Duration,
    seen: Usage,
}

impl Meter {
    pub fn new(child: &Child, limits: Limits) -> Self {
        // If we are killed outright, a spinning child still comes to an end.
        os::cap(child.pid, limits.patience().as_secs().saturating_mul(4));
        Self { limits, waited: Duration::ZERO, seen: Usage::default() }
    }

    pub fn charge(&mut self, waited: Duration) {
        self.waited += waited;
    }

    pub fn check(&mut self, child: &Child) -> Option<Excess> {
        let sample = os::sample(child.pid);
        self.seen.cpu = self.seen.cpu.max(sample.cpu);
        self.seen.peak_bytes = self.seen.peak_bytes.max(sample.peak_bytes);
        // Time in the queue for a core is a busy machine's fault, not the child's.
        let is_late = self.waited > self.limits.time
            && self.waited.saturating_sub(os::queued_time(child.pid)) > self.limits.time;
        match self.excess(self.seen) {
            None if is_late => Some(Excess::Time),
            excess => excess,
        }
    }

    /// Ends the child, and gives what it used.
    pub fn close(&mut self, child: &mut Child) -> Usage {
        if !child.has_exited() {
            self.check(child);
        }
        let usage = child.end();
        // The system starts a child's peak from ours, so a figure no higher than ours says nothing.
        let is_its_own = usage.peak_bytes > sys::own_usage().peak_bytes;
        Usage {
            cpu: usage.cpu.max(self.seen.cpu),
            peak_bytes: self.seen.peak_bytes.max(if is_its_own { usage.peak_bytes } else { 0 }),
        }
    }

    pub fn excess(&self, usage: Usage) -> Option<Excess> {
        if usage.peak_bytes > self.limits.memory_mib.saturating_mul(MIB as u64) {
            return Some(Excess::Memory);
        }
        if usage.cpu > self.limits.time { Some(Excess::Time) } else { None }
    }
}
