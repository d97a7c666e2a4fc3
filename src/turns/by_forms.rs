//! Splits a conversation into messages by a problem's forms, token by token.
//!
//! The referee calls `see` for each event, and takes the completed messages from `heard`. This file reads the
//! solver's lines, `jury_lines.rs` reads the jury's, and `course.rs` says whose turn it is.
//!
//! On the solver's side the reader is in one of these states:
//!
//! - between messages: the first tokens of the next line choose the move;
//! - `undecided`: the lines so far could still start several moves;
//! - inside a message (`solver_says`), which may go on over any number of lines;
//! - holding lines back (`held`): the solver wrote them before a reply on which their meaning depends.
//!
//! A message that breaks its form stops the reader, and `hand_over` passes what was read to a `Counter`. A
//! message that exceeds a budget does not stop it, so a log is counted to its end.

use std::collections::VecDeque;
use std::sync::Arc;

use super::accounts::{Accounts, BudgetChoice};
use super::course::{Course, Stage, move_of};
use super::exchange::{Role, Span};
use super::plain::PlainReader;
use super::wording::{self, jury_line_name};
use super::{AnswerState, Counter, Fault, Message, Part, Position, Stoppage};
use crate::base::text::{first_mark, push_tokens, quoted, tokens};
use crate::base::verdict::Verdict;
use crate::rules::{Choice, Forms, MessageReader, Misread, Move, MoveKind, choose};
use crate::transcript::{Event, Kind};

/// A message under way: its event, and how many of that line's tokens come before it.
#[derive(Clone, Copy)]
pub(super) struct Begun {
    pub part: Part,
    pub start: Option<(usize, usize)>,
}

pub(crate) struct FormReader {
    pub(super) course: Course,
    solver: MessageReader,
    pub(super) solver_says: Option<Begun>,
    /// The tokens of lines that don't yet tell which move they start, and their first event.
    undecided: Option<(usize, Vec<u8>)>,
    /// The solver's lines that can't be read until the jury has spoken.
    pub(super) held: VecDeque<(usize, Vec<u8>)>,
    /// In a `batch` pass, the jury's lines that belong to tests which have not begun.
    ahead: VecDeque<(usize, Vec<u8>)>,
    pub(super) jury: MessageReader,
    pub(super) jury_says: Option<Begun>,
    /// The shape of the jury's current message; `None` until its first token has been read.
    pub(super) jury_shape: Option<usize>,
    pub plain: PlainReader,
    pub(super) spans: Vec<Span>,
    /// Whole messages, for the referee to take.
    pub heard: Vec<Message>,
    /// The solver's last whole message.
    pub last_move: Option<(Position, usize)>,
}

impl FormReader {
    pub fn new(forms: &Forms, budget: BudgetChoice) -> Self {
        Self {
            course: Course::new(forms, budget),
            solver: MessageReader::new(forms.case),
            solver_says: None,
            undecided: None,
            held: VecDeque::new(),
            ahead: VecDeque::new(),
            jury: MessageReader::new(forms.case),
            jury_says: None,
            jury_shape: None,
            plain: PlainReader::default(),
            spans: Vec::new(),
            heard: Vec::new(),
            last_move: None,
        }
    }

    pub fn position(&self) -> Position {
        self.course.position
    }

    pub fn accounts(&self) -> &Accounts {
        &self.course.accounts
    }

    /// The fault of the first move that has passed a budget, once. It does not stop the reader.
    pub fn take_overdraft(&mut self) -> Option<Fault> {
        self.course.accounts.overdraft.take()
    }

    pub fn jury_owes(&self) -> Option<Part> {
        self.course.jury_owes()
    }

    /// Whether the last test has had its last move.
    pub fn is_answered(&self) -> bool {
        matches!(self.course.stage, Stage::Closing | Stage::Done) && self.course.is_in_last_test()
    }

