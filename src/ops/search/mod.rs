//! What `stress` and `shrink` share: where cases come from, how one is tried, and in what order.

mod cases;
mod generator;
mod tester;

pub(crate) use cases::{Cases, SearchSpace};
pub(crate) use generator::Generator;
pub(crate) use tester::{Failure, Progress, Tester};
