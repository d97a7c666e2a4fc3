//! The programs of a package, which the Python side writes from the forms and the author's own functions.

use super::program::RulesProgram;
use super::worker::CHANCE;
use crate::base::error::{Error, Result};
use crate::model::PackedPrograms;

/// Each imports only those before it.
const WRITERS: [(&str, &str); 7] = [
    ("pack_code", include_str!("pack/pack_code.py")),
    ("pack_author", include_str!("pack/pack_author.py")),
    ("pack_messages", include_str!("pack/pack_messages.py")),
    ("pack_course", include_str!("pack/pack_course.py")),
    ("pack_validator", include_str!("pack/pack_validator.py")),
    ("pack_statement", include_str!("pack/pack_statement.py")),
    ("pack_programs", include_str!("pack/pack_programs.py")),
];
const PARTS: [&str; 3] = [CHANCE, include_str!("pack/parts_talking.py"), include_str!("pack/parts_main.py")];

pub(super) fn programs(program: &RulesProgram, title: &str, wants_testlib: bool) -> Result<PackedPrograms> {
    program
        .ask(&("pack", WRITERS, &program.forms.source.text, title, PARTS, wants_testlib))?
        .map_err(Error::new)
}
