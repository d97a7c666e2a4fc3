//! What a solver may use, and the surroundings that a judge would give it.

use std::time::Duration;

/// An endless recursion should end as a stack overflow, and not first fill the machine.
const LARGEST_DEFAULT_STACK_MIB: u64 = 1024;
/// What the JVM needs besides its heap.
const JVM_MIB: u64 = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory_mib: u64,
    pub tuning: Tuning,
}

/// What a project may set. Whatever it leaves out follows from the two limits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub idle: Option<Duration>,
    pub stack_mib: Option<u64>,
    pub java_heap_mib: Option<u64>,
    /// Children inherit the variables that turn their output's buffering off.
    pub keeps_unbuffered: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory_mib: 2048, tuning: Tuning::default() }
    }
}

impl Limits {
    /// How long a jury may take over one turn. A solver's tight limit must not condemn its jury.
    pub fn patience(&self) -> Duration {
        self.time + Duration::from_secs(2)
    }

    /// How long a solver may sleep, in all, while it is not waiting for the jury to think.
    pub fn idle(&self) -> Duration {
        self.tuning.idle.unwrap_or(2 * self.time + Duration::from_secs(1))
    }

    pub(super) fn stack_mib(&self) -> u64 {
        self.tuning.stack_mib.unwrap_or(self.memory_mib.min(LARGEST_DEFAULT_STACK_MIB))
    }

    pub fn java_heap_mib(&self) -> u64 {
        let beside_the_jvm = self.memory_mib.saturating_sub(JVM_MIB);
        self.tuning.java_heap_mib.unwrap_or(beside_the_jvm.max(16))
    }
}
