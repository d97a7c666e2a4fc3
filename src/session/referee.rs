//! The referee checks a conversation against the problem's forms and budgets, and counts its queries.
//!
//! It does no I/O and takes one event at a time, so live and stored runs are judged alike. A live run calls
//! `see` for each event and then `finish`; `Rules::read` does both for a stored run. The referee is in one of
//! these states, and only moves down the list:
//!
//! - reading by the forms, with no fault so far;
//! - reading by the forms after a budget was exceeded (`fault` is set): the verdict is fixed, and it only
//!   counts;
//! - counting lines by their marks `?` and `!`, since the problem has no forms or a message broke them
//!   (`broken_at`).
//!
//! Only the first fault is kept. The referee knows no secret, so a model must check that replies and answers
//! are true.

use std::sync::Arc;

use super::{NumberRules, Numbers, Reading, UnderForms};
use crate::base::error::Error;
use crate::base::limits::{BLANK_LINES, CONVERSATION_BYTES, CONVERSATION_LINES, MIB, WIRE_LINE_BYTES};
use crate::base::text::first_mark;
use crate::base::verdict::Verdict;
use crate::rules::Forms;
use crate::transcript::{CaseSpec, Event, Events, Kind, Mark};
use crate::turns::{
    AnswerState, BudgetChoice, Counter, Fault, FormReader, Message, Part, Position, QueryRule, Stoppage,
};

/// The rules that a conversation must follow. With no forms, that is only the budget.
#[derive(Clone, Default)]
pub(crate) struct Rules<'a> {
    pub forms: Option<Arc<Forms>>,
    pub of_numbers: Option<NumberRules<'a>>,
    pub subtask: Option<usize>,
    /// The budget of each test, if a model has worked it out from the secret.
    pub budgets_of_tests: Vec<usize>,
    /// Replaces the problem's own budget.
    pub budget: Option<usize>,
    pub query_rule: QueryRule,
}

impl Rules<'_> {
    pub fn of_forms(forms: Arc<Forms>) -> Self {
        Self { forms: Some(forms), ..Self::default() }
    }

    /// With the subtask, the budget and the way of counting that a case has.
    pub fn for_case(self, case: &CaseSpec) -> Self {
        let query_rule = QueryRule::new(case.query_prefix.as_deref(), case.comment_prefix.as_deref());
        let budgets_of_tests = case.instance.test_secrets().map(|it| it.budgets.clone()).unwrap_or_default();
        Self { subtask: case.instance.subtask, budgets_of_tests, budget: case.budget, query_rule, ..self }
    }

    pub fn budget_choice(&self) -> BudgetChoice {
        BudgetChoice {
            subtask: self.subtask,
            of_tests: self.budgets_of_tests.clone(),
            replacement: self.budget,
        }
    }

    /// For reading a conversation to its end, whatever it costs.
    pub fn without_budget(&self) -> Self {
        Self { budget: Some(usize::MAX), ..self.clone() }
    }

    pub fn read(&self, events: &Arc<Events>) -> Reading {
        let mut referee = Referee::new(self.clone());
        while referee.seen < events.len() {
            if !referee.see_plain_exchange(events) {
                referee.see(events.get(referee.seen));
            }
            referee.see_marks(events);
        }
        referee.finish(Arc::clone(events))
    }

    /// Hands over each message that passes its form and the budgets.
    pub fn read_each(&self, events: &Arc<Events>, mut take: impl FnMut(&Message)) -> Reading {
        let mut referee = Referee::new(self.clone());
        referee.heard().iter().for_each(&mut take);
        for event in events.iter() {
            referee.see(event);
            referee.see_marks(events);
            referee.heard().iter().for_each(&mut take);
        }
        referee.finish(Arc::clone(events))
    }
}

pub(crate) struct Referee<'a> {
    rules: Rules<'a>,
    by_forms: Option<(Arc<Forms>, FormReader)>,
    /// Splits the lines into turns if there are no forms, or once a message has broken them.
    counter: Counter,
    numbers: Option<Numbers>,
    fault: Option<Fault>,
    error: Option<Error>,
    /// The event at which the referee stopped reading by the forms.
    broken_at: Option<usize>,
    queries: usize,
    seen: usize,
    bytes: usize,
    blank_lines: usize,
}

impl<'a> Referee<'a> {
    pub fn new(rules: Rules<'a>) -> Self {
        let by_forms = rules
            .forms
            .as_ref()
            .map(|forms| (Arc::clone(forms), FormReader::new(forms, rules.budget_choice())));
        let mut referee = Self {
            counter: Counter::new(rules.query_rule.clone()),
            rules,
            by_forms,
            numbers: None,
            fault: None,
            error: None,
            broken_at: None,
            queries: 0,
            seen: 0,
            bytes: 0,
            blank_lines: 0,
        };
        if let Some((forms, reader)) = &mut referee.by_forms
            && let Err(halt) = reader.settle(forms)
        {
            referee.give_up(halt);
        }
        referee
    }

