//! A child's bad end, as a verdict.

use crate::base::verdict::{Outcome, Verdict};
use crate::process::{Child, Excess, Exit, Limits};

pub(super) fn crash(exit: Exit) -> Option<Outcome> {
    if exit == Exit::Code(0) {
        None
    } else {
        Some(Outcome::new(Verdict::Crashed, format!("the solver {exit}")))
    }
}

pub(in crate::players) fn past_limit(excess: Excess, limits: &Limits) -> Outcome {
    let (verdict, message) = match excess {
        Excess::Time => {
            (Verdict::TimeLimit, format!("passed the time limit of {} s", limits.time.as_secs_f64()))
        }
        Excess::Idleness => (
            Verdict::TimeLimit,
            format!("slept or waited for more than {} s in its own turns", limits.idle().as_secs_f64()),
        ),
        Excess::Memory => {
            (Verdict::MemoryLimit, format!("passed the memory limit of {} MiB", limits.memory_mib))
        }
    };
    Outcome::new(verdict, format!("the solver {message}"))
}

/// Java's heap is sized to the memory limit, so a crash on filling it is how Java meets that.
pub(in crate::players) fn full_heap(child: &Child, limits: &Limits) -> Option<Outcome> {
    if !child.stderr.head().contains("java.lang.OutOfMemoryError: Java heap space") {
        return None;
    }
    let message = format!("the solver filled Java's heap of {} MiB", limits.java_heap_mib());
    Some(Outcome::new(Verdict::MemoryLimit, message))
}
