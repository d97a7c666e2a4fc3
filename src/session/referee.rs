//! The referee: incremental, free of I/O, and the same for a live run and a stored one.

use std::sync::Arc;

use super::{Completed, Fault, Numbers};
use crate::base::limits::{BLANK_LINES, CONVERSATION_BYTES, CONVERSATION_LINES, MIB, WIRE_LINE_BYTES};
use crate::base::text::first_mark;
use crate::base::verdict::Verdict;
use crate::problem::{Form, Problem, Subtask};
use crate::transcript::{CaseSpec, Event, Events, Kind};
use crate::turns::{Counter, Exchanges, Headway, QueryRule};

/// What a problem lets each side say.
#[derive(Clone)]
pub(crate) enum Grammar<'a> {
    Sized(SizedRules<'a>),
}

/// The forms of a [`Problem`], which follow from the `n` that the jury opens with.
#[derive(Clone, Copy)]
pub(crate) struct SizedRules<'a> {
    pub problem: &'a dyn Problem,
    /// Why an `n` inside the problem's range still has no secret.
    pub check_size: fn(usize) -> Result<(), String>,
    pub subtasks: &'static [Subtask],
}

/// What a conversation is held to. With no grammar, that is only the budget.
#[derive(Clone, Default)]
pub(crate) struct Rules<'a> {
    pub grammar: Option<Grammar<'a>>,
    pub subtask: Option<usize>,
    /// Replaces the problem's own budget.
    pub budget: Option<usize>,
    pub query_rule: QueryRule,
}

impl<'a> Rules<'a> {
    pub fn new(grammar: Option<Grammar<'a>>, case: &CaseSpec) -> Self {
        let query_rule = QueryRule::new(case.query_prefix.as_deref());
        Self { grammar, subtask: case.instance.subtask, budget: case.budget, query_rule }
    }

    pub fn read(&self, events: &Arc<Events>) -> Reading {
        let mut referee = Referee::new(self.clone());
        for event in events.iter() {
            referee.see(event);
        }
        referee.finish(Arc::clone(events))
    }
}

/// All that the lines alone say of a conversation.
pub(crate) struct Reading {
    pub exchanges: Exchanges,
    pub numbers: Option<Numbers>,
    pub fault: Option<Fault>,
    /// What is missing, if the conversation simply ends here.
    pub shortfall: Option<Fault>,
    pub queries: usize,
    /// The number of the query that the last message is, or would be with a reply.
    pub awaited_query: usize,
    pub budget: Option<usize>,
    pub own_budget: Option<usize>,
}

impl Reading {
    pub fn first_fault(self) -> Option<Fault> {
        self.fault.or(self.shortfall)
    }
}

pub(super) struct Referee<'a> {
    rules: Rules<'a>,
    counter: Counter,
    numbers: Option<Numbers>,
    own_budget: Option<usize>,
    fault: Option<Fault>,
    /// Past the budget the lines can still be read and counted; past any other fault they can't.
    gave_up: bool,
    queries: usize,
    seen: usize,
    bytes: usize,
    blank_lines: usize,
}

impl<'a> Referee<'a> {
    pub fn new(rules: Rules<'a>) -> Self {
        Self {
            counter: Counter::new(rules.query_rule.clone()),
            rules,
            numbers: None,
            own_budget: None,
            fault: None,
            gave_up: false,
            queries: 0,
            seen: 0,
            bytes: 0,
            blank_lines: 0,
        }
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub fn numbers(&self) -> Option<&Numbers> {
        self.numbers.as_ref()
    }

    pub fn headway(&self) -> Headway {
        self.counter.headway()
    }

    /// Whether the rules leave the jury nothing more to say.
    pub fn is_answered(&self) -> bool {
        self.numbers.as_ref().is_some_and(|numbers| numbers.answer().is_some())
    }

    /// What the jury says to the fault just found.
    pub fn refusal(&self) -> Option<&'a str> {
        match (&self.rules.grammar, self.fault.as_ref()?.verdict) {
            (Some(Grammar::Sized(rules)), Verdict::IllegalQuery | Verdict::OverBudget) => {
                rules.problem.refusal()
            }
            _ => None,
        }
    }

