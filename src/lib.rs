mod base;
mod problem;
mod problems;
mod process;
mod project;
mod transcript;

pub use problem::{Flaw, Form, Jury, Problem, Stop};
