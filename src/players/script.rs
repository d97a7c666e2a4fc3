//! A solver that says a recording's lines again, whatever it is told.

use crate::base::error::Result;
use crate::base::verdict::Outcome;
use crate::session::{Session, SolverPlayer};
use crate::transcript::{Events, Kind};

pub(crate) struct Script<'a> {
    events: &'a Events,
    next: usize,
    /// How the recorded solver failed after its last line.
    failure: Option<Outcome>,
}

impl<'a> Script<'a> {
    pub fn new(events: &'a Events, failure: Option<Outcome>) -> Self {
        Self { events, next: 0, failure }
    }
}

impl SolverPlayer for Script<'_> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        for event in self.events.range(self.next..self.events.len()) {
            self.next += 1;
            match event.kind {
                Kind::NextPass => return Ok(None),
                Kind::Jury => {}
                _ if session.is_over() => return Ok(None),
                kind => session.say(kind, event.line),
            }
        }
        Ok(self.failure.take())
    }
}
