//! The words for each way in which a conversation can break its forms.

use super::{Fault, Part, Position};
use crate::base::text::{counted, quoted};
use crate::base::verdict::Verdict;
use crate::rules::{Forms, MessageForm, MessageReader, MoveKind};

/// Where forms came from. Scripts rely on the verdicts that a `Problem` has always given.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Notation,
    /// The jury must speak first, may put several replies on a line, and is `inconsistent` if one is impossible.
    Trait,
}

impl Dialect {
    pub(super) fn bad_move(self, position: Position, flaw: &str) -> Fault {
        let fault = match (position.kind, self) {
            (Some(MoveKind::Answer), Self::Trait) => Fault::wrong_answer(flaw.to_owned()),
            (Some(MoveKind::Answer), _) => Fault::wrong_answer(format!("{position} breaks its form: {flaw}")),
            (Some(MoveKind::Query), _) if position.tests.is_none() => {
                Fault::illegal_query(position.queries, flaw)
            }
            _ => Fault::new(Verdict::IllegalQuery, format!("{position} is illegal: {flaw}")),
        };
        fault.by_the_solver(position)
    }

    /// For a message that fits no move: the kind of move that it counts as, and its flaw.
    pub(super) fn no_move(self, forms: &Forms, token: &[u8]) -> (MoveKind, String) {
        if self == Self::Trait && token.starts_with(b"!") {
            return (MoveKind::Answer, format!("{} needs a space after the !", quoted(token)));
        }
        let mut starts: Vec<String> = forms.starts.iter().map(|start| start.describe()).collect();
        starts.dedup();
        (MoveKind::Query, format!("expected {}, but found {}", starts.join(" or "), quoted(token)))
    }

    pub(super) fn bad_jury_line(self, part: Part, position: Position, flaw: &str) -> Fault {
        let line = jury_line_name(part, position);
        let fault = match self {
            Self::Notation => Fault::new(Verdict::JuryError, format!("{line} breaks its form: {flaw}")),
            Self::Trait => Fault::new(Verdict::Inconsistent, format!("{line} is impossible: {flaw}")),
        };
        fault.by_the_jury(position)
    }

    pub(super) fn after_the_end(self, position: Position, token: &[u8]) -> Fault {
        let last = match position.tests {
            None if position.kind == Some(MoveKind::Answer) => "the answer".to_owned(),
            None => "the end of the test".to_owned(),
            Some(tests) => format!("the last of {}", counted(tests, "test")),
        };
        Fault::wrong_answer(format!("{} follows {last}", quoted(token)))
            .by_the_solver(Position { kind: None, ..position })
    }

    pub(super) fn cut_short(self, position: Position, form: &MessageForm, reader: &MessageReader) -> Fault {
        let (awaited, rule) = reader.awaited();
        let subject = if self == Self::Trait && position.query().is_none() { "the answer" } else { "it" };
        let flaw = match form.size {
            Some(size) => format!("{subject} ends after {} of its {size} values", reader.values),
            None => format!("{subject} ends before {awaited}"),
        };
        self.bad_move(position, &flaw).against(&rule)
    }

    pub(super) fn never_said(self, part: Part, position: Position) -> Fault {
        let message = match part {
            Part::Reply => format!("{position} has no whole reply"),
            _ if self == Self::Trait => "the jury never opens with n".to_owned(),
            _ => format!("{} is missing or cut short", jury_line_name(part, position)),
        };
        Fault::new(Verdict::JuryError, message).by_the_jury(position)
    }
}

/// "test 3 of 40, the reply to query 8".
pub(crate) fn jury_line_name(part: Part, position: Position) -> String {
    let name = match part {
        Part::Tests => "the jury's first line".to_owned(),
        Part::Opening => "the opening".to_owned(),
        Part::Prompt => format!("the prompt after {}", counted(position.queries_in_test, "query")),
        _ => format!("the reply to {}", position.move_name()),
    };
    position.test_prefix() + &name
}

pub(super) fn no_answer(position: Position) -> Fault {
    let (test, queries) = (position.test_prefix(), counted(position.queries_in_test, "query"));
    let place = if test.is_empty() { String::new() } else { format!("in {test}") };
    Fault::new(Verdict::NoAnswer, format!("the solver stopped {place}after {queries}, with no answer"))
}
