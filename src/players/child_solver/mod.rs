//! A solver that is another program.

mod debugged;
mod relay;
mod silence;
mod solver;

pub(crate) use debugged::{Breakpoint, DebuggedSolver};
pub(super) use relay::past_limit;
pub(crate) use solver::{ChildSolver, Observed};
