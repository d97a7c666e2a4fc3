//! The adapter that makes a model of a [`crate::Problem`]: a built-in one, or a library user's.

mod adapter;
mod case_maker;
mod oracle;
mod player;
#[cfg(test)]
mod properties;
mod shrink;
mod source;
mod truth;

pub(crate) use adapter::NativeModel;
pub(crate) use case_maker::NativeCases;
pub(crate) use truth::Native;
