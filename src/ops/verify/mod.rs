//! `toolkit verify`: runs every submission of a package on every test, and compares the results with what the
//! package expects.
//!
//! Start at `verifier`, which builds the programs, finds the time limit (`time_limit`), runs the submissions
//! (`runs`, `attempt`) and adds up their scores. It also checks the package itself:
//!
//! - `inputs`: do the tests pass the input validators?
//! - `samples`: would the interactor really have each sample conversation?
//! - `robustness`: does the interactor survive a good run that `ops::mutations` has corrupted?
//! - `testing_tool`: does the contestants' testing tool accept an accepted submission?
//!
//! Everything that was found is in `results`.

mod attempt;
mod inputs;
mod results;
mod robustness;
mod runs;
mod samples;
mod selection;
mod shown_lines;
mod testing_tool;
mod time_limit;
mod verifier;
mod warnings;

pub(crate) use attempt::Attempt;
pub(crate) use inputs::{InputCheck, InputFinding};
pub(crate) use results::{Extreme, Participation, SubmissionResult, Verification};
pub(crate) use robustness::{Robustness, WeaknessKind};
pub(crate) use samples::SampleFinding;
pub(crate) use selection::Selection;
pub(crate) use shown_lines::ShownLines;
pub(crate) use testing_tool::ToolFinding;
pub(crate) use time_limit::LimitOrigin;
pub(crate) use verifier::{VerifyOptions, build_jury, verify};
