//! Child processes: starting, watching and ending them. It knows no problem and no file format.

mod child;
mod exit;
mod lines;
mod meter;
mod orphans;
#[cfg_attr(all(target_os = "linux", target_pointer_width = "64"), path = "linux/mod.rs")]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), path = "elsewhere.rs")]
mod os;
mod own_pipes;
pub(crate) mod pin;
mod program;
pub(crate) mod spin;
mod stderr;
mod sys;

pub(crate) use child::Child;
pub(crate) use exit::{Exit, Usage};
pub(crate) use lines::Line;
pub(crate) use meter::{Excess, Limits, Meter};
pub(crate) use orphans::OrphanReaper;
pub(crate) use own_pipes::OwnPipes;
pub(crate) use program::Program;
pub(crate) use stderr::Stderr;

/// The variable in which every child finds its seed.
pub(crate) const SEED_VARIABLE: &str = "TOOLKIT_SEED";
