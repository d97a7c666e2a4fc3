//! What `stress` and `shrink` share: where cases come from, how one is tried, and in what order.

mod generator;
mod space;
mod tester;

pub(crate) use generator::Generator;
pub(crate) use space::{Cases, SearchSpace};
pub(crate) use tester::{Failure, Progress, Tester};
