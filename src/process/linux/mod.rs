//! What only Linux can tell about a child. `elsewhere.rs` has the same items for other systems.

mod probe;
mod procfs;
mod syscall;

use std::os::fd::OwnedFd;
use std::time::Duration;

pub(super) use probe::Probe;
use procfs::{family, field, read, threads};
use rustix::process::{Pid, PidfdFlags, Resource, Rlimit, getpid, pidfd_open, prlimit, set_child_subreaper};

use super::exit::Usage;

/// A descriptor that becomes readable when the process ends.
pub(super) fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// Has the kernel end the process after this much CPU time, and write no core file.
pub(super) fn cap(pid: Pid, cpu_seconds: u64) {
    for (resource, most) in [(Resource::Cpu, cpu_seconds), (Resource::Core, 0)] {
        let _ = prlimit(Some(pid), resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

pub(super) fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

pub(super) fn descendants(pid: Pid) -> Vec<Pid> {
    family(pid).split_off(1)
}

/// What a child and all its descendants have used so far.
pub(super) fn sample(pid: Pid) -> Usage {
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let (mut cpu, mut resident_bytes, mut highest_peak) = (Duration::ZERO, 0, 0);
    for member in family(pid) {
        let stat = read(member, "stat");
        let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        cpu += tick * after_name.skip(11).take(4).filter_map(|ticks| ticks.parse::<u32>().ok()).sum::<u32>();
        let status = read(member, "status");
        let bytes = |name| field(&status, name).unwrap_or_default().parse::<u64>().unwrap_or(0) << 10;
        resident_bytes += bytes("VmRSS:");
        highest_peak = highest_peak.max(bytes("VmHWM:"));
    }
    Usage { cpu, peak_bytes: resident_bytes.max(highest_peak) }
}

/// The longest that any of its threads has been ready to run but had no core.
pub(super) fn queued_time(pid: Pid) -> Duration {
    let queued = |thread| read(thread, "schedstat").split(' ').nth(1)?.parse().ok();
    Duration::from_nanos(family(pid).into_iter().flat_map(threads).filter_map(queued).max().unwrap_or(0))
}
