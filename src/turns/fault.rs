//! Something wrong in the lines of a conversation, and where.

use std::ops::Range;

use super::Position;
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::rules::{Excerpt, RulesError};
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
    pub test: Option<usize>,
    /// Who broke a form or a budget, if that is what this is.
    pub breach: Option<Breach>,
    pub rule: Option<Box<Excerpt>>,
    /// An event, and how many of that side's tokens to pass from its start.
    pub token: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breach {
    Solver,
    Jury,
}

/// Why forms can be read no further.
pub(crate) enum Stoppage {
    Fault(Box<Fault>),
    Rules(Box<RulesError>),
}

impl From<Fault> for Stoppage {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<Box<RulesError>> for Stoppage {
    fn from(error: Box<RulesError>) -> Self {
        Self::Rules(error)
    }
}

impl Stoppage {
    pub(super) fn at(self, event: usize) -> Self {
        match self {
            Self::Fault(fault) => fault.at(event, 0).into(),
            rules => rules,
        }
    }

    pub fn event(&self) -> usize {
        match self {
            Self::Fault(fault) => fault.event(),
            Self::Rules(_) => 0,
        }
    }
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            query: None,
            test: None,
            breach: None,
            rule: None,
            token: None,
        }
    }

    pub fn illegal_query(number: usize, flaw: &str) -> Self {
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

    pub fn by_the_solver(self, position: Position) -> Self {
        Self { breach: Some(Breach::Solver), query: position.query(), test: Some(position.test), ..self }
    }

    pub fn by_the_jury(self, position: Position) -> Self {
        Self { breach: Some(Breach::Jury), ..self.by_the_solver(position) }
    }

    pub(super) fn against(self, rule: &Excerpt) -> Self {
        Self { rule: Some(Box::new(rule.clone())), ..self }
    }

    /// Among the faults that forms find, only a reply that says wrong is nobody's breach.
    pub fn is_in_a_jurys_line(&self) -> bool {
        self.breach == Some(Breach::Jury) || self.breach.is_none() && self.verdict == Verdict::WrongAnswer
    }

    pub fn in_query(self, number: usize) -> Self {
        Self { query: Some(number), ..self }
    }

    pub fn at(self, event: usize, token: usize) -> Self {
        Self { token: Some((event, token)), ..self }
    }

    pub fn event(&self) -> usize {
        self.token.map_or(usize::MAX, |(event, _)| event)
    }

    pub fn spot(&self, events: &Events) -> Option<Spot> {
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
