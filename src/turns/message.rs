//! A message that has passed its form, and where in the conversation it stands.

use std::fmt;

use crate::rules::{MoveKind, Value};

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
}

#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub part: Part,
    pub values: Vec<Value>,
    /// The event in which it starts.
    pub event: usize,
    /// A reply has that of its move.
    pub position: Position,
    /// What a move was charged.
    pub cost: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    /// From 1; 0 before the first.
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

    /// "test 3 of 40, ", or nothing where the rules have one test.
    pub fn test_prefix(&self) -> String {
        match self.tests {
            Some(tests) if self.test > 0 => format!("test {} of {tests}, ", self.test),
            _ => String::new(),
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
