//! What `stress` and `shrink` share: where cases come from, how one is tried, and in what order.

mod cases;
mod generator;
pub(super) mod ordered;
mod plan;
mod tester;

pub(crate) use cases::{Cases, Origin, Request};
pub(crate) use generator::Generator;
pub(crate) use tester::{Fault, Progress, Tester};
