//! What a child and all that it started are using.

use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{family, field, read, threads};
use crate::process::exit::{Look, Usage};

/// The words of a `stat` file from the state on. The name before them may hold anything.
fn after_name(stat: &str) -> &str {
    stat.rsplit(") ").next().unwrap_or_default()
}

fn bytes(text: &str, name: &str) -> u64 {
    field(text, name).unwrap_or_default().parse::<u64>().unwrap_or(0) << 10
}

/// Joint memory is slow to add up, so it is left at 0 for one process, and where it can't pass `known_peak`.
pub(in crate::process) fn look(pid: Pid, known_peak: u64) -> Look {
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let (members, mut usage, mut resident_bytes) = (family(pid), Usage::default(), 0);
    for &member in &members {
        let (stat, status) = (read(member, "stat"), read(member, "status"));
        let own_and_reaped = after_name(&stat).split(' ').skip(11).take(4);
        usage.cpu += tick * own_and_reaped.filter_map(|ticks| ticks.parse::<u32>().ok()).sum::<u32>();
        usage.peak_bytes = usage.peak_bytes.max(bytes(&status, "VmHWM:"));
        resident_bytes += bytes(&status, "VmRSS:");
    }
    if members.len() == 1 || resident_bytes <= known_peak {
        return Look { usage, joint_bytes: 0 };
    }
    let joint_bytes = members.iter().map(|&member| bytes(&read(member, "smaps_rollup"), "Pss:")).sum();
    Look { usage, joint_bytes }
}

/// Whether any thread runs, or waits only for a core, the disk or a debugger.
pub(in crate::process) fn is_awake(pid: Pid) -> bool {
    family(pid).into_iter().flat_map(threads).any(|thread| {
        let stat = read(thread, &format!("task/{thread}/stat"));
        // A thread that has just ended was at work a moment ago.
        stat.is_empty() || after_name(&stat).starts_with(['R', 'D', 't'])
    })
}
