//! The handle through which an in-process solver talks. It carries text, so it can't reach the secret.

use std::fmt;

use super::{Form, Problem};
use crate::base::text::{quoted, tokens};

/// The solver's end of a conversation: a session, or standard input and output.
pub(crate) trait Wire {
    /// Sends one message, which may span lines and has no newline at its end.
    fn send(&mut self, message: &[u8]) -> Result<(), Stop>;

    fn receive(&mut self) -> Result<&[u8], Stop>;
}

/// Why a solver gave up before it could answer. Pass it on with `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop(String);

impl Stop {
    /// Gives up for a reason of the solver's own.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    pub(crate) fn contradiction() -> Self {
        Self::new("the jury's replies contradict each other")
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Stop {}

/// The jury, as a solver sees it.
pub struct Jury<'a> {
    wire: &'a mut dyn Wire,
    n: usize,
    query_form: Form,
    reply_form: Form,
    message: Vec<u8>,
    reply: Vec<usize>,
}

impl Jury<'_> {
    /// The size that the jury opened with.
    pub fn n(&self) -> usize {
        self.n
    }

    /// Asks `? query...` and returns the values of the reply.
    pub fn ask(&mut self, query: &[usize]) -> Result<&[usize], Stop> {
        self.message.clear();
        self.message.push(b'?');
        self.query_form.write(query, &mut self.message);
        self.wire.send(&self.message)?;
        receive(self.wire, &self.reply_form, &mut self.reply)?;
        Ok(&self.reply)
    }
}

fn receive(wire: &mut dyn Wire, form: &Form, values: &mut Vec<usize>) -> Result<(), Stop> {
    values.clear();
    while values.len() < form.count() {
        for token in tokens(wire.receive()?) {
            if values.len() == form.count() {
                return Err(Stop::new(format!("the jury sent {} too much", quoted(token))));
            }
            let value = form.read(values.len(), token);
            values.push(value.map_err(|flaw| Stop::new(format!("from the jury, {flaw}")))?);
        }
    }
    Ok(())
}

/// Plays the solver's side: reads `n`, runs `solve`, and sends what it returns as the answer.
pub(crate) fn play(
    problem: &dyn Problem,
    wire: &mut dyn Wire,
    solve: impl FnOnce(&mut Jury) -> Result<Vec<usize>, Stop>,
) -> Result<(), Stop> {
    let mut reply = Vec::new();
    receive(wire, &Form::named(&["n"], problem.sizes()), &mut reply)?;
    let n = reply[0];
    let (query_form, reply_form) = (problem.query_form(n), problem.reply_form(n));
    let answer = solve(&mut Jury { wire, n, query_form, reply_form, message: Vec::new(), reply })?;
    let mut message = vec![b'!'];
    problem.answer_form(n).write(&answer, &mut message);
    wire.send(&message)
}