    pub fn is_all_right(&self) -> bool {
        self.course.stage == Stage::Done && self.course.tests_right == self.position().test.max(1)
    }

    pub fn answer_state(&self) -> AnswerState {
        let is_in_answer = self.solver_says.is_some() && self.position().kind == Some(MoveKind::Answer);
        if self.is_answered() || is_in_answer { AnswerState::Answered } else { AnswerState::OwesAnswer }
    }

    pub fn see(&mut self, forms: &Forms, index: usize, event: Event) -> Result<(), Stoppage> {
        match event.kind {
            Kind::NextPass => return self.begin_pass(forms, index),
            Kind::Jury if forms.spec.batch && self.jury_says.is_none() && !self.course.is_in_last_test() => {
                self.ahead.push_back((index, event.line.to_vec()));
            }
            Kind::Jury if first_mark(event.line).is_none() => self.blank_jury_line(forms, index)?,
            Kind::Jury => self.jury_line(forms, index, event.line)?,
            _ => {
                if first_mark(event.line).is_some() {
                    self.take_silence(forms)?;
                }
                if self.course.solver_may_speak() && self.held.is_empty() {
                    self.solver_line(forms, index, event.line)?;
                } else {
                    self.held.push_back((index, event.line.to_vec()));
                }
            }
        }
        self.read_what_was_held(forms)
    }

    pub(super) fn read_what_was_held(&mut self, forms: &Forms) -> Result<(), Stoppage> {
        loop {
            if self.jury_says.is_some()
                && let Some((index, line)) = self.ahead.pop_front()
            {
                match first_mark(&line) {
                    Some(_) => self.jury_line(forms, index, &line)?,
                    None => self.blank_jury_line(forms, index)?,
                }
            } else if self.course.solver_may_speak()
                && let Some((index, line)) = self.held.pop_front()
            {
                self.solver_line(forms, index, &line)?;
            } else {
                return Ok(());
            }
        }
    }

    /// From here on, the reader must be given the forms of the next pass.
    fn begin_pass(&mut self, forms: &Forms, index: usize) -> Result<(), Stoppage> {
        self.take_silence(forms)?;
        self.spans.push(Span::new(Role::NextPass, index..index + 1, 0..0, self.position()));
        let Some(next) = &forms.next_pass else {
            let message = match self.position().pass + 1 {
                1 => "this problem has only one pass".to_owned(),
                passes => format!("this problem has only {passes} passes"),
            };
            return Err(Fault::new(Verdict::JuryError, message).at(index, 0).into());
        };
        if !self.may_have_ended(forms)
            && let Some(fault) = self.shortfall_of_the_pass(forms)
        {
            return Err(Fault { token: fault.token.or(Some((index, 0))), ..fault }.into());
        }
        (self.jury_says, self.jury.line_ends_due, self.solver.line_ends_due) = (None, 0, 0);
        self.held.retain(|(_, line)| first_mark(line).is_some());
        self.ahead.clear();
        self.course.begin_pass(next);
        self.settle(next)
    }

    /// Whether its last test could be over, as far as forms that end no test can tell.
    pub fn may_have_ended(&self, forms: &Forms) -> bool {
        forms.is_open_ended() && self.is_between_moves_of_the_last_test()
    }

    pub fn is_between_moves_of_the_last_test(&self) -> bool {
        let is_midway = |says: Option<Begun>| says.is_some_and(|begun| begun.start.is_some());
        let has_moved =
            self.last_move.is_some_and(|(position, _)| position.section() == self.position().section());
        self.course.is_in_last_test()
            && has_moved
            && !is_midway(self.solver_says)
            && !is_midway(self.jury_says)
    }

