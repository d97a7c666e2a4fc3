//! The outcome of a search: the failure that it found, or what it tried and how close that came.

mod comparison;
mod json;
mod search;
mod text;

pub(crate) use json::json;
pub(crate) use search::Search;
pub(crate) use text::text;
