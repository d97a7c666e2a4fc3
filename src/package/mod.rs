//! Kattis/ICPC problem packages, in the legacy and the 2025-09 layout.

mod cases;
mod constants;
mod entry;
mod kattis;
mod programs;
mod yaml;

pub(crate) use cases::TestCase;
pub(crate) use kattis::Package;
