//! `verify`: every submission of a package on every case, held against what the package expects.

mod attempt;
mod mutations;
mod results;
mod robustness;
mod runs;
mod samples;
mod selection;
mod time_limit;
mod verifier;
mod warnings;

pub(crate) use attempt::Attempt;
pub(crate) use results::{Extreme, Participation, SubmissionResult, Verification};
pub(crate) use robustness::{Robustness, WeaknessKind};
pub(crate) use samples::SampleFinding;
pub(crate) use selection::Selection;
pub(crate) use time_limit::LimitOrigin;
pub(crate) use verifier::{VerifyOptions, build_jury, verify};
