//! An interactor that replies otherwise than it did is no judge of the recorded run.

use super::case::Case;
use super::report::Departure;
use super::stored;
use crate::base::error::Result;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::problem::Protocol;
use crate::transcript::{Events, Kind};
use crate::turns::{Exchanges, Fault};

/// The first reply in `run` that differs from the file's, to the same message.
pub(super) fn changed_reply(case: &Case, protocol: Protocol, run: &Exchanges) -> Result<Option<Fault>> {
    // With a manager, timing can change the order of the two sides' lines, and where they are cut.
    if protocol == Protocol::Cms && replies(&case.file.stored.events).eq(replies(run.events())) {
        return Ok(None);
    }
    let Some(Departure { at, recorded }) = stored::departure(case, run)? else { return Ok(None) };
    let (Some(old), Some(new)) = (recorded.get(at.exchange), run.get(at.exchange)) else { return Ok(None) };
    if !new.is_other_reply_to(old) {
        return Ok(None);
    }
    let [was, is] = [old, new].map(|it| quoted(&it.jury_tokens().collect::<Vec<_>>().join(&b' ')));
    let message = format!("at {} the interactor says {is}, but the recording has {was}", new.title());
    let fault = Fault::new(Verdict::Inconsistent, message).at(new.jury_events().start, 0);
    Ok(Some(if new.is_query() { fault.in_query(new.number()) } else { fault }))
}

fn replies(events: &Events) -> impl Iterator<Item = &u8> {
    events.iter().filter(|event| event.kind == Kind::Jury).flat_map(|event| event.line)
}