    /// Forgets what it has seen, and sees `events` instead.
    pub(super) fn start_again(&mut self, events: &Events) {
        *self = Self::new(self.rules.clone());
        for event in events.iter() {
            self.see(event);
            self.see_marks(events);
        }
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some() || self.error.is_some()
    }

    /// Whether the fault is a line of the jury's that may have been its refusal, or that says wrong.
    pub(super) fn doubts_the_jury(&self) -> bool {
        self.rules.forms.as_ref().is_some_and(|forms| forms.is_written())
            && self.fault.as_ref().is_some_and(|fault| fault.is_in_a_jurys_line())
    }

    pub(super) fn numbers(&self) -> Option<&Numbers> {
        self.numbers.as_ref()
    }

    fn reader(&self) -> Option<&FormReader> {
        Some(&self.by_forms.as_ref()?.1)
    }

    /// The messages that the last event completed.
    pub(super) fn heard(&self) -> &[Message] {
        self.reader().map(|reader| &reader.heard[..]).unwrap_or_default()
    }

    /// What the forms have the jury say next, and where.
    pub fn jury_owes(&self) -> Option<(Part, Position)> {
        let reader = self.reader()?;
        Some((reader.jury_owes()?, reader.position()))
    }

    /// Whether a reply is due that can't be left out.
    pub(super) fn awaits_reply(&self) -> bool {
        self.by_forms.as_ref().is_some_and(|(forms, reader)| {
            reader.jury_owes() == Some(Part::Reply) && reader.possible_silence(forms).is_none()
        })
    }

    /// The jury has said nothing. Says whether that was a reply.
    pub(super) fn take_silence(&mut self) -> bool {
        let (Some((forms, reader)), None) = (&mut self.by_forms, self.broken_at) else { return false };
        reader.take_silence(forms).unwrap_or_else(|halt| {
            self.give_up(halt);
            true
        })
    }

    /// Takes the marks that follow the events seen so far. Seeing them twice changes nothing.
    pub(super) fn see_marks(&mut self, events: &Events) {
        if events.has_mark(self.seen, Mark::TestEnds)
            && let (Some((forms, reader)), None) = (&mut self.by_forms, self.broken_at)
            && let Err(halt) = reader.end_test(forms)
        {
            self.give_up(halt);
        }
    }

    /// Whether the forms have another pass, which can't begin since this one was cut short.
    pub(super) fn has_unfinished_pass(&self) -> bool {
        self.by_forms.as_ref().is_some_and(|(forms, reader)| {
            forms.next_pass.is_some() && !reader.is_answered() && !reader.may_have_ended(forms)
        })
    }

    pub(super) fn answer_state(&self) -> AnswerState {
        match self.reader() {
            Some(reader) => reader.answer_state(),
            None => self.counter.answer_state(),
        }
    }

    /// Whether the rules leave the jury nothing more to say.
    pub(super) fn is_answered(&self) -> bool {
        self.numbers.as_ref().is_some_and(|numbers| numbers.answer().is_some())
    }

    /// Whether this pass is not interactive, so that the solver gets all of its input at once.
    pub(super) fn is_in_a_batch(&self) -> bool {
        self.by_forms.as_ref().is_some_and(|(forms, _)| forms.spec.batch)
    }

    /// Whether the last test has ended, and nothing is owed.
    pub(super) fn has_ended(&self) -> bool {
        self.reader().is_some_and(|reader| reader.is_answered() && reader.jury_owes().is_none())
    }

