//! A jury whose replies come from a rules file's functions.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::program::BorrowedWorker;
use super::script::function_of;
use super::wire;
use super::worker::{Answer, Mishap};
use crate::base::error::Result;
use crate::base::text::clipped;
use crate::base::verdict::Verdict;
use crate::rules::{Forms, Item, MessageForm, MoveKind, Scalar, Type, Value};
use crate::session::{JuryPlayer, Ruling, Said, Turn};
use crate::transcript::{Events, Kind, Secret, TestSecrets};
use crate::turns::{Part, move_of};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    TrueToTheSecret,
    /// The secret gives only the openings, until it has settled on one of its own.
    Adaptive,
}

pub(super) struct PythonJury<'a> {
    pub forms: &'a Forms,
    /// It has been seated.
    pub worker: BorrowedWorker<'a>,
    pub secret: Arc<TestSecrets>,
    pub manner: Manner,
    /// The test that the Python side has begun, from 1.
    pub test: usize,
    /// The test in which it has prompted, if it has heard no move since.
    pub prompted: Option<usize>,
}

impl PythonJury<'_> {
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

    fn enter(&mut self, test: usize) -> Result<(), Box<Ruling>> {
        if test != self.test {
            self.test = test;
            self.ask::<()>(&("begin_test", test - 1))?;
        }
        Ok(())
    }

    fn call(&mut self, part: Part, test: usize, values: &[Value]) -> Result<Vec<Json>, Box<Ruling>> {
        self.enter(test)?;
        self.ask(&("reply", function_of(self.forms, part), values))
    }

    fn say(&mut self, part: Part, test: usize, events: &mut Events) -> Result<(), Box<Ruling>> {
        let forms = self.forms;
        match (part, &forms.prompt) {
            (Part::Tests, _) if events.is_empty() => wire::write_header(forms, &self.secret.tests, events),
            (Part::Opening, _) if test != self.test => {
                self.enter(test)?;
                wire::write_opening(forms, &self.secret.tests[test - 1], events);
            }
            (Part::Prompt, Some(form)) if self.prompted != Some(test) => {
                self.prompted = Some(test);
                wire::write(form, &self.call(part, test, &[])?, events);
            }
            _ => {
                let message = Mishap::new("a value is too short for its form").one_line(&forms.source);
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
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        let Some(message) = said.message else { return Turn::Listening };
        self.prompted = None;
        let reply = &move_of(self.forms, message.part).reply;
        let result = self.call(message.part, message.position.test, &message.values);
        match (reply, &result) {
            (Some(reply), _) if message.position.kind == Some(MoveKind::Answer) => {
                let verdict =
                    result.as_ref().map_or_else(|ruling| ruling.outcome.verdict, |_| Verdict::Accepted);
                if let (Verdict::Accepted | Verdict::WrongAnswer, Some(word)) =
                    (verdict, word_for(&reply.form, verdict))
                {
                    events.push(Kind::Jury, word.as_bytes());
                }
            }
            (Some(reply), Ok(values)) => wire::write(&reply.form, values, events),
            _ => {}
        }
        match result {
            Ok(_) => Turn::Listening,
            Err(ruling) => Turn::Left(*ruling),
        }
    }

    fn speak(&mut self, part: Part, test: usize, events: &mut Events) -> Turn {
        match self.say(part, test, events) {
            Ok(()) => Turn::Listening,
            Err(ruling) => Turn::Left(*ruling),
        }
    }

    fn hang_up(&mut self, _failure: Option<Verdict>, _events: &mut Events) -> Option<Ruling> {
        Some(match self.ask(&("score",)) {
            Ok(score) => Ruling { score, ..Ruling::new(Verdict::Accepted, "") },
            Err(ruling) => *ruling,
        })
    }

    fn settle(&mut self) -> Option<Secret> {
        if self.manner == Manner::TrueToTheSecret {
            return Some(Secret::Tests(Arc::clone(&self.secret)));
        }
        let mut settled: TestSecrets = self.ask(&("settled",)).ok()?;
        settled.draws[0].clone_from(&self.secret.draws[0]);
        Some(Secret::Tests(Arc::new(settled)))
    }
}
