//! A message that has passed its form, and where in the conversation it stands.

use std::fmt;
use std::sync::Arc;

use crate::rules::{Item, MoveKind, Value};

/// Which of the rules' forms a message has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Tests,
    Opening,
    Prompt,
    Setup,
    /// An index into the moves.
    Move(usize),
    /// To the earliest move that has none yet.
    Reply,
    /// The jury has ended the test without a word.
    TestEnds,
}

#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub part: Part,
    /// The index of its shape, and the items of its form.
    pub shape: usize,
    pub items: Arc<[Item]>,
    pub values: Vec<Value>,
    /// The event in which it starts.
    pub event: usize,
    /// A reply has that of its move.
    pub position: Position,
    /// What a move was charged.
    pub cost: usize,
}

impl Message {
    pub fn named_values(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.items.iter().filter_map(Item::field).map(|field| &field.name).zip(&self.values)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    /// From 0, and whether the rules have several.
    pub pass: usize,
    pub has_passes: bool,
    /// How many tests the earlier passes had together.
    pub earlier_tests: usize,
    /// From 1 in each pass; 0 before the first.
    pub test: usize,
    /// How many there are, if the rules have `tests`.
    pub tests: Option<usize>,
    /// `None` for what the jury says unasked.
    pub kind: Option<MoveKind>,
    /// Queries begun so far, in the whole run and in this test.
    pub queries: usize,
    pub queries_in_test: usize,
}

impl Position {
    /// Its number in the whole run, if this is a query.
    pub fn query(&self) -> Option<usize> {
        if self.kind == Some(MoveKind::Query) { Some(self.queries) } else { None }
    }

    /// The test's number when those of all passes are counted in a row.
    pub fn section(&self) -> usize {
        self.earlier_tests + self.test
    }

    /// "pass 2, test 3 of 40, ", without what the rules have only one of.
    pub fn test_prefix(&self) -> String {
        let pass = if self.has_passes { format!("pass {}, ", self.pass + 1) } else { String::new() };
        match self.tests {
            Some(tests) if self.test > 0 => format!("{pass}test {} of {tests}, ", self.test),
            _ => pass,
        }
    }

    /// "query 8" or "the answer".
    pub fn move_name(&self) -> String {
        match self.kind {
            Some(MoveKind::Query) => format!("query {}", self.queries_in_test),
            Some(MoveKind::Answer) => "the answer".to_owned(),
            Some(MoveKind::Setup) => "the setup".to_owned(),
            None => "the opening".to_owned(),
        }
    }
}

/// "test 3 of 40, query 8".
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.test_prefix(), self.move_name())
    }
}
