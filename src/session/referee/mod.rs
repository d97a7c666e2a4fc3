//! The referee: incremental, free of I/O, and the same for a live run and a stored one.

mod fault;
mod truth;

use std::ops::Range;

pub(super) use fault::Fault;

use super::Reading;
use crate::base::limits::{BLANK_LINES, CONVERSATION_BYTES, CONVERSATION_LINES, MIB, WIRE_LINE_BYTES};
use crate::base::text::first_mark;
use crate::base::verdict::{Outcome, Verdict};
use crate::problem::{Builtin, Family, Form, Problem, Subtask};
use crate::transcript::{Event, Events, Kind, QueryRule};

/// What a conversation is held to. With no `problem`, that is only the budget.
#[derive(Clone, Default)]
pub(crate) struct Rules<'a> {
    pub problem: Option<&'a dyn Problem>,
    pub builtin: Option<&'static Builtin>,
    pub subtask: Option<&'static Subtask>,
    /// Replaces the problem's own budget.
    pub budget: Option<usize>,
    pub query_rule: QueryRule,
}

impl Rules<'_> {
    pub fn own_budget(&self, n: usize) -> Option<usize> {
        self.subtask.map(|subtask| (subtask.budget)(n)).or(self.problem.map(|problem| problem.budget(n)))
    }

    /// The only secrets that the subtask has, if it promises a shape.
    pub fn family(&self) -> Option<&'static Family> {
        self.subtask?.only
    }

    /// Judges a stored conversation. `word` is how it ended, where the lines can't show that.
    pub fn judge(&self, events: &Events, secret: Option<&[usize]>, word: Option<Outcome>) -> Judgement {
        let mut referee = Referee::new(self.clone());
        for event in events.iter() {
            referee.see(event);
        }
        referee.close(events, secret, word)
    }
}

pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// Empty when there is nothing to add to the verdict.
    pub message: String,
    pub queries: usize,
    pub budget: Option<usize>,
    /// The problem's own budget, which `budget` may have replaced.
    pub own_budget: Option<usize>,
    pub at_query: Option<usize>,
    pub spot: Option<Spot>,
    /// The conversation as numbers, when the problem's rules are known.
    pub reading: Option<Reading>,
    /// A secret that fits every reply: the given one, else the answer, else one that was found.
    pub witness: Option<Vec<usize>>,
}

/// The event at fault, and the bytes of its line.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub event: usize,
    pub bytes: Option<Range<usize>>,
}

/// What a line of the solver's completed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    More,
    Query,
    Answer,
    Fault,
}

pub(super) struct Referee<'a> {
    rules: Rules<'a>,
    reading: Option<Reading>,
    fault: Option<Fault>,
    /// Past the budget the lines can still be read and counted; past any other fault they can't.
    gave_up: bool,
    queries: usize,
    /// The start of a turn with no mark, which becomes a query if the jury replies.
    unmarked_turn: Option<usize>,
    solver_has_the_floor: bool,
    seen: usize,
    bytes: usize,
    blank_lines: usize,
}

impl<'a> Referee<'a> {
    pub fn new(rules: Rules<'a>) -> Self {
        Self {
            rules,
            reading: None,
            fault: None,
            gave_up: false,
            queries: 0,
            unmarked_turn: None,
            solver_has_the_floor: false,
            seen: 0,
            bytes: 0,
            blank_lines: 0,
        }
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub fn reading(&self) -> Option<&Reading> {
        self.reading.as_ref()
    }

    /// What the jury says to the fault just found.
    pub fn refusal(&self) -> Option<&'a str> {
        let is_refused = matches!(self.fault.as_ref()?.verdict, Verdict::IllegalQuery | Verdict::OverBudget);
        self.rules.problem.filter(|_| is_refused)?.refusal()
    }

    pub fn expecting(&self) -> String {
        self.reading.as_ref().map_or_else(|| "the solver's next line".to_owned(), Reading::expecting)
    }

    pub fn see(&mut self, event: Event) -> Move {
        let index = self.seen;
        self.seen += 1;
        if self.gave_up {
            return Move::Fault;
        }
        let step = self.check_size(event, index).and_then(|()| match self.rules.problem {
            Some(problem) => self.read(problem, event, index),
            None => Ok(self.count(event, index)),
        });
        let step = step.unwrap_or_else(|fault| {
            self.gave_up = true;
            self.queries = self.queries.max(fault.query.unwrap_or(0));
            self.fault.get_or_insert(fault);
            Move::Fault
        });
        if self.has_fault() { Move::Fault } else { step }
    }

    fn check_size(&mut self, event: Event, index: usize) -> Result<(), Fault> {
        self.bytes += event.stored_size();
        if event.kind == Kind::Solver {
            self.blank_lines = if first_mark(event.line).is_none() { self.blank_lines + 1 } else { 0 };
        }
        let illegal = |message| Err(Fault::illegal_query(self.queries + 1, message).at(index, 0));
        if event.kind == Kind::Endless {
            return illegal(format!("the line is longer than the limit of {} MiB", WIRE_LINE_BYTES / MIB));
        }
        if self.blank_lines > BLANK_LINES {
            return illegal(format!("more than {BLANK_LINES} blank lines in a row"));
        }
        if index >= CONVERSATION_LINES || self.bytes > CONVERSATION_BYTES {
            let limit = format!("{CONVERSATION_LINES} lines or {} MiB", CONVERSATION_BYTES / MIB);
            return Err(Fault::new(
                Verdict::OverBudget,
                format!("the conversation passed the limit of {limit}"),
            ));
        }
        Ok(())
    }

