//! Systems other than Linux give no view into a child, so a stall ends at the time limit.

use std::os::fd::{OwnedFd, RawFd};
use std::time::Duration;

use super::meter::Sample;
use super::sys::Pid;

pub(super) struct Probe;

impl Probe {
    pub fn new(_pid: Pid, _stdin: RawFd) -> Self {
        Self
    }

    pub fn is_reading(&mut self) -> Option<bool> {
        None
    }

    pub fn is_stalled(&mut self) -> Option<bool> {
        None
    }
}

pub(super) fn is_empty(_pipe: RawFd) -> bool {
    true
}

pub(super) fn exit_notice(_pid: Pid) -> Option<OwnedFd> {
    None
}

pub(super) fn cap(_pid: Pid, _cpu_seconds: u64) {}

pub(super) fn adopt_orphans() {}

pub(super) fn family(pid: Pid) -> Vec<Pid> {
    vec![pid]
}

pub(super) fn sample(_pid: Pid) -> Sample {
    Sample::default()
}

pub(super) fn queued_time(_pid: Pid) -> Duration {
    Duration::ZERO
}
