//! The time that a process itself takes: what it computes and what it sleeps.
//!
//! A clock would also count a busy machine and a suspended job. So the process is looked at every
//! tick, and a stretch counts in full only if it is found asleep.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::os;

/// How often a child's limits and state are looked at.
pub(crate) const TICK: Duration = Duration::from_millis(20);
/// After a longer gap between two looks, it was this program that stood still.
const LONGEST_GAP: Duration = Duration::from_millis(60);

pub(crate) struct Stopwatch {
    pid: Pid,
    last_look: Instant,
    last_cpu: Option<Duration>,
    total: Duration,
}

impl Stopwatch {
    pub(super) fn start(pid: Pid) -> Self {
        Self { pid, last_look: Instant::now(), last_cpu: None, total: Duration::ZERO }
    }

    /// Call it at least every tick. Between ticks it costs next to nothing.
    pub fn read(&mut self) -> Duration {
        let gap = self.last_look.elapsed();
        if gap < TICK {
            return self.total;
        }
        let cpu = os::look(self.pid, u64::MAX).usage.cpu;
        let computed = cpu.saturating_sub(self.last_cpu.unwrap_or(cpu));
        self.total += if os::is_awake(self.pid) { computed.min(gap) } else { gap.min(LONGEST_GAP) };
        (self.last_look, self.last_cpu) = (Instant::now(), Some(cpu));
        self.total
    }
}
