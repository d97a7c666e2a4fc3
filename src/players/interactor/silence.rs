//! When both sides are silent, finds out whether the interactor is the cause.

use super::explain::{jury_error, stopped};
use super::running::Running;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::process::Reaction;
use crate::session::{Ruling, Suspicion};
use crate::transcript::{Events, Kind, Mark};

/// Both were seen to wait for input. Gives a ruling if it holds its output back.
pub(super) fn in_a_stall(running: &mut Running, events: &Events) -> Option<Ruling> {
    let cause = match missing_newline(events) {
        Some(cause) => cause,
        None if !running.has_not_replied() || running.holds_part_of_a_line() => return None,
        None => missing_flush(&running.child.react_to_end_of_file())?,
    };
    let message = format!("the solver waits for the interactor, which waits for input; {cause}");
    Some(Ruling { objected: true, ..Ruling::new(Verdict::Deadlock, message) })
}

/// The same where neither could be seen into.
pub(super) fn suspicion(running: &mut Running, events: &Events) -> Suspicion {
    let hint = match missing_newline(events) {
        Some(cause) => Some(cause),
        None if !running.has_not_replied() || running.holds_part_of_a_line() => None,
        None => match running.child.react_to_end_of_file() {
            Reaction::Sleep => return Suspicion::Certain(hang(running)),
            Reaction::None => Some("it did not end when its input was closed, so it may hang".to_owned()),
            reaction => missing_flush(&reaction),
        },
    };
    hint.map_or(Suspicion::None, Suspicion::Hint)
}

pub(super) fn hang(running: &Running) -> Ruling {
    stopped(jury_error(running.hanging()))
}

fn missing_newline(events: &Events) -> Option<String> {
    let last = events.iter().next_back()?;
    let is_unended = last.kind == Kind::Jury && events.has_mark(events.len(), Mark::NoNewline);
    if !is_unended || last.line.trim_ascii().is_empty() {
        return None;
    }
    Some(format!("it wrote {} with no newline after it", quoted(last.line)))
}

fn missing_flush(reaction: &Reaction) -> Option<String> {
    match reaction {
        Reaction::Line(line) if line.trim_ascii() != b"-1" => Some(format!(
            "its {} came only once its input was closed, so either it did not flush, or it reads too much",
            quoted(line)
        )),
        _ => None,
    }
}
