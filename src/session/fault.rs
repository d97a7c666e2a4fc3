//! Something wrong in the lines of a conversation, and where.

use std::ops::Range;

use crate::base::text::{counted, tokens};
use crate::base::verdict::Verdict;
use crate::transcript::Events;

/// The event at fault, and the bytes of its line.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub event: usize,
    pub bytes: Option<Range<usize>>,
}

pub(crate) struct Fault {
    pub verdict: Verdict,
    pub message: String,
    pub query: Option<usize>,
    /// An event, and how many of that side's tokens to pass from its start.
    token: Option<(usize, usize)>,
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), query: None, token: None }
    }

    pub fn illegal_query(number: usize, flaw: String) -> Self {
        Self::new(Verdict::IllegalQuery, format!("illegal query {number}: {flaw}")).in_query(number)
    }

    pub fn wrong_answer(message: String) -> Self {
        Self::new(Verdict::WrongAnswer, message)
    }

    /// `index` counts replies from 0.
    pub fn bad_reply(index: usize, flaw: &str) -> Self {
        Self::new(Verdict::Inconsistent, format!("the reply to query {} {flaw}", index + 1))
            .in_query(index + 1)
    }

    pub fn no_answer(queries: usize) -> Self {
        Self::new(
            Verdict::NoAnswer,
            format!("the solver stopped after {}, with no answer", counted(queries, "query")),
        )
    }

    pub fn in_query(self, number: usize) -> Self {
        Self { query: Some(number), ..self }
    }

    pub fn at(self, event: usize, token: usize) -> Self {
        Self { token: Some((event, token)), ..self }
    }

    pub(super) fn event(&self) -> usize {
        self.token.map_or(usize::MAX, |(event, _)| event)
    }

    pub(super) fn spot(&self, events: &Events) -> Option<Spot> {
        let (start, skipped) = self.token?;
        let side = (start..events.len()).filter(|&index| events.get(index).kind == events.get(start).kind);
        let mut spots = side.flat_map(|event| {
            let line = events.get(event).line;
            tokens(line).map(move |token| {
                let offset = token.as_ptr().addr() - line.as_ptr().addr();
                Spot { event, bytes: Some(offset..offset + token.len()) }
            })
        });
        spots.nth(skipped).or(Some(Spot { event: start, bytes: None }))
    }
}
