//! Systems other than Linux give no view into a child, so a stall ends at the time limit.

use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::process::Command;

use rustix::process::Pid;

use super::exit::Look;
use super::role::ChildRole;

pub(super) const SEES_WORK: bool = false;
pub(super) const WHERE_UNSEEN: &str = "outside Linux";

pub(super) struct Probe;

impl Probe {
    pub fn new(_pid: Pid, _stdin: BorrowedFd) -> Self {
        Self
    }

    pub fn is_blind(&self) -> bool {
        true
    }

    pub fn is_reading(&mut self) -> Option<bool> {
        None
    }

    pub fn is_stuck_writing(&mut self) -> Option<bool> {
        None
    }

    pub fn is_stalled(&mut self) -> Option<bool> {
        None
    }
}

pub(super) struct CoreAffinity;

impl CoreAffinity {
    pub fn new(_pid: Pid, _role: ChildRole) -> Self {
        Self
    }

    pub fn begin_turn(&mut self) {}

    pub fn let_go(&mut self) {}
}

pub(super) fn let_go_if_slow() {}

pub(super) fn exit_notice(_pid: Pid) -> Option<OwnedFd> {
    None
}

pub(super) fn cap(_pid: Pid, _cpu_seconds: u64) {}

pub(super) fn adopt_orphans() {}

pub(super) fn descendants(_pid: Pid) -> Vec<Pid> {
    Vec::new()
}

pub(super) fn look(_pid: Pid, _known_peak: u64) -> Look {
    Look::default()
}

pub(super) fn is_awake(_pid: Pid) -> bool {
    false
}

pub(super) fn allow_tracing(_command: &mut Command) {}

pub(super) fn is_traced(_pid: Pid) -> bool {
    false
}

pub(super) fn interrupt_on_write(_pipe: RawFd, _target: Option<Pid>) {}
