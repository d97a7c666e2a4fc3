//! A model in Python: the user's functions, run by their own `python3`.
//!
//! `module/` is what they import. `host/` calls them, and draws and walks their cases; `pack/` writes a
//! package's programs. Forms, budgets, the plan of a search, shrinking and the verdict stay on this side.

mod adapter;
mod case_maker;
mod describe;
mod generate;
mod packing;
mod player;
mod program;
mod script;
mod shrink;
mod source;
mod wire;
mod worker;

pub(crate) use adapter::PythonModel;
pub(crate) use case_maker::PythonCases;
pub(crate) use program::{Loaded, load};
pub(crate) use worker::{Hosting, MODULE};
