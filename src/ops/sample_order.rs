//! Puts the two sides of a statement's sample in the order that the rules give.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::rules::Forms;
use crate::session::{Referee, Rules};
use crate::transcript::{Events, Kind};

/// Where a reply may be left out, or a pass may end, the forms alone don't say who speaks next.
pub(super) fn is_fixed_by(forms: &Forms) -> bool {
    forms.next_pass.is_none() && forms.replies().all(|reply| reply.silence().is_none())
}

/// `sides` has each side's lines in their own order.
pub(super) fn by_rules(sides: &Events, rules: &Rules, path: &Path) -> Result<Events> {
    let [mut jury, mut solver] = [Kind::Jury, Kind::Solver]
        .map(|side| sides.iter().filter(move |event| event.kind == side).peekable());
    let mut referee = Referee::new(rules.without_budget());
    let mut events = Events::default();
    while !referee.has_fault() {
        let next = if referee.jury_owes().is_some() { jury.next() } else { solver.next() };
        let Some(event) = next else { break };
        events.push(event.kind, event.line);
        referee.see(event);
    }
    // A jury may refuse a fault, or sign off, with one more line. Past that, the order would be a guess.
    if solver.peek().is_none() {
        events.extend(jury.by_ref().take(1));
    }
    let Some(spare) = solver.next().or_else(|| jury.next()) else { return Ok(events) };
    let reading = rules.without_budget().read(&events.into());
    if let Some(error) = reading.error {
        return Err(error);
    }
    let why = reading.first_fault().map_or("the last test has ended".to_owned(), |fault| fault.message);
    let cause = format!("the rules can't put the sample in order from {} on: {why}", quoted(spare.line));
    Err(Error::in_file(path, cause))
}
