//! Events grouped into exchanges: a message of the solver's with the jury's reply to it.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::{Event, Events, Kind};
use crate::base::text::{first_mark, push_tokens, tokens};

/// What counts as a query when no problem's rules say.
///
/// By default: a line that starts with `?`, or any other turn that the jury replies to, unless
/// it starts with `!`. With a prefix: exactly the lines that start with it.
#[derive(Clone, Debug, Default)]
pub(crate) struct QueryRule {
    prefix: Option<Vec<u8>>,
}

impl QueryRule {
    pub fn new(prefix: Option<&str>) -> Self {
        Self { prefix: prefix.map(|prefix| prefix.trim_start().into()) }
    }

    /// Whether this line, not blank, starts a query whatever follows.
    pub fn marks_query(&self, line: &[u8]) -> bool {
        line.trim_ascii_start().starts_with(self.prefix.as_deref().unwrap_or(b"?"))
    }

    pub fn marks_answer(&self, line: &[u8]) -> bool {
        first_mark(line) == Some(b'!') && !self.marks_query(line)
    }

    /// Whether a turn with no mark becomes a query by getting a reply.
    pub fn counts_replied_turns(&self) -> bool {
        self.prefix.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
struct Span {
    solver: (u32, u32),
    jury: (u32, u32),
    queries_before: u32,
    is_query: bool,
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

    pub fn is_query(self) -> bool {
        self.span.is_query
    }

    pub fn is_next_pass(self) -> bool {
        self.lines().next().is_some_and(|event| event.kind == Kind::NextPass)
    }

    pub fn is_opening(self) -> bool {
        self.solver_events().is_empty()
    }

    /// The query's number from 1. An answer has the number that the next query would have had,
    /// and the first opening has 0.
    pub fn number(self) -> usize {
        self.span.queries_before as usize + usize::from(!self.is_opening() || self.span.queries_before > 0)
    }

    /// "query 3", "the answer", "the opening" and so on.
    pub fn title(self) -> String {
        match self.solver_tokens().next() {
            _ if self.is_query() => format!("query {}", self.number()),
            _ if self.is_next_pass() => "the next pass".to_owned(),
            None => "the opening".to_owned(),
            Some(token) if token[0] == b'!' || self.jury_events().is_empty() => "the answer".to_owned(),
            Some(_) => format!("the message after query {}", self.span.queries_before),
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

pub(crate) struct Exchanges<'a> {
    events: &'a Events,
    spans: Vec<Span>,
}

impl<'a> Exchanges<'a> {
    pub fn split(events: &'a Events, rule: &QueryRule) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        // The spans from this one on are still without a reply.
        let mut waiting = 0;
        for (index, event) in (0u32..).zip(events.iter()) {
            if matches!(event.kind, Kind::Solver | Kind::Jury) && first_mark(event.line).is_none() {
                continue;
            }
            let fresh = Span { solver: (index, index + 1), jury: (0, 0), queries_before: 0, is_query: false };
            let is_waiting = waiting < spans.len();
            match (event.kind, spans.last_mut()) {
                (Kind::NextPass, _) => {
                    spans.push(fresh);
                    waiting = spans.len();
                }
                (Kind::Jury, _) if is_waiting => {
                    attach_replies(events, rule, &mut spans[waiting..], index as usize);
                    waiting = spans.len();
                }
                (Kind::Jury, Some(last)) if last.jury.1 > 0 => last.jury.1 = last.jury.1.max(index + 1),
                (Kind::Jury, _) => {
                    spans.push(Span { solver: (index, index), jury: (index, index + 1), ..fresh });
                    waiting = spans.len();
                }
                (_, Some(last))
                    if is_waiting && !rule.marks_query(event.line) && !rule.marks_answer(event.line) =>
                {
                    last.solver.1 = index + 1;
                }
                _ => spans.push(Span { is_query: rule.marks_query(event.line), ..fresh }),
            }
        }
        let mut queries = 0;
        for span in &mut spans {
            span.queries_before = queries;
            queries += u32::from(span.is_query);
        }
        Self { events, spans }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, index: usize) -> Option<Exchange<'_>> {
        self.spans.get(index).map(|span| Exchange { events: self.events, span })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Exchange<'_>> + ExactSizeIterator + Clone {
        self.spans.iter().map(|span| Exchange { events: self.events, span })
    }

    /// The index of the first exchange that differs, or that only one of the two has.
    pub fn first_difference(&self, other: &Exchanges) -> Option<usize> {
        let shared = self.iter().zip(other.iter()).take_while(|(a, b)| a == b).count();
        (shared < self.len().max(other.len())).then_some(shared)
    }
}

/// Hands out the jury's turn that starts at event `start`. A batch of queries with one line of reply
/// each is paired up; otherwise the turn answers the last message.
fn attach_replies(events: &Events, rule: &QueryRule, batch: &mut [Span], start: usize) {
    let turn = (start..events.len()).take_while(|&index| events.get(index).kind == Kind::Jury);
    let replies = turn.filter(|&index| first_mark(events.get(index).line).is_some());
    let skipped = if batch.len() > 1 && replies.clone().count() != batch.len() { batch.len() - 1 } else { 0 };
    for (span, index) in batch[skipped..].iter_mut().zip(replies) {
        span.jury = (index as u32, index as u32 + 1);
    }
    if let Some(last) = batch.last_mut().filter(|_| rule.counts_replied_turns()) {
        last.is_query |= !rule.marks_answer(events.get(last.solver.0 as usize).line);
    }
}
