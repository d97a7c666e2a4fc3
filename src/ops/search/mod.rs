//! What `stress` and `shrink` share: where cases come from, how one is tried, and what that costs.

mod generator;
mod space;
mod tester;
mod work;

pub(crate) use generator::Generator;
pub(crate) use space::SearchSpace;
pub(crate) use tester::{Failure, Progress, Tester};
pub(crate) use work::Prices;