    fn read(&mut self, problem: &dyn Problem, event: Event, index: usize) -> Result<Move, Fault> {
        let jury_error = |message: &str| Err(Fault::new(Verdict::JuryError, message).at(index, 0));
        match (event.kind, &mut self.reading) {
            (Kind::NextPass, _) => jury_error("this problem has only one pass"),
            (Kind::Jury, Some(reading)) => reading.jury_line(index, event.line).map(|()| Move::More),
            (_, Some(reading)) => {
                let step = reading.solver_line(problem, index, event.line)?;
                if reading.queries() > self.queries {
                    self.count_query(index);
                }
                Ok(step)
            }
            _ if first_mark(event.line).is_none() => Ok(Move::More),
            (Kind::Jury, None) => self.open(problem, event.line).map_err(|fault| fault.at(index, 0)),
            _ => jury_error("the jury must open with a line holding n"),
        }
    }

    fn open(&mut self, problem: &dyn Problem, line: &[u8]) -> Result<Move, Fault> {
        let impossible =
            |flaw| Fault::new(Verdict::Inconsistent, format!("the opening is impossible: {flaw}"));
        let n = Form::named(&["n"], problem.sizes()).read(0, line.trim_ascii()).map_err(impossible)?;
        self.rules.builtin.map_or(Ok(()), |builtin| builtin.validate_size(n)).map_err(impossible)?;
        self.rules.budget = self.rules.budget.or(self.rules.own_budget(n));
        self.reading = Some(Reading::new(problem, n));
        Ok(Move::More)
    }

    /// Counts the queries of a problem whose rules are not known.
    fn count(&mut self, event: Event, index: usize) -> Move {
        let rule = &self.rules.query_rule;
        match event.kind {
            Kind::NextPass => (self.unmarked_turn, self.solver_has_the_floor) = (None, false),
            _ if first_mark(event.line).is_none() => {}
            Kind::Jury => {
                self.solver_has_the_floor = false;
                if let Some(start) = self.unmarked_turn.take() {
                    self.count_query(start);
                }
            }
            _ => {
                let is_query = rule.marks_query(event.line);
                if is_query || rule.marks_answer(event.line) {
                    self.unmarked_turn = None;
                } else if !self.solver_has_the_floor && rule.counts_replied_turns() {
                    self.unmarked_turn = Some(index);
                }
                self.solver_has_the_floor = true;
                if is_query {
                    self.count_query(index);
                }
            }
        }
        Move::More
    }

    fn count_query(&mut self, event: usize) {
        self.queries += 1;
        if let Some(budget) =
            self.rules.budget.filter(|&budget| self.queries > budget && self.fault.is_none())
        {
            let message = format!("query {} is over the budget of {budget}", self.queries);
            self.fault = Some(Fault::new(Verdict::OverBudget, message).in_query(self.queries).at(event, 0));
        }
    }

    pub fn answer_differs_from(&self, secret: &[usize]) -> bool {
        let known = self.rules.problem.zip(self.reading.as_ref());
        known.is_some_and(|(problem, reading)| truth::answer_fault(problem, reading, Some(secret)).is_some())
    }

    /// The first fault in the lines; else how the run was cut short; else what is missing.
    pub fn close(self, events: &Events, secret: Option<&[usize]>, word: Option<Outcome>) -> Judgement {
        let Self { rules, reading, fault, queries, .. } = self;
        let (witness, untruth) = match rules.problem.zip(reading.as_ref()) {
            Some((problem, reading)) => truth::examine(problem, &rules, reading, secret),
            None => (None, None),
        };
        let in_the_lines = [untruth, fault].into_iter().flatten().min_by_key(Fault::event);
        let cut_short = word.clone().filter(|word| !word.verdict.passes()).map(|word| Fault {
            query: (word.verdict == Verdict::Unanswered)
                .then(|| queries + usize::from(self.unmarked_turn.is_some())),
            ..Fault::new(word.verdict, word.message)
        });
        let missing = || match &reading {
            Some(reading) => reading.shortfall(),
            None => rules.problem.map(|_| Fault::new(Verdict::JuryError, "the jury never opens with n")),
        };
        let passed = || match word {
            Some(word) if word.verdict == Verdict::Accepted && events.is_empty() => {
                Fault::new(Verdict::JuryError, "the jury accepted, though neither side said anything")
            }
            Some(word) if rules.problem.is_none() => Fault::new(word.verdict, word.message),
            _ => Fault::new(if rules.problem.is_some() { Verdict::Accepted } else { Verdict::Unjudged }, ""),
        };
        let finding = in_the_lines.or(cut_short).or_else(missing).unwrap_or_else(passed);
        Judgement {
            verdict: finding.verdict,
            queries,
            budget: rules.budget,
            own_budget: reading.as_ref().and_then(|reading| rules.own_budget(reading.n)),
            at_query: finding.query,
            spot: finding.spot(events),
            message: finding.message,
            reading,
            witness,
        }
    }
}
