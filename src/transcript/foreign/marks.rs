//! What the formats that are made of lines have in common.

use crate::base::text::first_mark;
use crate::transcript::{Event, Events, Kind};

/// The line between two passes, in every format that is made of lines.
pub(super) const NEXT_PASS: &str = "---";

/// Whether this line or cell is a query or an answer.
pub(super) fn is_marked(text: &str) -> bool {
    text.trim_start().starts_with(['?', '!'])
}

/// The events that a sample shows. There a blank line is layout, so none can be part of the conversation.
pub(super) fn spoken(events: &Events) -> impl Iterator<Item = Event<'_>> + Clone {
    let shown =
        events.iter().filter(|event| event.kind == Kind::NextPass || first_mark(event.line).is_some());
    shown.map(|event| if event.kind == Kind::Endless { Event { kind: Kind::Solver, ..event } } else { event })
}

/// What `side`'s block or column has in the row of this event.
pub(super) fn cell(event: Event<'_>, side: Kind) -> &[u8] {
    match event.kind {
        Kind::NextPass => NEXT_PASS.as_bytes(),
        kind if kind == side => event.line.trim_ascii_end(),
        _ => b"",
    }
}
