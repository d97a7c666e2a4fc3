//! The bottom layer: it knows no problem and no file format.

pub(crate) mod error;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod limits;
pub(crate) mod output;
pub(crate) mod parallel;
pub(crate) mod paths;
pub(crate) mod place;
pub(crate) mod rng;
pub(crate) mod text;
pub(crate) mod verdict;
