//! Tells what the writer wrote from what a person wrote or added to.

use std::path::Path;

use super::fields::FIELDS;
use super::syntax;
use crate::base::input::read_text;
use crate::base::output::OutputKind;

pub(crate) const TRANSCRIPT: OutputKind = OutputKind { name: "a transcript", recognises };

fn recognises(path: &Path) -> bool {
    read_text(path).is_ok_and(|text| text.trim().is_empty() || is_recorded(&text))
}

/// Whether this text came from the writer, damaged or not, and has nothing that the next run would drop:
/// no comment, no field that only a person writes, and none that is laid out by hand.
pub(crate) fn is_recorded(text: &str) -> bool {
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    if !has_line("    version: ") || !has_line("    queries: ") || syntax::has_comment(text) {
        return false;
    }
    syntax::field_names(text).all(|span| {
        let name = &text[span.clone()];
        FIELDS.contains(&name) && name != "expect" && text[..span.start].ends_with("\n    ")
    })
}
