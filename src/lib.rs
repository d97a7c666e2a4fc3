mod base;
mod problem;
mod problems;

pub use problem::{Flaw, Form, Jury, Problem, Stop};