    /// The move that these lines are a plain exchange of, if one may come now. Nothing is charged yet.
    pub fn read_plain(&mut self, forms: &Forms, lines: [&[u8]; 2]) -> Option<usize> {
        let Course { stage, position, unreplied, accounts, shared, .. } = &self.course;
        let is_between_exchanges = *stage == Stage::Moves
            && unreplied.is_empty()
            && self.solver_says.is_none()
            && self.undecided.is_none()
            && self.held.is_empty();
        if !is_between_exchanges || !accounts.has_room_for_one() {
            return None;
        }
        self.plain.read(forms, position.section(), shared, lines)
    }

    /// Takes what [`Self::read_plain`] has read from `event` and the next.
    pub fn take_plain(&mut self, index: usize, event: usize) {
        self.spans.push(Span::new(Role::Query, event..event + 1, event + 1..event + 2, self.position()));
        self.course.begin_move(MoveKind::Query);
        self.course.accounts.spend(index, 1);
        (self.jury.line_ends_due, self.solver.line_ends_due) = (0, 0);
        self.course.fuel.add_for_tokens(1 + self.plain.query.len() + self.plain.reply.len());
        self.last_move = Some((self.position(), event));
    }

    fn solver_line(&mut self, forms: &Forms, event: usize, line: &[u8]) -> Result<(), Stoppage> {
        if first_mark(line).is_none() {
            return self.blank_solver_line(forms, event);
        }
        if self.solver_says.is_some() {
            self.extend_solver_span(event);
            return self.solver_tokens(forms, line);
        }
        let Some((start, mut joined)) = self.undecided.take() else {
            return self.begin_move(forms, (event, event), line);
        };
        push_tokens(&mut joined, line);
        self.begin_move(forms, (start, event), &joined)
    }

    /// A blank line is passed over, unless it can be an empty value.
    fn blank_solver_line(&mut self, forms: &Forms, event: usize) -> Result<(), Stoppage> {
        if self.solver_says.is_some() {
            self.extend_solver_span(event);
            return self.solver_tokens(forms, b"");
        }
        if self.solver.take_due_line_end() || self.undecided.is_some() {
            return Ok(());
        }
        let Course { stage, shared, fuel, .. } = &mut self.course;
        fuel.add_for_tokens(1);
        let mut fits = |known: &Move| self.solver.may_begin_blank(&known.form, shared, fuel);
        let part = match stage {
            Stage::Setup => forms.setup.iter().any(fits).then_some(Part::Setup),
            Stage::Moves => forms.moves.iter().position(&mut fits).map(Part::Move),
            _ => None,
        };
        let Some(part) = part else { return Ok(()) };
        self.take_silence(forms)?;
        self.begin_message(forms, part, (event, event), b"")
    }

    /// The solver's lines that are held back, without the blank ones.
    pub(super) fn held_lines(&self) -> impl Iterator<Item = &(usize, Vec<u8>)> {
        self.held.iter().filter(|(_, line)| first_mark(line).is_some())
    }

    /// `text` is all that the message has so far, from these events.
    fn begin_move(
        &mut self,
        forms: &Forms,
        (start, end): (usize, usize),
        text: &[u8],
    ) -> Result<(), Stoppage> {
        let token = |index| tokens(text).nth(index).unwrap_or_default();
        let part = match (self.course.stage, choose(&forms.starts, tokens(text), forms.case, forms.is_loose))
        {
            (Stage::Done, _) => {
                self.held.push_front((end, text.to_vec()));
                return Err(wording::after_the_end(self.position(), token(0)).at(start, 0).into());
            }
            (Stage::Setup, _) => Part::Setup,
            (_, Choice::Move(index)) => Part::Move(index),
            (_, Choice::Undecided) => {
                let mut joined = Vec::new();
                push_tokens(&mut joined, text);
                self.undecided = Some((start, joined));
                return Ok(());
            }
            (_, Choice::NoMove(index)) => {
                let flaw = wording::no_move(forms, token(index));
                self.begin_span(MoveKind::Query, start, end);
                let fault = wording::bad_move(self.position(), &flaw).at(start, index);
                return Err(fault.against(&forms.moves[0].form.at).into());
            }
        };
        self.begin_message(forms, part, (start, end), text)
    }

