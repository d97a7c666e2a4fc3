//! `--pin-random`: makes a child's usual sources of randomness follow from one seed.
//!
//! `preload/` is the library that does so inside the child. The rest gets it there, and finds out
//! afterwards whether it took hold.

#[cfg(target_os = "linux")]
mod addresses;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod reach;

#[cfg(not(target_os = "linux"))]
pub(crate) use elsewhere::Pin;
#[cfg(target_os = "linux")]
pub(crate) use linux::Pin;

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::process::Command;

    use crate::base::error::{Error, Result};

    pub(crate) enum Pin {}

    impl Pin {
        pub fn apply(_: &mut Command, _seed: u64) -> Result<Self> {
            Err(Error::new("pinning a solver's randomness (--pin-random) works only on Linux"))
        }

        pub fn failure(&self) -> Option<String> {
            match *self {}
        }
    }
}
