//! `--pin-random`: makes a child's usual sources of randomness depend only on one seed. It needs Linux.
//!
//! `preload/` is a library that replaces the clocks and the entropy inside the child, and `linux` makes the
//! child load it. `addresses` makes memory addresses repeat. Pinning can fail, as with a static binary, so
//! ask `Pin::failure` after the run; `reach` works that out.

#[cfg(linux_path)]
mod addresses;
#[cfg(linux_path)]
mod linux;
#[cfg(linux_path)]
mod reach;

use std::process::Command;

#[cfg(linux_path)]
pub(crate) use linux::Pin;
#[cfg(not(linux_path))]
pub(crate) use portable::Pin;

use super::child::Child;
use super::role::ChildRole;
use crate::base::error::Result;

/// Starts a solver, pinned if there is a seed.
pub(crate) fn start_solver(command: Command, seed: Option<u64>) -> Result<(Child, Option<Pin>)> {
    let start = |command| Child::spawn(command, ChildRole::Solver, "the solver");
    match seed {
        Some(seed) => Pin::start(command, seed, start).map(|(child, pin)| (child, Some(pin))),
        None => Ok((start(command)?, None)),
    }
}

#[cfg(not(linux_path))]
mod portable {
    use std::process::Command;

    use crate::base::error::{Error, Result};
    use crate::process::child::Child;

    pub(crate) enum Pin {}

    impl Pin {
        pub fn is_available() -> bool {
            false
        }

        pub(super) fn start(
            _: Command,
            _seed: u64,
            _: impl FnOnce(Command) -> Result<Child>,
        ) -> Result<(Child, Self)> {
            Err(Error::new("pinning a solver's randomness (--pin-random) works only on Linux"))
        }

        pub fn failure(&self) -> Option<String> {
            match *self {}
        }
    }
}
