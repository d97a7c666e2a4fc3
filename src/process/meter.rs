//! Holds a child to its time and memory limits.

use std::time::Duration;

use super::child::Child;
use super::exit::{Look, Usage};
use super::limits::Limits;
use super::stopwatch::TICK;
use super::{os, sys};
use crate::base::limits::MIB;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excess {
    Time,
    Idleness,
    Memory,
}

pub(crate) struct Meter {
    limits: Limits,
    idle: Duration,
    seen: Usage,
    /// What its processes held together at the last look.
    last_joint_bytes: u64,
}

impl Meter {
    pub fn new(child: &Child, limits: Limits) -> Self {
        // If we are killed outright, a spinning child still comes to an end.
        os::cap(child.pid, limits.patience().as_secs().saturating_mul(4));
        Self { limits, idle: Duration::ZERO, seen: Usage::default(), last_joint_bytes: 0 }
    }

    /// A look found it asleep in its own turn. Looks are a tick apart, so their count estimates the time.
    pub fn charge_idle_tick(&mut self) {
        self.idle += TICK;
    }

    pub fn seen(&self) -> Usage {
        self.seen
    }

    pub fn check(&mut self, child: &Child) -> Option<Excess> {
        let Look { usage: sample, joint_bytes } = os::look(child.pid, self.seen.peak_bytes);
        self.seen.cpu = self.seen.cpu.max(sample.cpu);
        // Shares of a page shift as processes come and go, so a sum counts once two looks agree on it.
        let confirmed_bytes = joint_bytes.min(self.last_joint_bytes);
        self.last_joint_bytes = joint_bytes;
        self.seen.peak_bytes = self.seen.peak_bytes.max(sample.peak_bytes).max(confirmed_bytes);
        self.excess(self.seen)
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
            Some(Excess::Memory)
        } else if usage.cpu > self.limits.time {
            Some(Excess::Time)
        } else if self.idle > self.limits.idle() {
            Some(Excess::Idleness)
        } else {
            None
        }
    }
}
