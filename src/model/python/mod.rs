//! A model in Python: the user's functions, run by their own `python3`.
//!
//! `host/` is the module that they import, with the code that calls them, and that draws and walks their
//! cases. Forms, budgets, the plan of a search, shrinking and the verdict stay on this side.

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