    fn begin_message(
        &mut self,
        forms: &Forms,
        part: Part,
        (start, end): (usize, usize),
        text: &[u8],
    ) -> Result<(), Stoppage> {
        let known = move_of(forms, part);
        self.begin_span(known.kind, start, end);
        self.solver_says = Some(Begun { part, start: Some((start, 0)) });
        self.solver
            .begin(&known.form, &self.course.shared, &mut self.course.fuel)
            .map_err(|it| self.solver_fault(it))?;
        self.solver_tokens(forms, text)
    }

    fn solver_tokens(&mut self, forms: &Forms, text: &[u8]) -> Result<(), Stoppage> {
        let extra = self.feed_the_solver_reader(forms, text).map_err(|it| self.solver_fault(it))?;
        if !self.solver.is_whole() {
            return Ok(());
        }
        let Some(Begun { part, start: Some((event, _)) }) = self.solver_says else { return Ok(()) };
        let (form, position) = (&move_of(forms, part).form, self.position());
        self.solver.check(form, &self.course.shared).map_err(|it| self.solver_fault(it))?;
        self.solver_says = None;
        let (items, values) = (Arc::clone(&form.items), form.values(&self.solver.own));
        self.heard.push(Message { part, shape: 0, items, values, event, position, cost: 0 });
        self.last_move = Some((position, event));
        if let Some(extra) = extra {
            let is_answer = position.kind == Some(MoveKind::Answer);
            let flaw = format!(
                "{} follows {}",
                quoted(extra),
                if is_answer { "the answer" } else { "its last value" }
            );
            return Err(wording::bad_move(position, &flaw)
                .at(event, self.solver.tokens)
                .against(&form.at)
                .into());
        }
        let spent_before = self.accounts().tally.total_cost;
        let charged = self.course.hear_move(forms, part, &self.solver.own, self.spans.len() - 1);
        if let Some(message) = self.heard.last_mut() {
            message.cost = self.course.accounts.tally.total_cost - spent_before;
        }
        if let Some(fault) = &mut self.course.accounts.overdraft {
            fault.token.get_or_insert((event, 0));
        }
        charged.map_err(|halt| halt.at(event))?;
        self.settle(forms)
    }

