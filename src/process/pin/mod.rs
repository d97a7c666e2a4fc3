//! `--pin-random`: makes a child's usual sources of randomness follow from one seed.
//!
//! `preload/` is the library that does so inside the child. The rest gets it there, and finds out
//! afterwards whether it took hold.

#[cfg(linux_path)]
mod addresses;
#[cfg(linux_path)]
mod linux;
#[cfg(linux_path)]
mod reach;

#[cfg(linux_path)]
pub(crate) use linux::Pin;
#[cfg(not(linux_path))]
pub(crate) use portable::Pin;

#[cfg(not(linux_path))]
mod portable {
    use std::process::Command;

    use crate::base::error::{Error, Result};

    pub(crate) enum Pin {}

    impl Pin {
        pub fn is_available() -> bool {
            false
        }

        pub fn apply(_: &mut Command, _seed: u64) -> Result<Self> {
            Err(Error::new("pinning a solver's randomness (--pin-random) works only on Linux"))
        }

        pub fn failure(&self) -> Option<String> {
            match *self {}
        }
    }
}
