//! Child processes: starting, watching and ending them. It knows no problem and no file format.

mod program;

pub(crate) use program::Program;
