//! The adapter that makes a model of a [`crate::Problem`]: a built-in one, or a library user's.

mod adapter;
mod cases;
mod jury;
mod oracle;
mod plan;
#[cfg(test)]
mod properties;
mod shrink;
mod truth;

pub(crate) use adapter::NativeModel;
pub(crate) use cases::NativeCases;
pub(crate) use truth::Native;
