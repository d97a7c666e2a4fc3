//! A stored run, as every command sees it once it has been read and judged.

use std::sync::Arc;

use super::{Judgement, Ruling};
use crate::base::place::Place;
use crate::base::verdict::Outcome;
use crate::transcript::{Events, Kind, Mark};
use crate::turns::Exchanges;

pub(crate) struct StoredRun {
    pub judgement: Judgement,
    /// All its exchanges, also those past the budget.
    pub exchanges: Exchanges,
    /// The event in which those first break a form.
    pub first_fault: Option<usize>,
    pub precedent: Option<Precedent>,
    /// What befell its solver, if anything did.
    pub mishap: Option<Outcome>,
    /// What the file says that its events don't bear out.
    pub disagreements: Vec<(String, Option<Place>)>,
}

/// A ruling on a recorded run. It holds for any solver that writes the same bytes, and for no other.
pub(crate) struct Precedent {
    pub events: Arc<Events>,
    pub ruling: Ruling,
    /// The jury gave it without waiting for the solver to end.
    pub jury_left: bool,
}

/// Holds a conversation under way to a precedent.
pub(super) struct Follower<'a> {
    precedent: &'a Precedent,
    /// The recorded event to match next. It is never one of the jury's.
    next: usize,
}

impl<'a> Follower<'a> {
    pub fn new(precedent: &'a Precedent) -> Self {
        let recorded = &precedent.events;
        Self { precedent, next: skip_the_jury(recorded, 0) }
    }

    /// Takes the event at `index`. `None` once the solver has written other bytes.
    pub fn follow(self, events: &Events, index: usize) -> Option<Self> {
        let (recorded, event) = (&self.precedent.events, events.get(index));
        if event.kind == Kind::Jury {
            return Some(self);
        }
        if self.next == recorded.len() || recorded.get(self.next) != event {
            return None;
        }
        let ends_early = |events: &Events, index: usize| events.has_mark(index + 1, Mark::NoNewline);
        if ends_early(recorded, self.next) != ends_early(events, index) {
            return None;
        }
        Some(Self { next: skip_the_jury(recorded, self.next + 1), ..self })
    }

    /// The precedent, if the solver has written all that the recorded one did.
    pub fn reached(&self) -> Option<&'a Precedent> {
        if self.next == self.precedent.events.len() { Some(self.precedent) } else { None }
    }
}

fn skip_the_jury(events: &Events, start: usize) -> usize {
    (start..events.len()).find(|&index| events.get(index).kind != Kind::Jury).unwrap_or(events.len())
}
