//! Reads a conversation token by token under a problem's rules, and keeps it as numbers.

use super::Fault;
use crate::base::text::{quoted, tokens};
use crate::base::verdict::Verdict;
use crate::problem::{Form, History, Problem};

/// What a line of the solver's completed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Completed {
    Nothing,
    Query,
    Answer,
}

/// Where the solver is. A message is known by the event that it starts in.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Between,
    InQuery(usize),
    InAnswer(usize),
    Answered(usize),
}

/// What has been said since the jury opened with `n`.
pub(crate) struct Numbers {
    pub n: usize,
    query_form: Form,
    reply_form: Form,
    answer_form: Form,
    phase: Phase,
    /// Whole, legal queries.
    asked: usize,
    queries: Vec<usize>,
    replies: Vec<usize>,
    reply_events: Vec<u32>,
    answer: Vec<usize>,
}

impl Numbers {
    pub(super) fn new(problem: &dyn Problem, n: usize) -> Self {
        Self {
            n,
            query_form: problem.query_form(n),
            reply_form: problem.reply_form(n),
            answer_form: problem.answer_form(n),
            phase: Phase::Between,
            asked: 0,
            queries: Vec::new(),
            replies: Vec::new(),
            reply_events: Vec::new(),
            answer: Vec::new(),
        }
    }

    pub fn history(&self, problem: &dyn Problem) -> History<'_> {
        History::new(problem, self.n, &self.queries, &self.replies)
    }

    /// The answer's values once all have come. They have passed their form, but no other rule.
    pub fn answer(&self) -> Option<&[usize]> {
        matches!(self.phase, Phase::Answered(_)).then_some(&self.answer)
    }

    pub fn last_query(&self) -> &[usize] {
        &self.queries[self.queries.len() - self.query_form.count()..]
    }

    /// Queries begun, whole or not.
    pub(super) fn queries(&self) -> usize {
        self.asked + usize::from(matches!(self.phase, Phase::InQuery(_)))
    }

    pub fn answer_event(&self) -> Option<usize> {
        if let Phase::Answered(event) = self.phase { Some(event) } else { None }
    }

    pub fn reply_event(&self, index: usize) -> usize {
        self.reply_events[index] as usize
    }

    fn replied(&self) -> usize {
        self.replies.len() / self.reply_form.count().max(1)
    }

    fn values_in_query(&self) -> usize {
        self.queries.len() - self.asked * self.query_form.count()
    }

    pub(super) fn solver_line(
        &mut self,
        problem: &dyn Problem,
        event: usize,
        line: &[u8],
    ) -> Result<Completed, Fault> {
        let mut step = Completed::Nothing;
        for (at, token) in tokens(line).enumerate() {
            let number = self.asked + 1;
            let illegal = |number, message| Fault::illegal_query(number, message).at(event, at);
            match self.phase {
                Phase::Between if step == Completed::Query => {
                    return Err(illegal(self.asked, format!("{} follows its last value", quoted(token))));
                }
                Phase::Between if token == b"?" => self.phase = Phase::InQuery(event),
                Phase::Between if token == b"!" => self.phase = Phase::InAnswer(event),
                Phase::Between if token[0] == b'!' => {
                    return Err(Fault::wrong_answer(format!("{} needs a space after the !", quoted(token)))
                        .at(event, at));
                }
                Phase::Between => {
                    self.phase = Phase::InQuery(event);
                    return Err(illegal(
                        number,
                        format!("expected \"?\" or \"!\", but found {}", quoted(token)),
                    ));
                }
                Phase::InQuery(_) => {
                    let value = self.query_form.read(self.values_in_query(), token);
                    self.queries.push(value.map_err(|flaw| illegal(number, flaw))?);
                }
                Phase::InAnswer(_) => {
                    let value = self.answer_form.read(self.answer.len(), token);
                    self.answer.push(value.map_err(|flaw| Fault::wrong_answer(flaw).at(event, at))?);
                }
                Phase::Answered(_) => {
                    return Err(
                        Fault::wrong_answer(format!("{} follows the answer", quoted(token))).at(event, at)
                    );
                }
            }
            match self.phase {
                Phase::InQuery(start) if self.values_in_query() == self.query_form.count() => {
                    let legal = problem.check_query(self.n, self.last_query());
                    legal
                        .map_err(|flaw| Fault::illegal_query(number, flaw.message).at(start, flaw.at + 1))?;
                    (self.asked, self.phase, step) = (number, Phase::Between, Completed::Query);
                }
                Phase::InAnswer(start) if self.answer.len() == self.answer_form.count() => {
                    (self.phase, step) = (Phase::Answered(start), Completed::Answer);
                }
                _ => {}
            }
        }
        Ok(step)
    }

    pub(super) fn jury_line(&mut self, event: usize, line: &[u8]) -> Result<(), Fault> {
        for (at, token) in tokens(line).enumerate() {
            let replied = self.replied();
            if replied == self.asked {
                // Some juries sign off after the answer.
                if self.answer().is_some() {
                    break;
                }
                let message = format!("the jury says {} when no query waits for a reply", quoted(token));
                return Err(Fault::new(Verdict::JuryError, message).at(event, at));
            }
            let index = self.replies.len() - replied * self.reply_form.count();
            if index == 0 {
                self.reply_events.push(event as u32);
            }
            let value = self.reply_form.read(index, token);
            self.replies.push(value.map_err(|flaw| {
                Fault::bad_reply(replied, &format!("is impossible: {flaw}")).at(event, at)
            })?);
        }
        Ok(())
    }

    pub(super) fn expecting(&self) -> String {
        match self.phase {
            Phase::Between => format!("query {} or the answer", self.asked + 1),
            Phase::InQuery(_) => {
                format!("{} of query {}", self.query_form.name_of(self.values_in_query()), self.asked + 1)
            }
            Phase::InAnswer(_) => format!("{} of the answer", self.answer_form.name_of(self.answer.len())),
            Phase::Answered(_) => "the solver to exit".to_owned(),
        }
    }

    /// The fault of a conversation that simply ends here.
    pub(super) fn shortfall(&self) -> Option<Fault> {
        let cut = |had: usize, form: &Form| format!("ends after {had} of its {} values", form.count());
        match self.phase {
            Phase::Between => Some(Fault::no_answer(self.asked)),
            Phase::InQuery(event) => {
                let message = format!("it {}", cut(self.values_in_query(), &self.query_form));
                Some(Fault::illegal_query(self.asked + 1, message).at(event, 0))
            }
            Phase::InAnswer(event) => Some(
                Fault::wrong_answer(format!("the answer {}", cut(self.answer.len(), &self.answer_form)))
                    .at(event, 0),
            ),
            Phase::Answered(event) if self.replied() < self.asked => {
                let number = self.replied() + 1;
                let fault = Fault::new(Verdict::JuryError, format!("query {number} has no whole reply"));
                Some(fault.in_query(number).at(event, 0))
            }
            Phase::Answered(_) => None,
        }
    }
}
