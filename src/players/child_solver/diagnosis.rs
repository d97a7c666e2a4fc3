//! Says why a solver has fallen silent, from what an end of file brings out of it.

use crate::base::text::quoted;
use crate::process::{Child, Reaction};

pub(super) struct Diagnosis {
    /// It spoke or ended at the end of file, as one does that waits for input.
    pub has_reacted: bool,
    /// What it left undone, if it was waiting.
    pub cause: String,
}

/// This ends the solver.
pub(super) fn diagnose(solver: &mut Child) -> Diagnosis {
    let unread = solver.lines.unread().to_vec();
    let reaction = solver.react_to_end_of_file();
    let cause = match &reaction {
        _ if !unread.trim_ascii().is_empty() => {
            format!("the solver wrote {} with no newline after it", quoted(&unread))
        }
        Reaction::Line(line) => format!(
            "{} came only once its input was closed, so either it did not flush its output, \
             or it reads too much (such as scanf(\"%d\\n\") or sys.stdin.read())",
            quoted(line)
        ),
        Reaction::Exit | Reaction::Sleep | Reaction::None => {
            "its message is too short, it did not flush, or it reads more than the jury sent".to_owned()
        }
    };
    Diagnosis { has_reacted: matches!(reaction, Reaction::Line(_) | Reaction::Exit), cause }
}