    /// Reads to the end of the line or of the message, and gives the first token that is left over.
    fn feed_the_solver_reader<'t>(
        &mut self,
        forms: &Forms,
        text: &'t [u8],
    ) -> Result<Option<&'t [u8]>, Misread> {
        let Course { shared, fuel, .. } = &mut self.course;
        let mut tokens = tokens(text);
        let mut next = tokens.next();
        while let (Some(token), false) = (next, self.solver.is_whole()) {
            let mut rest: &[u8] = &[];
            if forms.is_loose {
                rest = self.solver.take_loosely(token, shared, fuel)?;
            } else {
                self.solver.take(token, &mut tokens, shared, fuel)?;
            }
            next = if rest.is_empty() { tokens.next() } else { Some(rest) };
        }
        self.solver.end_line(shared, fuel).map(|()| next)
    }

    fn solver_fault(&self, misread: Misread) -> Stoppage {
        located(misread, self.solver_says, |flaw| wording::bad_move(self.position(), flaw))
    }

    fn begin_span(&mut self, kind: MoveKind, start: usize, end: usize) {
        let role = match kind {
            MoveKind::Setup => Role::Setup,
            MoveKind::Query => Role::Query,
            MoveKind::Answer => Role::Answer,
        };
        self.spans.push(Span::new(role, start..end + 1, 0..0, self.position()));
        self.course.begin_move(kind);
    }

    fn extend_solver_span(&mut self, event: usize) {
        if let Some(span) = self.spans.last_mut() {
            span.solver.1 = event as u32 + 1;
        }
    }

    /// What the jury waits for: "query 3 or the answer".
    pub fn expecting(&self, forms: &Forms) -> String {
        let position = self.position();
        match (self.solver_says, self.jury_says, self.course.stage) {
            (Some(_), ..) => format!("{} of {position}", self.solver.awaited().0),
            (_, Some(Begun { part, .. }), _) => {
                format!("input too, though it owes {}", jury_line_name(part, self.jury_position()))
            }
            (_, _, Stage::Done | Stage::Closing) => "the solver to exit".to_owned(),
            (_, _, Stage::Setup) => format!("{}the setup", position.test_prefix()),
            _ => {
                let has = |kind| forms.moves.iter().any(|known| known.kind == kind);
                let (test, query) = (position.test_prefix(), position.queries_in_test + 1);
                match (has(MoveKind::Query), has(MoveKind::Answer)) {
                    (true, true) => format!("{test}query {query} or the answer"),
                    (true, false) => format!("{test}query {query}"),
                    (false, _) => format!("{test}the answer"),
                }
            }
        }
    }

    /// The fault of a conversation that simply ends here.
    pub fn shortfall(&mut self, forms: &Forms) -> Option<Fault> {
        // A stop at a fault of the rules or the jury shows as a reply that is missing.
        let _ = self.take_silence(forms);
        match self.shortfall_of_the_pass(forms) {
            None if forms.next_pass.is_some() => {
                let pass = self.position().pass + 1;
                Some(Fault::new(
                    Verdict::NoAnswer,
                    format!("the run ends after pass {pass}, though another is due"),
                ))
            }
            fault => fault,
        }
    }

    fn shortfall_of_the_pass(&mut self, forms: &Forms) -> Option<Fault> {
        if let Some((start, text)) = self.undecided.clone() {
            self.course.begin_move(MoveKind::Query);
            let flaw = format!("it ends after {}, which is no whole move", quoted(&text));
            return Some(wording::bad_move(self.position(), &flaw).at(start, 0));
        }
        if let Some(Begun { start: Some((event, _)), .. }) = self.solver_says {
            return Some(wording::cut_short(self.position(), &self.solver).at(event, 0));
        }
        let Some(Begun { part, start }) = self.jury_says else {
            return if self.course.stage == Stage::Done {
                None
            } else {
                Some(wording::no_answer(self.position()))
            };
        };
        let fault = wording::never_said(part, self.jury_position());
        let fault = fault.against(&self.jury_form(forms, part).at);
        match (self.held_lines().next(), start, self.last_move) {
            (Some(&(event, _)), ..) => Some(fault.at(event, 0)),
            (_, Some((event, _)), _) => Some(fault.at(event, 0)),
            (_, _, Some((_, event))) if self.is_answered() => Some(fault.at(event, 0)),
            _ if self.spans.is_empty() => Some(fault),
            _ => Some(wording::no_answer(self.position())),
        }
    }

    /// Hands the exchanges so far to a counter, which cuts whatever follows by its marks.
    pub fn hand_over(&mut self) -> Counter {
        self.course.accounts.charge_a_faulty_query(self.course.position);
        let spans = std::mem::take(&mut self.spans);
        let mut counter = Counter::resume(spans, self.position());
        for (index, line) in self.undecided.take().into_iter().chain(self.held.drain(..)) {
            counter.see(index, Event { kind: Kind::Solver, line: &line });
        }
        counter
    }
}

pub(super) fn located(misread: Misread, begun: Option<Begun>, fault: impl FnOnce(&str) -> Fault) -> Stoppage {
    match (misread, begun.and_then(|begun| begun.start)) {
        (Misread::Rules(error), _) => Stoppage::Rules(error),
        (Misread::Flaw { token, complaint, rule }, Some((event, before))) => {
            fault(&complaint).against(&rule).at(event, before + token).into()
        }
        (Misread::Flaw { complaint, rule, .. }, None) => fault(&complaint).against(&rule).into(),
    }
}
