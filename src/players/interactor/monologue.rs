//! What an interactor has said since it last heard a line.

use crate::base::limits::{CONVERSATION_BYTES, MIB};
use crate::transcript::Events;

/// The most that it may say without hearing a line.
const MOST_BYTES: usize = CONVERSATION_BYTES / 4;
/// Lines kept of a monologue that passes that.
const SAMPLE: usize = 20;

#[derive(Default)]
pub(super) struct Monologue {
    first_event: usize,
    bytes: usize,
}

impl Monologue {
    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    /// Counts the last event. An error reads on from "the interactor", and then most of it has been dropped.
    pub fn add_last(&mut self, events: &mut Events) -> Result<(), String> {
        let index = events.len() - 1;
        if self.is_empty() {
            self.first_event = index;
        }
        self.bytes += events.get(index).stored_size();
        if self.bytes > MOST_BYTES {
            events.truncate(self.first_event + SAMPLE);
            return Err(format!("wrote more than {} MiB without reading", MOST_BYTES / MIB));
        }
        Ok(())
    }
}
