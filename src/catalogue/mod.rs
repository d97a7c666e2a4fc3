//! Every problem as one kind of value, and the catalogue that finds it by name.

mod definition;
mod lookup;
mod rules_file;

pub(crate) use definition::{ProblemDef, needs_a_model};
pub(crate) use lookup::Catalogue;
pub(crate) use rules_file::{is_python, stored_in};
