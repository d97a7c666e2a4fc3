//! A jury whose replies come from a rules file's functions.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::program::BorrowedWorker;
use super::script::function_of;
use super::wire;
use super::worker::{Answer, Mishap};
use crate::base::error::Result;
use crate::base::text::clipped;
use crate::base::verdict::Verdict;
use crate::rules::{Excerpt, Forms, Item, MessageForm, MoveKind, Reply, Scalar, Type, Value};
use crate::session::{Evidence, JuryPlayer, Ruling, Said, Turn};
use crate::transcript::{Events, Kind, Mark, Secret, TestSecrets};
use crate::turns::{Message, Part, Position, move_of};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    TrueToTheSecret,
    /// The secret gives only the openings, until it has settled on one of its own.
    Adaptive,
}

pub(super) struct PythonJury<'a> {
    forms: &'a Forms,
    worker: BorrowedWorker<'a>,
    secret: Arc<TestSecrets>,
    manner: Manner,
    /// How many passes have begun.
    passes: usize,
    /// The test that the Python side has begun, as a [section](Position::section).
    section: usize,
    /// What it has said unasked, and in which section, if it has heard no move since.
    spoken: Option<(Part, usize)>,
    /// That of the last reply or prompt.
    last_form: Excerpt,
    /// The rules have ended this test themselves.
    has_ended: bool,
}

/// What the Python side knows when a pass is over.
#[derive(Deserialize)]
struct Closing {
    score: Option<f64>,
    options: Vec<Vec<u64>>,
    moves_weighed: u64,
}

