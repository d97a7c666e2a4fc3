//! A solver that says a recording's lines again, whatever it is told.

use std::time::Duration;

use crate::base::error::Result;
use crate::base::verdict::Outcome;
use crate::session::{Session, SolverPlayer, Until};
use crate::transcript::{Events, Kind, Mark};

const REPLY_PATIENCE: Duration = Duration::from_secs(3);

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

    fn close_if_due(&self, session: &mut Session) {
        if self.events.has_mark(self.next, Mark::SolverCloses) {
            session.pass_on_end_of_file();
        }
    }
}

impl SolverPlayer for Script<'_> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        // Where a jury can't be seen to wait, the recording tells how many of its lines come first.
        let mut jury_keeps_up = true;
        for event in self.events.range(self.next..self.events.len()) {
            self.close_if_due(session);
            self.next += 1;
            match event.kind {
                Kind::NextPass => return Ok(None),
                Kind::Jury if jury_keeps_up => {
                    if !session.has_reply() {
                        session.wait(Until::Reply(REPLY_PATIENCE));
                    }
                    jury_keeps_up = session.next_reply().is_some();
                }
                Kind::Jury => {}
                _ if session.is_over() => return Ok(None),
                kind if self.events.has_mark(self.next, Mark::NoNewline) => {
                    session.say_marked(kind, event.line, Some(Mark::NoNewline));
                }
                kind => session.say(kind, event.line),
            }
        }
        self.close_if_due(session);
        Ok(self.failure.take())
    }
}
