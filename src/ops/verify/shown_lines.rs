//! The part of a conversation that a page shows: its two ends, and the lines around a fault.

use crate::base::text::clipped;
use crate::transcript::{Events, Kind};

const FROM_EACH_END: usize = 40;
const AROUND_A_FAULT: usize = 8;
const WIDTH: usize = 160;

#[derive(Clone, Default)]
pub(crate) struct ShownLines {
    /// Each with its index in the conversation.
    pub lines: Vec<(usize, Kind, String)>,
    /// The index of the line at fault.
    pub fault: Option<usize>,
}

impl ShownLines {
    pub(super) fn of(events: &Events, fault: Option<usize>) -> Self {
        let is_shown = |&index: &usize| {
            index < FROM_EACH_END
                || index + FROM_EACH_END >= events.len()
                || fault.is_some_and(|fault| index.abs_diff(fault) <= AROUND_A_FAULT)
        };
        let line = |index| (index, events.get(index).kind, clipped(events.get(index).line, WIDTH));
        Self { lines: (0..events.len()).filter(is_shown).map(line).collect(), fault }
    }
}

/// The index of the event that is this side's line with this number, counting from 0 those that are not blank.
pub(super) fn nth_line(events: &Events, kind: Kind, number: usize) -> Option<usize> {
    let is_said =
        |&index: &usize| events.get(index).kind == kind && !events.get(index).line.trim_ascii().is_empty();
    (0..events.len()).filter(is_said).nth(number)
}
