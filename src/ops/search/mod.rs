//! What `stress` and `shrink` share: where cases come from, how one is tried, and in what order.

mod bench;
mod cases;
mod generator;
pub(super) mod ordered;
mod plan;

pub(crate) use bench::{Bench, Fault, Progress};
pub(crate) use cases::{Cases, Origin, Request};
pub(crate) use generator::Generator;
