//! A recorded conversation as values, test by test, for the Python side to follow.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::verdict::Verdict;
use crate::rules::{Forms, MessageForm, MoveKind, Value};
use crate::session::Rules;
use crate::transcript::Events;
use crate::turns::{Fault, Message, Part, Position, jury_line_name, move_of};

type ByName = BTreeMap<String, Value>;

#[derive(Default, Serialize)]
pub(super) struct TestScript {
    pub header: ByName,
    opening: ByName,
    /// The index of a function, its values, and its reply's.
    steps: Vec<(usize, Vec<Value>, Option<Vec<Value>>)>,
    #[serde(skip)]
    places: Vec<StepPlace>,
    #[serde(skip)]
    opening_place: StepPlace,
}

#[derive(Clone, Copy, Default)]
struct StepPlace {
    position: Position,
    event: usize,
    reply_event: usize,
}

/// Where a model parts from the scripts.
#[derive(Deserialize)]
pub(super) struct Parting {
    test: usize,
    /// `None` for the opening.
    step: Option<usize>,
    verdict: String,
    message: String,
}

/// The Python side numbers its functions so: the moves, the setup, the prompt.
pub(super) fn function_of(forms: &Forms, part: Part) -> usize {
    match part {
        Part::Move(index) => index,
        Part::Setup => forms.moves.len(),
        _ => forms.moves.len() + usize::from(forms.setup.is_some()),
    }
}

/// Gives the values of `tests` too.
pub(super) fn scripts(forms: &Forms, rules: &Rules, events: &Arc<Events>) -> (ByName, Vec<TestScript>) {
    let named = |form: &Option<MessageForm>, message: &Message| -> ByName {
        let names = form.iter().flat_map(MessageForm::fields).map(|field| field.name.clone());
        names.zip(message.values.iter().cloned()).collect()
    };
    let (mut header, mut scripts, mut unreplied) = (ByName::new(), Vec::<TestScript>::new(), VecDeque::new());
    rules.read_each(events, |message| {
        let Message { part, position, event, .. } = *message;
        let place = StepPlace { position, event, reply_event: event };
        while scripts.len() < position.test {
            let opening_place = StepPlace { position: Position { kind: None, ..position }, ..place };
            scripts.push(TestScript { header: header.clone(), opening_place, ..TestScript::default() });
        }
        let Some(script) = scripts.last_mut() else { return header = named(&forms.tests, message) };
        let (function, values) = (function_of(forms, part), message.values.clone());
        match part {
            Part::Tests | Part::Opening => script.opening = named(&forms.opening, message),
            Part::Reply => {
                if let Some(step) = unreplied.pop_front()
                    && position.kind != Some(MoveKind::Answer)
                {
                    let step: usize = step;
                    (script.steps[step].2, script.places[step].reply_event) = (Some(values), event);
                }
            }
            Part::Prompt => {
                script.steps.push((function, Vec::new(), Some(values)));
                script.places.push(place);
            }
            Part::Setup | Part::Move(_) => {
                if move_of(forms, message.part).reply.is_some() {
                    unreplied.push_back(script.steps.len());
                }
                script.steps.push((function, values, None));
                script.places.push(place);
            }
        }
    });
    (header, scripts)
}

impl Parting {
    pub fn fault(&self, scripts: &[TestScript]) -> Fault {
        let script = &scripts[self.test];
        let (part, place) = match self.step.map(|step| script.places[step]) {
            None => (Part::Opening, script.opening_place),
            Some(place) if place.position.kind.is_none() => (Part::Prompt, place),
            Some(place) => (Part::Reply, place),
        };
        let StepPlace { position, event, reply_event } = place;
        let fault = match Verdict::parse(&self.verdict) {
            Ok(verdict @ (Verdict::IllegalQuery | Verdict::WrongAnswer)) => {
                Fault::new(verdict, format!("{position}: {}", self.message)).at(event, 0)
            }
            _ => {
                let message = format!("{} {}", jury_line_name(part, position), self.message);
                Fault::new(Verdict::Inconsistent, message).at(reply_event, 0)
            }
        };
        Fault { query: position.query(), test: Some(position.test), ..fault }
    }
}
