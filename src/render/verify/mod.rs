//! What `verify` found, in each format. They share one table and one account in words.

mod account;
mod json;
mod junit;
mod markdown;
mod sheet;
mod terminal;

pub(crate) use account::{Replayer, Section, SectionLine, headline, outcome, sections};
pub(crate) use json::json_lines;
pub(crate) use junit::junit;
pub(crate) use markdown::markdown;
pub(crate) use sheet::{Cell, Sheet};
pub(crate) use terminal::terminal;
