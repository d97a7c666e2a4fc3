//! What `verify` found, in each format. They share one table and one account in words.

mod account;
mod checks;
mod json;
mod junit;
mod markdown;
mod section;
mod sheet;
mod terminal;

pub(crate) use account::{headline, outcome, sections};
pub(crate) use json::json_lines;
pub(crate) use junit::junit;
pub(crate) use markdown::markdown;
pub(crate) use section::{Replayer, Section, SectionLine};
pub(crate) use sheet::{Cell, Sheet};
pub(crate) use terminal::terminal;
