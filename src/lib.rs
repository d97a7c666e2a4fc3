//! Record, replay, check and diff the conversations of interactive problems.
//!
//! Most people want the `toolkit` command. The library is for testing a Rust solver from
//! `cargo test`, against a [built-in problem](builtin) or one that implements [`Problem`].
//!
//! ```
//! use toolkit::{Jury, Stop, Verdict};
//!
//! /// Solves `shuffle` at n = 2. A reply is the index of a word: 0 for `<`, 1 for `>`.
//! fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
//!     let swapped = jury.ask(&[1, 2])?[0] == 1;
//!     Ok(if swapped { vec![2, 1] } else { vec![1, 2] })
//! }
//!
//! let run = toolkit::run(toolkit::builtin("shuffle")?, 2, &[2, 1], solve)?;
//! assert_eq!((run.verdict(), run.queries()), (Verdict::Accepted, 1));
//! # Ok::<(), toolkit::Error>(())
//! ```
//!
//! `examples/new_problem.rs` defines a problem of its own.

#![warn(missing_docs)]

#[cfg(not(unix))]
compile_error!("toolkit needs a Unix system; on Windows, use WSL");

mod api;
mod base;
mod builtins;
mod catalogue;
mod cli;
#[cfg(any(fuzzing, clippy))]
#[doc(hidden)]
pub mod fuzz;
mod model;
mod ops;
mod package;
mod players;
mod problem;
mod process;
mod project;
mod render;
mod rules;
mod session;
mod transcript;
mod turns;

pub use api::{builtin, check, run};
pub use base::error::Error;
pub use base::verdict::Verdict;
#[doc(hidden)]
pub use cli::main as cli_main;
pub use ops::run::Run;
pub use problem::{Flaw, Form, Jury, Problem, Stop};
