//! Where an interactor's wait for input can't be seen, silence has to stand for it.

use std::time::Duration;

use crate::process::PAUSE;
use crate::session::Until;

/// It has said all that it will, if it has been silent for this long.
const QUIET: Duration = Duration::from_millis(50);
/// How long a solver's line is held back for a reply to the one before.
const REPLY: Duration = Duration::from_millis(100);
/// The same for the opening, which also takes the program's start.
const OPENING: Duration = Duration::from_millis(300);
/// Many lines get no reply, as in a long answer. After so many vain waits, none is held back.
const VAIN_WAITS: u32 = 4;

/// What is known of it without a look inside.
#[derive(Clone, Copy)]
pub(super) struct Signs {
    pub has_heard: bool,
    pub has_not_replied: bool,
    pub is_midway: bool,
}

#[derive(Default)]
pub(super) struct Guesswork {
    vain_waits: u32,
}

impl Guesswork {
    /// How long a silence ends this wait. `None` ends it at once.
    pub fn silence_needed(&self, until: Until, signs: Signs) -> Option<Duration> {
        match until {
            Until::Reply(silence) => Some(silence),
            Until::Ready if !signs.has_not_replied || self.vain_waits >= VAIN_WAITS => None,
            _ if signs.is_midway => Some(PAUSE),
            _ if signs.has_not_replied && !signs.has_heard => Some(OPENING),
            Until::Ready => Some(REPLY),
            _ => Some(QUIET),
        }
    }

    pub fn note_a_vain_wait(&mut self) {
        self.vain_waits += 1;
    }
}
