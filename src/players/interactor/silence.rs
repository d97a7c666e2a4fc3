//! When both sides are silent, finds out whether the interactor is the cause.

use super::explain::{jury_error, stopped};
use super::running::Running;
use crate::base::text::{first_mark, quoted, tokens};
use crate::base::verdict::Verdict;
use crate::process::Reaction;
use crate::session::{Ruling, Suspicion, Turn};
use crate::transcript::{Events, Kind, Mark};

/// Words with which a jury greets an end of file, as against a reply that it had held back.
const COMPLAINTS: [&str; 8] = ["eof", "error", "expected", "fail", "invalid", "wrong", "bad", "wa"];

/// Both were seen to wait for input. Gives a ruling if the interactor holds its output back.
pub(super) fn in_a_stall(running: &mut Running, events: &Events) -> Option<Ruling> {
    match suspicion(running, events, Sight::Seen) {
        Suspicion::None => None,
        Suspicion::Hint(cause) => Some(stall(Verdict::Deadlock, &cause)),
        Suspicion::Certain(ruling) => Some(ruling),
    }
}

/// Whether the interactor was seen to wait for input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sight {
    Seen,
    Unseen,
}

/// Closes the interactor's input, if that is needed to tell whether it is the cause.
pub(super) fn suspicion(running: &mut Running, events: &Events, sight: Sight) -> Suspicion {
    if let Some(line) = unended_line(events) {
        let cause = format!("it wrote {} with no newline after it", quoted(line));
        // A space would have ended the token for most solvers, so then the cause may be another.
        return match line.last() {
            Some(b' ') => Suspicion::Hint(cause),
            _ => Suspicion::Certain(stall(Verdict::JuryError, &cause)),
        };
    }
    if !running.has_not_replied() || running.holds_part_of_a_line() {
        return Suspicion::None;
    }
    match (running.child.react_to_end_of_file(), sight) {
        (Reaction::Line(line), _) if line.trim_ascii() != b"-1" => late_line(running, events, &line),
        (Reaction::Sleep, Sight::Unseen) => Suspicion::Certain(hang(running)),
        (Reaction::None, Sight::Unseen) => {
            Suspicion::Hint("it did not end when its input was closed, so it may hang".to_owned())
        }
        _ => Suspicion::None,
    }
}

fn stall(verdict: Verdict, cause: &str) -> Ruling {
    let message = format!("the solver waits for the interactor, which waits for input; {cause}");
    Ruling { objected: true, ..Ruling::new(verdict, message) }
}

/// After too long a silence, one that still computes hangs. One that sleeps may be waiting for the solver.
pub(super) fn leave_if_at_work(running: Option<&Running>) -> Turn {
    match running {
        Some(running) if running.child.is_awake() => Turn::Left(hang(running)),
        _ => Turn::Listening,
    }
}

fn hang(running: &Running) -> Ruling {
    stopped(jury_error(running.hanging()))
}

fn unended_line(events: &Events) -> Option<&[u8]> {
    let last = events.iter().next_back()?;
    let is_unended = last.kind == Kind::Jury && events.has_mark(events.len(), Mark::NoNewline);
    if !is_unended || last.line.trim_ascii().is_empty() {
        return None;
    }
    Some(last.line)
}

/// The line is a reply that was never flushed, unless the solver's message left the interactor reading.
fn late_line(running: &Running, events: &Events, line: &[u8]) -> Suspicion {
    let cause = format!("its {} came only once its input was closed", quoted(line));
    if running.owes_a_reply || !is_complaint(line) && !may_be_unfinished(events) {
        Suspicion::Certain(stall(Verdict::JuryError, &format!("{cause}, so it did not flush")))
    } else {
        Suspicion::Hint(format!("{cause}, so either it did not flush, or it waits for more of the message"))
    }
}

fn is_complaint(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line).to_lowercase();
    text.split(|c: char| !c.is_alphabetic()).any(|word| COMPLAINTS.contains(&word))
}

/// Whether the solver has not just spoken, or said less than in an earlier line that starts alike.
fn may_be_unfinished(events: &Events) -> bool {
    let Some(last) = events.iter().next_back().filter(|last| last.kind == Kind::Solver) else { return true };
    let (mark, length) = (first_mark(last.line), tokens(last.line).count());
    let mut alike = events.iter().filter(|it| it.kind == Kind::Solver && first_mark(it.line) == mark);
    alike.any(|earlier| tokens(earlier.line).count() > length)
}