    pub fn expecting(&self) -> String {
        match &self.numbers {
            Some(numbers) => numbers.expecting(),
            None => "the solver's next line".to_owned(),
        }
    }

    pub fn see(&mut self, event: Event) -> Completed {
        let index = self.seen;
        self.seen += 1;
        self.counter.see(index, event);
        if self.gave_up {
            return Completed::Nothing;
        }
        match self.read(event, index) {
            Ok(completed) => completed,
            Err(fault) => {
                self.gave_up = true;
                self.queries = self.queries.max(fault.query.unwrap_or(0));
                self.fault.get_or_insert(fault);
                Completed::Nothing
            }
        }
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
            let message = format!("the conversation passed the limit of {limit}");
            return Err(Fault::new(Verdict::OverBudget, message));
        }
        Ok(())
    }

    fn read(&mut self, event: Event, index: usize) -> Result<Completed, Fault> {
        self.check_size(event, index)?;
        let Some(Grammar::Sized(rules)) = self.rules.grammar else {
            if self.counter.queries() > self.queries {
                self.count_query(self.counter.last_start());
            }
            return Ok(Completed::Nothing);
        };
        let jury_error = |message: &str| Err(Fault::new(Verdict::JuryError, message).at(index, 0));
        match (event.kind, &mut self.numbers) {
            (Kind::NextPass, _) => return jury_error("this problem has only one pass"),
            (Kind::Jury, Some(numbers)) => numbers.jury_line(index, event.line)?,
            (_, Some(numbers)) => {
                let completed = numbers.solver_line(rules.problem, index, event.line)?;
                if numbers.queries() > self.queries {
                    self.count_query(index);
                }
                return Ok(completed);
            }
            _ if first_mark(event.line).is_none() => {}
            (Kind::Jury, None) => self.open(rules, event.line).map_err(|fault| fault.at(index, 0))?,
            _ => return jury_error("the jury must open with a line holding n"),
        }
        Ok(Completed::Nothing)
    }

    fn open(&mut self, rules: SizedRules, line: &[u8]) -> Result<(), Fault> {
        let impossible =
            |flaw| Fault::new(Verdict::Inconsistent, format!("the opening is impossible: {flaw}"));
        let n = Form::named(&["n"], rules.problem.sizes()).read(0, line.trim_ascii()).map_err(impossible)?;
        (rules.check_size)(n).map_err(impossible)?;
        self.own_budget = Some(match self.rules.subtask {
            Some(number) => (rules.subtasks[number - 1].budget)(n),
            None => rules.problem.budget(n),
        });
        self.numbers = Some(Numbers::new(rules.problem, n));
        Ok(())
    }

    fn count_query(&mut self, event: usize) {
        self.queries += 1;
        if let Some(budget) = self.rules.budget.or(self.own_budget)
            && self.queries > budget
            && self.fault.is_none()
        {
            let message = format!("query {} is over the budget of {budget}", self.queries);
            self.fault = Some(Fault::new(Verdict::OverBudget, message).in_query(self.queries).at(event, 0));
        }
    }

    pub fn finish(self, events: Arc<Events>) -> Reading {
        let shortfall = match (&self.numbers, &self.rules.grammar) {
            (Some(numbers), _) => numbers.shortfall(),
            (None, Some(_)) => Some(Fault::new(Verdict::JuryError, "the jury never opens with n")),
            (None, None) => None,
        };
        Reading {
            awaited_query: self.queries + usize::from(self.counter.has_query_in_waiting()),
            exchanges: self.counter.finish(events),
            numbers: self.numbers,
            fault: self.fault,
            shortfall,
            queries: self.queries,
            budget: self.rules.budget.or(self.own_budget),
            own_budget: self.own_budget,
        }
    }
}
