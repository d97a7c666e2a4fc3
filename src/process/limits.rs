//! What a solver may use, and the surroundings that a judge would give it.

use std::time::Duration;

/// What the JVM needs besides its heap.
const JVM_MIB: u64 = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory_mib: u64,
    pub tuning: Tuning,
}

/// What a project or a flag may set. Whatever it leaves out follows from the two limits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub idle: Option<Duration>,
    pub stack_mib: Option<u64>,
    pub java_heap_mib: Option<u64>,
    /// Children inherit the variables that turn their output's buffering off.
    pub keeps_unbuffered: bool,
    pub sanitizers: Sanitizers,
}

/// Whether sources are built with sanitizers, and what undefined behaviour then leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Sanitizers {
    #[default]
    Off,
    Report,
    /// The program ends, so that a search sees a failing case.
    Halt,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory_mib: 2048, tuning: Tuning::default() }
    }
}

impl Limits {
    /// Under sanitizers, undefined behaviour ends the program.
    pub fn halt_on_findings(&mut self) {
        if self.tuning.sanitizers == Sanitizers::Report {
            self.tuning.sanitizers = Sanitizers::Halt;
        }
    }

    /// The limits that are enforced: a sanitized program is slower and larger than the judge would see it.
    pub fn widened_for_sanitizers(self) -> Self {
        if self.tuning.sanitizers == Sanitizers::Off {
            return self;
        }
        let stack_mib = self.tuning.stack_mib.map(|size| 3 * size);
        Self {
            time: 5 * self.time,
            memory_mib: self.memory_mib.saturating_mul(3).saturating_add(512),
            tuning: Tuning { stack_mib, ..self.tuning },
        }
    }

    /// How long a jury may take over one turn. A solver's tight limit must not condemn its jury.
    pub fn patience(&self) -> Duration {
        self.time + Duration::from_secs(2)
    }

    /// How long a solver may sleep, in all, while it is not waiting for the jury to think.
    pub fn idle(&self) -> Duration {
        self.tuning.idle.unwrap_or(2 * self.time + Duration::from_secs(1))
    }

    pub fn java_heap_mib(&self) -> u64 {
        let beside_the_jvm = self.memory_mib.saturating_sub(JVM_MIB);
        self.tuning.java_heap_mib.unwrap_or(beside_the_jvm.max(16))
    }
}
