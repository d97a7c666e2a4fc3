//! What only Linux can tell about a child. `elsewhere.rs` has the same items for other systems.

mod probe;
mod syscall;

use std::fs;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::time::Duration;

pub(super) use probe::Probe;

use super::meter::Sample;
use super::sys::Pid;

pub(super) fn is_empty(pipe: RawFd) -> bool {
    let mut bytes: libc::c_int = 0;
    // SAFETY: FIONREAD writes one int.
    unsafe { libc::ioctl(pipe, libc::FIONREAD, &mut bytes) == 0 && bytes == 0 }
}

/// A descriptor that becomes readable when the process ends.
pub(super) fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    // SAFETY: on success the call returns a new descriptor that nothing else owns.
    unsafe {
        let fd = libc::syscall(libc::SYS_pidfd_open, pid, 0);
        (fd >= 0).then(|| OwnedFd::from_raw_fd(fd as RawFd))
    }
}

/// Has the kernel end the process after this much CPU time, and write no core file.
pub(super) fn cap(pid: Pid, cpu_seconds: u64) {
    for (resource, most) in [(libc::RLIMIT_CPU, cpu_seconds), (libc::RLIMIT_CORE, 0)] {
        // SAFETY: the new limit is read from a temporary, and the old one is not asked for.
        unsafe {
            libc::prlimit(
                pid,
                resource,
                &libc::rlimit { rlim_cur: most, rlim_max: most },
                std::ptr::null_mut(),
            )
        };
    }
}

pub(super) fn adopt_orphans() {
    // SAFETY: it only sets a flag of this process.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
}

fn threads(pid: Pid) -> Vec<Pid> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn read(path: String) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The process, then all its descendants.
pub(super) fn family(pid: Pid) -> Vec<Pid> {
    let mut members = vec![pid];
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        for thread in threads(parent) {
            let children = read(format!("/proc/{parent}/task/{thread}/children"));
            members.extend(children.split_whitespace().filter_map(|child| child.parse::<Pid>().ok()));
        }
        next += 1;
    }
    members
}

pub(super) fn sample(pid: Pid) -> Sample {
    // The kernel reports times in hundredths of a second on every architecture in use.
    const TICK: Duration = Duration::from_millis(10);
    let (mut sample, mut highest_peak) = (Sample::default(), 0);
    for member in family(pid) {
        let stat = read(format!("/proc/{member}/stat"));
        let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        sample.cpu +=
            TICK * after_name.skip(11).take(4).filter_map(|ticks| ticks.parse::<u32>().ok()).sum::<u32>();
        let status = read(format!("/proc/{member}/status"));
        let bytes = |name: &str| {
            status.split(name).nth(1)?.split_whitespace().next()?.parse::<u64>().ok().map(|kib| kib << 10)
        };
        sample.resident_bytes += bytes("VmRSS:").unwrap_or(0);
        highest_peak = highest_peak.max(bytes("VmHWM:").unwrap_or(0));
    }
    sample.resident_bytes = sample.resident_bytes.max(highest_peak);
    sample
}

/// The longest that any of its threads has been ready to run but had no core.
pub(super) fn queued_time(pid: Pid) -> Duration {
    let queued = |thread| read(format!("/proc/{thread}/schedstat")).split(' ').nth(1)?.parse().ok();
    Duration::from_nanos(family(pid).into_iter().flat_map(threads).filter_map(queued).max().unwrap_or(0))
}
