//! Every problem as one kind of value, and the catalogue that finds it by name.

mod definition;
mod lookup;

pub(crate) use definition::{ProblemDef, needs_a_model};
pub(crate) use lookup::Catalogue;
