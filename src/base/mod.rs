//! The bottom layer: it knows no problem and no file format.

pub(crate) mod rng;
pub(crate) mod text;
