//! A fast path for the events of a recorded file, which are nearly all of its bytes.
//!
//! It takes only the writer's own layout, with no escapes. `ron` reads everything else.

use super::{Events, Kind};
use crate::base::limits::EVENTS;

/// The text with its list of events emptied, and those events.
pub(super) fn split_off(text: &str) -> Option<(String, Events)> {
    let start = memchr::memmem::find(text.as_bytes(), b"\n    events: [")?;
    // The match could lie inside a comment or a raw string.
    if text[..start].contains("/*") || text[..start].contains("#\"") {
        return None;
    }
    let (head, list) = text.split_at(start + "\n    events: [".len());
    let mut rest = list.as_bytes();
    let mut events = Events::for_file_of(list.len());
    loop {
        rest = rest.strip_prefix(b"\r").unwrap_or(rest);
        let (kind, line) = if let Some(line) = rest.strip_prefix(b"\n        Solver(\"") {
            (Kind::Solver, line)
        } else if let Some(line) = rest.strip_prefix(b"\n        Jury(\"") {
            (Kind::Jury, line)
        } else {
            let is_end = rest.strip_prefix(b"\n    ],")?.trim_ascii() == b")";
            if !is_end || events.len() > EVENTS {
                return None;
            }
            return Some((format!("{head}])"), events));
        };
        let end = memchr::memchr3(b'"', b'\\', b'\n', line)?;
        rest = line[end..].strip_prefix(b"\"),")?;
        events.push(kind, &line[..end]);
    }
}