    /// What the jury says to the fault just found.
    pub(super) fn refusal(&self) -> Option<&'a str> {
        match (self.rules.of_numbers, self.fault.as_ref()?.verdict) {
            (Some(rules), Verdict::IllegalQuery | Verdict::OverBudget) => rules.problem.refusal(),
            _ => None,
        }
    }

    pub(super) fn expecting(&self) -> String {
        match &self.by_forms {
            Some((forms, reader)) => reader.expecting(forms),
            None => "the solver's next line".to_owned(),
        }
    }

    pub fn see(&mut self, event: Event) {
        let index = self.seen;
        self.seen += 1;
        if let Some((_, reader)) = &mut self.by_forms {
            reader.heard.clear();
        }
        if self.broken_at.is_some() {
            return self.counter.see(index, event);
        }
        if let Err(fault) = self.check_size(event, index) {
            self.give_up(fault.into());
            return self.counter.see(index, event);
        }
        if let Err(halt) = self.read(event, index) {
            self.give_up(halt);
        }
    }

    /// Sees the next two events at once, if they are a query and its reply with nothing wrong or unusual.
    fn see_plain_exchange(&mut self, events: &Events) -> bool {
        let index = self.seen;
        let Some((forms, reader)) = &mut self.by_forms else { return false };
        if self.broken_at.is_some() || index + 2 > events.len().min(CONVERSATION_LINES) {
            return false;
        }
        let (query, reply) = (events.get(index), events.get(index + 1));
        let bytes = self.bytes + query.stored_size() + reply.stored_size();
        if (query.kind, reply.kind) != (Kind::Solver, Kind::Jury) || bytes > CONVERSATION_BYTES {
            return false;
        }
        let Some(known) = reader.read_plain(forms, [query.line, reply.line]) else { return false };
        if let (Some(rules), Some(numbers)) = (self.rules.of_numbers, &mut self.numbers)
            && !numbers.add_exchange(rules.problem, &reader.plain.query, &reader.plain.reply, index + 1)
        {
            return false;
        }
        reader.take_plain(known, index);
        (self.seen, self.bytes, self.blank_lines) = (index + 2, bytes, 0);
        self.queries = reader.position().queries;
        true
    }

    fn give_up(&mut self, halt: Stoppage) {
        self.broken_at = Some(halt.event());
        if let Some((_, reader)) = &mut self.by_forms {
            self.queries = reader.position().queries;
            self.counter = reader.hand_over();
            reader.heard.retain(|message| message.event < halt.event());
        }
        match (halt, &self.by_forms) {
            (Stoppage::Fault(fault), _) => {
                self.queries = self.queries.max(fault.query.unwrap_or(0));
                self.fault.get_or_insert(*fault);
            }
            (Stoppage::Rules(error), Some((forms, _))) if self.fault.is_none() => {
                self.error = Some(forms.source.error(&error));
            }
            (Stoppage::Rules(_), _) => {}
        }
    }

    fn check_size(&mut self, event: Event, index: usize) -> Result<(), Fault> {
        self.bytes += event.stored_size();
        if event.kind == Kind::Solver {
            self.blank_lines = if first_mark(event.line).is_none() { self.blank_lines + 1 } else { 0 };
        }
        let illegal = |flaw: String| Err(Fault::illegal_query(self.queries + 1, &flaw).at(index, 0));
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

    fn read(&mut self, event: Event, index: usize) -> Result<(), Stoppage> {
        let Some((forms, reader)) = &mut self.by_forms else {
            self.counter.see(index, event);
            self.count_queries();
            return Ok(());
        };
        let last_move = reader.last_move.map(|(_, event)| event);
        let mut read = reader.see(forms, index, event);
        // A blank line that completes a move is an empty value, and no flood.
        if reader.last_move.map(|(_, event)| event) != last_move {
            self.blank_lines = 0;
        }
        self.queries = reader.position().queries;
        if let (Kind::NextPass, Ok(()), Some(next)) = (event.kind, &read, &forms.next_pass) {
            *forms = Arc::clone(next);
        }
        let mut overdraft = reader.take_overdraft();
        if let Some(rules) = self.rules.of_numbers
            && let Err(flaw) = reader.heard.iter().try_for_each(|it| rules.hear(&mut self.numbers, it))
        {
            // An illegal query is reported as illegal, even if it is also over the budget.
            overdraft.take_if(|overdraft| overdraft.event() >= flaw.event());
            read = Err(flaw.into());
        }
        self.fault = self.fault.take().or(overdraft);
        if let Some(fault) = &self.fault {
            reader.heard.retain(|message| message.event < fault.event());
        }
        read
    }

    /// With no forms, a query is charged as soon as it begins.
    fn count_queries(&mut self) {
        self.queries = self.counter.queries();
        if let Some(budget) = self.rules.budget
            && self.queries > budget
            && self.fault.is_none()
        {
            let message = format!("query {} is over the budget of {budget}", self.queries);
            let fault = Fault::new(Verdict::OverBudget, message).in_query(self.queries);
            self.fault = Some(fault.at(self.counter.last_start(), 0));
        }
    }

    pub(super) fn finish(mut self, events: Arc<Events>) -> Reading {
        let mut awaited_query = self.queries + usize::from(self.counter.has_query_in_waiting());
        let (mut shortfall, mut under_forms) = (None, None);
        if let Some((forms, mut reader)) = self.by_forms {
            if self.broken_at.is_none() {
                shortfall = reader.shortfall(&forms);
                self.queries = reader.position().queries;
                self.counter = reader.hand_over();
            }
            awaited_query = self.queries;
            let accounts = reader.accounts();
            let is_last_pass = forms.next_pass.is_none();
            under_forms = Some(UnderForms {
                is_open_ended: forms.is_open_ended(),
                is_in_last_test: is_last_pass && reader.is_between_moves_of_the_last_test(),
                notation: Some(forms).filter(|forms| forms.is_written()),
                tally: accounts.tally,
                limits: accounts.limits.clone(),
                own_budget: accounts.last_budget,
                largest_budget: accounts.largest_budget,
                last_move: reader.last_move,
                is_answered: reader.is_answered(),
                is_all_right: is_last_pass && reader.is_all_right(),
            });
        }
        Reading {
            exchanges: self.counter.finish(events),
            numbers: self.numbers,
            fault: self.fault,
            broken_at: self.broken_at,
            error: self.error,
            shortfall,
            queries: self.queries,
            awaited_query,
            budget: self.rules.budget,
            under_forms,
        }
    }
}
