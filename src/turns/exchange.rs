//! Events grouped into exchanges: a message of the solver's with the jury's reply to it.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::base::text::{push_tokens, tokens};
use crate::transcript::{Event, Events};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// The jury speaks unasked.
    Opening,
    Query,
    Answer,
    /// Any other message of the solver's.
    Message,
    NextPass,
}

/// The events of one exchange, each side's as a range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub role: Role,
    pub solver: (u32, u32),
    pub jury: (u32, u32),
    pub queries_before: u32,
}

/// Two exchanges are equal when their tokens are: spacing, CR and line breaks don't count.
#[derive(Clone, Copy)]
pub(crate) struct Exchange<'a> {
    events: &'a Events,
    span: &'a Span,
}

impl<'a> Exchange<'a> {
    /// Indices of the solver's events; empty for the jury's opening.
    pub fn solver_events(self) -> Range<usize> {
        self.span.solver.0 as usize..self.span.solver.1 as usize
    }

    pub fn jury_events(self) -> Range<usize> {
        self.span.jury.0 as usize..self.span.jury.1 as usize
    }

    /// The solver's lines, then the jury's.
    pub fn lines(self) -> impl Iterator<Item = Event<'a>> + Clone {
        self.events.range(self.solver_events()).chain(self.events.range(self.jury_events()))
    }

    pub fn solver_lines(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.events.range(self.solver_events()).map(|event| event.line)
    }

    pub fn solver_tokens(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.solver_lines().flat_map(tokens)
    }

    pub fn jury_tokens(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.events.range(self.jury_events()).flat_map(|event| tokens(event.line))
    }

    pub fn role(self) -> Role {
        self.span.role
    }

    pub fn is_query(self) -> bool {
        self.role() == Role::Query
    }

    pub fn is_next_pass(self) -> bool {
        self.role() == Role::NextPass
    }

    pub fn is_opening(self) -> bool {
        self.role() == Role::Opening
    }

    /// An answer, or a message with no mark that got no reply.
    pub fn looks_like_answer(self) -> bool {
        self.role() == Role::Answer || self.role() == Role::Message && self.jury_events().is_empty()
    }

    /// The query's number from 1. An answer has the number that the next query would have had,
    /// and the first opening has 0.
    pub fn number(self) -> usize {
        self.span.queries_before as usize + usize::from(!self.is_opening() || self.span.queries_before > 0)
    }

    /// "query 3", "the answer", "the opening" and so on.
    pub fn title(self) -> String {
        match self.role() {
            Role::Query => format!("query {}", self.number()),
            Role::NextPass => "the next pass".to_owned(),
            Role::Opening => "the opening".to_owned(),
            _ if self.looks_like_answer() => "the answer".to_owned(),
            _ => format!("the message after query {}", self.span.queries_before),
        }
    }
}

impl PartialEq for Exchange<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.lines().eq(other.lines())
            || self.is_next_pass() == other.is_next_pass()
                && self.solver_tokens().eq(other.solver_tokens())
                && self.jury_tokens().eq(other.jury_tokens())
    }
}

impl Eq for Exchange<'_> {}

impl Hash for Exchange<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut text = Vec::with_capacity(32);
        self.lines().for_each(|event| push_tokens(&mut text, event.line));
        state.write(&text);
    }
}

/// A conversation, cut into exchanges.
#[derive(Default)]
pub(crate) struct Exchanges {
    events: Arc<Events>,
    spans: Vec<Span>,
}

impl Exchanges {
    pub(super) fn new(events: Arc<Events>, spans: Vec<Span>) -> Self {
        Self { events, spans }
    }

    pub fn events(&self) -> &Arc<Events> {
        &self.events
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, index: usize) -> Option<Exchange<'_>> {
        Some(Exchange { events: &self.events, span: self.spans.get(index)? })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Exchange<'_>> + ExactSizeIterator + Clone {
        self.spans.iter().map(|span| Exchange { events: &self.events, span })
    }
}
