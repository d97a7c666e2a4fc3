//! Searches for a case that a solver fails, and shrinks the first one found.

mod comparison;
mod search;
mod spread;

pub(crate) use comparison::{Comparison, Gap};
pub(crate) use search::{Found, Stress, StressOptions, stress};
pub(crate) use spread::{QueryCount, Spread};
