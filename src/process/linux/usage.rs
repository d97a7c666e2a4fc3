//! What a child and all that it started are using.

use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{family, field, read, threads};
use crate::process::exit::Usage;

/// The words of a `stat` file from the state on. The name before them may hold anything.
fn after_name(stat: &str) -> &str {
    stat.rsplit(") ").next().unwrap_or_default()
}

fn bytes(id: Pid, file: &str, name: &str) -> Option<u64> {
    Some(field(&read(id, file), name)?.parse::<u64>().ok()? << 10)
}

/// The CPU time of them all, and the highest peak of any one.
pub(in crate::process) fn sample(pid: Pid) -> Usage {
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let mut usage = Usage::default();
    for member in family(pid) {
        let stat = read(member, "stat");
        let own_and_reaped = after_name(&stat).split(' ').skip(11).take(4);
        usage.cpu += tick * own_and_reaped.filter_map(|ticks| ticks.parse::<u32>().ok()).sum::<u32>();
        usage.peak_bytes = usage.peak_bytes.max(bytes(member, "status", "VmHWM:").unwrap_or(0));
    }
    usage
}

/// The memory that several processes hold now, with each shared page counted once. That is slow to
/// add up, so it is 0 for a single process, and where it can't be above `known_peak`.
pub(in crate::process) fn joint_memory(pid: Pid, known_peak: u64) -> u64 {
    let members = family(pid);
    let resident = |&member: &Pid| bytes(member, "status", "VmRSS:");
    if members.len() == 1 || members.iter().filter_map(resident).sum::<u64>() <= known_peak {
        return 0;
    }
    members.iter().filter_map(|&member| bytes(member, "smaps_rollup", "Pss:")).sum()
}

/// Whether any thread runs, or waits only for a core, the disk or a debugger.
pub(in crate::process) fn is_awake(pid: Pid) -> bool {
    family(pid).into_iter().flat_map(threads).any(|thread| {
        let stat = read(thread, &format!("task/{thread}/stat"));
        // A thread that has just ended was at work a moment ago.
        stat.is_empty() || after_name(&stat).starts_with(['R', 'D', 't'])
    })
}
