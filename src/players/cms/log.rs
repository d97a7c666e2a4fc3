//! The bytes between the manager and one solver, cut into lines.

use super::link::End;
use crate::base::limits::WIRE_LINE_BYTES;
use crate::transcript::{Event, Events, Kind, Mark};

/// A program's output buffer that fills up cuts a line anywhere.
const BUFFER_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct LineLog {
    pub events: Events,
    pub bytes: usize,
    /// Nothing more is written down.
    pub is_full: bool,
    pub manager_lines: usize,
    /// By [`End`]: the start of a line.
    unfinished: [Vec<u8>; 2],
    /// By [`End`]: that start came as a short write, so it is a whole message, as in a binary protocol.
    was_flushed: [bool; 2],
    pub watcher: Option<fn(Event)>,
}

impl LineLog {
    pub fn add(&mut self, end: End, bytes: &[u8]) {
        if self.is_full {
            return;
        }
        if self.was_flushed[end.other() as usize] {
            self.finish_line(end.other());
        }
        self.was_flushed[end as usize] = bytes.len() < BUFFER_BYTES;
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished[end as usize].extend_from_slice(part);
            if part.ends_with(b"\n") || self.unfinished[end as usize].len() > WIRE_LINE_BYTES / 2 {
                self.finish_line(end);
            }
        }
    }

    pub fn finish_line(&mut self, end: End) {
        let text = &mut self.unfinished[end as usize];
        if text.is_empty() {
            return;
        }
        let kind = if end == End::Manager { Kind::Jury } else { Kind::Solver };
        let event = Event { kind, line: text.strip_suffix(b"\n").unwrap_or(text) };
        if let Some(watcher) = self.watcher {
            watcher(event);
        }
        self.bytes += event.stored_size();
        self.manager_lines += usize::from(end == End::Manager);
        self.events.push(event.kind, event.line);
        if !text.ends_with(b"\n") {
            self.events.mark(Mark::NoNewline);
        }
        text.clear();
    }
}
