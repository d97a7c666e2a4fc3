mod base;
mod problem;
mod problems;
mod process;
mod transcript;

pub use problem::{Flaw, Form, Jury, Problem, Stop};
