//! What the scripts are told about a run. `scripts/run.js` reads it.

use std::ops::Range;

use serde::Serialize;
use similar::{DiffOp, DiffTag};

use crate::base::text::{clipped, is_space, tokens};
use crate::ops::report::Report;
use crate::session::Spot;
use crate::transcript::Events;
use crate::turns::{Exchange, Role};

/// Room for the longest legal message of a built-in problem, but not for a flood.
const MESSAGE_CHARS: usize = 200_000;

#[derive(Serialize)]
pub(super) struct RunData<'a> {
    /// The built-in problem to draw, if `n` is a size that it can have.
    pub picture: Option<&'static str>,
    n: Option<usize>,
    secret: Option<&'a [usize]>,
    /// The index of the exchange at fault.
    pub fault: Option<usize>,
    culprit: Option<Culprit>,
    message: String,
    /// This and the next two have an entry for each exchange.
    kinds: String,
    solver: Vec<String>,
    jury: Vec<String>,
}

/// The token at fault, counted from 0 among its speaker's in that exchange.
#[derive(Serialize)]
struct Culprit {
    speaker: &'static str,
    token: usize,
}

/// A stretch of rows: how many exchanges each run has in it, and whether they agree.
#[derive(Serialize)]
pub(super) struct Stretch {
    pub same: bool,
    pub lengths: Vec<usize>,
}

impl From<&DiffOp> for Stretch {
    fn from(step: &DiffOp) -> Self {
        Self {
            same: step.tag() == DiffTag::Equal,
            lengths: vec![step.old_range().len(), step.new_range().len()],
        }
    }
}

impl<'a> RunData<'a> {
    pub fn new(report: &'a Report) -> Self {
        let transcript = &report.run.transcript;
        let exchanges = report.run.exchanges();
        let spot = report.run.judgement.spot.as_ref();
        let located = spot.and_then(|spot| exchanges.iter().position(|it| speaker_of(it, spot).is_some()));
        // A fault with no line of its own, such as a crash, lies where the conversation ends.
        let fault = located.or(exchanges.len().checked_sub(1)).filter(|_| !report.verdict().passes());
        let at_fault = fault.and_then(|index| exchanges.get(index));
        let text = |lines| message_text(&transcript.events, lines);
        Self {
            picture: report.run.n().and(report.run.problem.picture),
            n: report.run.n(),
            secret: transcript.case.instance.secret_values(),
            fault,
            culprit: at_fault
                .zip(spot)
                .and_then(|(exchange, spot)| culprit(&transcript.events, exchange, spot)),
            message: clipped(&report.run.judgement.message, 600),
            kinds: exchanges.iter().map(kind_letter).collect(),
            solver: exchanges.iter().map(|exchange| text(exchange.solver_events())).collect(),
            jury: exchanges.iter().map(|exchange| text(exchange.jury_events())).collect(),
        }
    }

    pub fn exchanges(&self) -> usize {
        self.kinds.len()
    }

    pub fn has_answer(&self) -> bool {
        self.kinds.contains('a')
    }

    /// This and the next decide how the list shares its width.
    pub fn has_long_queries(&self) -> bool {
        self.solver.iter().zip(&self.jury).any(|(query, reply)| query.len() > 15 && !reply.is_empty())
    }

    pub fn has_long_replies(&self) -> bool {
        self.jury.iter().skip(1).any(|reply| reply.len() > 4)
    }
}

/// Who said the line at `spot`, and all their lines in this exchange.
fn speaker_of(exchange: Exchange, spot: &Spot) -> Option<(&'static str, Range<usize>)> {
    let sides = [("solver", exchange.solver_events()), ("jury", exchange.jury_events())];
    sides.into_iter().find(|(_, lines)| lines.contains(&spot.event))
}

fn culprit(events: &Events, exchange: Exchange, spot: &Spot) -> Option<Culprit> {
    let (speaker, lines) = speaker_of(exchange, spot)?;
    let earlier = events.range(lines.start..spot.event).map(|event| event.line);
    let through_first_byte = events.get(spot.event).line.get(..=spot.bytes.as_ref()?.start)?;
    let token = earlier.chain([through_first_byte]).flat_map(tokens).count().checked_sub(1)?;
    Some(Culprit { speaker, token })
}

fn kind_letter(exchange: Exchange) -> char {
    match exchange.role() {
        Role::Query => 'q',
        Role::NextPass => 'p',
        Role::Opening => 'o',
        _ if exchange.looks_like_answer() => 'a',
        _ => 'm',
    }
}

/// Tabs and CRs become spaces and not `\t` and `\r`, so that the scripts see the referee's tokens.
fn message_text(events: &Events, lines: Range<usize>) -> String {
    let mut text = String::new();
    for event in events.range(lines) {
        if !text.is_empty() {
            text.push('\n');
        }
        if text.len() >= MESSAGE_CHARS {
            return text + "…";
        }
        let line: Vec<u8> = event.line.iter().map(|&byte| if is_space(byte) { b' ' } else { byte }).collect();
        text += &clipped(line.trim_ascii_end(), MESSAGE_CHARS);
    }
    text
}
