//! Child processes: starting, watching and ending them. It knows no problem and no file format.

pub(crate) mod pin;
mod program;

pub(crate) use program::Program;