impl<'a> PythonJury<'a> {
    /// The worker has been seated.
    pub fn new(
        forms: &'a Forms,
        worker: BorrowedWorker<'a>,
        secret: Arc<TestSecrets>,
        manner: Manner,
    ) -> Self {
        Self {
            forms,
            worker,
            secret,
            manner,
            passes: 0,
            section: 0,
            spoken: None,
            last_form: Excerpt::default(),
            has_ended: false,
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T, Box<Ruling>> {
        let mishap = match self.worker.ask(request) {
            Answer::Ok(value) => return Ok(value),
            Answer::Fault { verdict, message } => {
                let verdict = Verdict::parse(&verdict).unwrap_or(Verdict::WrongAnswer);
                return Err(Box::new(Ruling::new(verdict, clipped(&message, 400))));
            }
            Answer::Error(mishap) => mishap,
            Answer::Unknown(why) => Mishap::new(format!("the jury can't be adaptive: {why}")),
            Answer::More => unreachable!("the worker serves these itself"),
        };
        Err(Box::new(Ruling::new(Verdict::JuryError, mishap.one_line(&self.forms.source))))
    }

    fn enter(&mut self, position: Position) -> Result<(), Box<Ruling>> {
        if position.section() != self.section {
            (self.section, self.has_ended) = (position.section(), false);
            self.ask::<()>(&("begin_test", position.test - 1))?;
        }
        Ok(())
    }

    /// Calls the function of `part`, and says what it returns as `reply`.
    fn call(
        &mut self,
        (part, position): (Part, Position),
        values: &[Value],
        reply: Option<&Reply>,
        events: &mut Events,
    ) -> Result<(), Box<Ruling>> {
        self.enter(position)?;
        let result: Json = self.ask(&("reply", function_of(self.forms, position.pass, part), values))?;
        // A function that has called `end_test` gives a map.
        let values = result.as_array().or(result["values"].as_array());
        if let (Some(reply), Some(values)) = (reply, values) {
            let shape = wire::write_reply(reply, values, events);
            self.last_form = shape.form.at.clone();
            if shape.needs_no_move {
                self.spoken = None;
            }
        }
        if let Some(why) = result["loss"].as_str() {
            return Err(Box::new(Ruling::new(Verdict::WrongAnswer, clipped(why, 400))));
        }
        if result.is_object() {
            self.has_ended = true;
            events.mark(Mark::TestEnds);
        }
        Ok(())
    }

    fn say(&mut self, part: Part, position: Position, events: &mut Events) -> Result<(), Box<Ruling>> {
        let forms = self.forms.pass(position.pass);
        let is_repeated = self.spoken.replace((part, position.section())) == Some((part, position.section()));
        match (part, &forms.opening) {
            (Part::Tests, _) if !is_repeated => wire::write_header(forms, &self.secret.tests, events),
            (Part::Opening, _) if !is_repeated && position.pass == 0 => {
                self.enter(position)?;
                wire::write_opening(forms, &self.secret.tests[position.test - 1], events);
            }
            (Part::Opening, Some(form)) if !is_repeated => {
                self.call((part, position), &[], Some(&Reply::of(form.clone())), events)?;
            }
            (Part::Prompt, _) if !is_repeated => {
                self.call((part, position), &[], forms.prompt.as_ref(), events)?
            }
            _ => {
                let cause = format!(
                    "a value is too short for its form `{}`; a list that may be shorter is written [1..9]*1..n",
                    self.last_form.text()
                );
                let message = Mishap::new(cause).one_line(&forms.source);
                return Err(Box::new(Ruling::new(Verdict::JuryError, message)));
            }
        }
        Ok(())
    }
}

/// An answer's reply follows from its verdict. One that is a literal has no way to say wrong.
fn word_for(reply: &MessageForm, verdict: Verdict) -> Option<&str> {
    let index = usize::from(verdict != Verdict::Accepted);
    match reply.spoken().next()? {
        Item::Literal(word, _) if index == 0 => Some(word),
        Item::Field(field) if let Type::Scalar(Scalar::OneOf(words)) = &field.of => Some(&words[index].0),
        _ => None,
    }
}

impl JuryPlayer for PythonJury<'_> {
    fn open(&mut self, _events: &mut Events) -> Result<Turn> {
        self.passes += 1;
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        let Some(Message { part, position, values, .. }) = said.message else { return Turn::Listening };
        self.spoken = None;
        let reply = move_of(self.forms.pass(position.pass), *part).reply.as_ref();
        let is_answer = position.kind == Some(MoveKind::Answer);
        let result = self.call((*part, *position), values, reply.filter(|_| !is_answer), events);
        let verdict = result.as_ref().map_or_else(|ruling| ruling.outcome.verdict, |()| Verdict::Accepted);
        if let (Some(reply), true, Verdict::Accepted | Verdict::WrongAnswer) = (reply, is_answer, verdict)
            && let Some(word) = word_for(&reply.shapes[0].form, verdict)
        {
            events.push(Kind::Jury, word.as_bytes());
        }
        match result {
            Ok(()) => Turn::Listening,
            Err(ruling) => Turn::Left(*ruling),
        }
    }

    fn speak(&mut self, part: Part, position: Position, events: &mut Events) -> Turn {
        match self.say(part, position, events) {
            Ok(()) => Turn::Listening,
            Err(ruling) => Turn::Left(*ruling),
        }
    }

    fn hang_up(&mut self, _failure: Option<Verdict>, _events: &mut Events) -> Option<Ruling> {
        let forms = self.forms.pass(self.passes - 1);
        if forms.is_open_ended() && !self.has_ended {
            return Some(Ruling::new(
                Verdict::NoAnswer,
                "the solver stopped before the rules had ended the test",
            ));
        }
        Some(match self.ask(&("closing",)) {
            Ok(Closing { score, options, moves_weighed }) => Ruling {
                score,
                another_pass: forms.next_pass.is_some(),
                evidence: Box::new(Evidence { options, moves_weighed, ..Evidence::default() }),
                ..Ruling::new(Verdict::Accepted, "")
            },
            Err(ruling) => *ruling,
        })
    }

    fn settle(&mut self) -> Option<Secret> {
        if self.manner == Manner::TrueToTheSecret {
            let picks = if self.worker.is_spent { None } else { self.ask(&("picks",)).ok() };
            let picks: Vec<Vec<u64>> = picks.unwrap_or_default();
            if picks != self.secret.picks {
                Arc::make_mut(&mut self.secret).picks = picks;
            }
            return Some(Secret::Tests(Arc::clone(&self.secret)));
        }
        let mut settled: TestSecrets = self.ask(&("settled",)).ok()?;
        settled.draws[0].clone_from(&self.secret.draws[0]);
        Some(Secret::Tests(Arc::new(settled)))
    }
}
