//! A rules file in Python as a model.

use std::sync::Arc;

use serde::Deserialize;

use super::generate::generate;
use super::jury::{Manner, PythonJury};
use super::program::{RulesProgram, settled};
use super::script::{Parting, TestScript, scripts};
use crate::base::error::{Error, Result};
use crate::base::verdict::{Outcome, Verdict};
use crate::model::{Certainty, Model, Oracle};
use crate::players::RecordingByForms;
use crate::rules::Value;
use crate::session::{Judgement, Reading, Rules, Truth};
use crate::transcript::{CaseFile, CaseSpec, Instance, Recipe, Size, TestSecrets, TestValues};
use crate::turns::Exchanges;

pub(crate) struct PythonModel(pub Arc<RulesProgram>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Examined {
    fault: Option<Parting>,
    /// With no secret: for each test, one that fits.
    fitted: Vec<TestValues>,
    /// Whether any reply was one of several true ones.
    has_choices: bool,
}

#[derive(Deserialize)]
struct Rival {
    test: usize,
    secret: String,
}

/// A conversation as the Python side takes it.
struct Recorded {
    header: Vec<(String, Value)>,
    tests: usize,
    scripts: Vec<TestScript>,
}

impl PythonModel {
    fn recorded(&self, rules: &Rules, exchanges: &Exchanges) -> Recorded {
        let (header, scripts) = scripts(&self.0.forms, rules, exchanges.events());
        Recorded { header: header.into_iter().collect(), tests: exchanges.tests().unwrap_or(1), scripts }
    }

    fn hold_to_model(&self, instance: &Instance, recorded: &Recorded) -> Result<(Truth, Examined)> {
        let Recorded { scripts, tests, .. } = recorded;
        let examined: Result<Examined, String> = match instance.test_secrets() {
            Some(secret) => self.0.ask(&("examine", scripts, &secret.tests, instance.seed.unwrap_or(0)))?,
            None => self.0.ask(&("fit", scripts, tests))?,
        };
        Ok(match examined {
            Ok(examined) => {
                let fault = examined.fault.as_ref().map(|parting| parting.fault(scripts));
                (Truth { fault, ..Truth::default() }, examined)
            }
            Err(why) => (Truth { doubt: Some(why), ..Truth::default() }, Examined::default()),
        })
    }

    /// Any case fits the tests that the recording never came to.
    fn with_remaining_tests(&self, mut tests: Vec<TestValues>, recorded: &Recorded) -> Result<TestSecrets> {
        if tests.len() < recorded.tests {
            let set = recorded
                .header
                .iter()
                .map(|(name, value)| (name.clone(), serde_json::to_value(value).unwrap_or_default()));
            let recipe = Recipe { set: set.collect(), size: Some(Size::UpTo(0)), ..Recipe::default() };
            let spare = generate(&self.0, &Instance { recipe, ..Instance::default() })?.tests;
            tests.extend(spare.into_iter().skip(tests.len()));
        }
        Ok(TestSecrets { tests, draws: Vec::new() })
    }

    fn seat(
        &self,
        secret: Arc<TestSecrets>,
        manner: Manner,
        seed: u64,
        scripts: &[TestScript],
    ) -> Result<Oracle<'_>> {
        let (forms, mut worker) = (&*self.0.forms, self.0.worker()?);
        let answer = match manner {
            Manner::TrueToTheSecret => worker.ask(&("seat", &secret.tests, seed, scripts)),
            Manner::Adaptive => worker.ask(&("seat_adversary", &secret.tests, &secret.draws)),
        };
        if let Err(why) = settled::<()>(answer, &forms.source)? {
            return Err(Error::in_file(
                &forms.source.path,
                format!("the jury can't be adaptive here: {why}"),
            ));
        }
        Ok(Oracle::Honest(Box::new(PythonJury { forms, worker, secret, manner, test: 0, prompted: None })))
    }
}

impl Model for PythonModel {
    fn oracle<'a>(&'a self, case: &'a CaseSpec, file: &'a CaseFile) -> Result<Oracle<'a>> {
        let (instance, rules, stored) = (&case.instance, self.0.rules(), &file.stored);
        let (secret, seed) = (instance.test_secrets().cloned(), instance.seed.unwrap_or(0));
        let recording = || Ok(Oracle::Honest(Box::new(RecordingByForms::new(stored, &rules))));
        if stored.events.is_empty() {
            return match secret {
                Some(secret) => self.seat(secret, Manner::TrueToTheSecret, seed, &[]),
                None if stored.has_table() => recording(),
                None if instance.adaptive => {
                    self.seat(Arc::new(generate(&self.0, instance)?), Manner::Adaptive, seed, &[])
                }
                None => Err(file.error(
                    "input",
                    "the rules can't read this case; give a `secret` such as {\"x\": 4}, or an interactor",
                )),
            };
        }
        let reading = rules.read(&stored.events);
        let recorded = self.recorded(&rules, &reading.exchanges);
        let (truth, examined) = self.hold_to_model(instance, &recorded)?;
        let has_doubt = truth.doubt.is_some();
        // Only the stored verdict tells a refusal from a broken reply.
        let rejection = stored.result.verdict.filter(|&verdict| verdict == Verdict::WrongAnswer);
        let judgement =
            Judgement::new(reading, Some(truth), rejection.map(|verdict| Outcome::new(verdict, "")));
        if judgement.verdict.blames_jury() {
            let budget = case.budget.or(judgement.own_budget);
            return Ok(Oracle::Dishonest(Box::new(Judgement { budget, ..judgement })));
        }
        let secret = match secret {
            Some(secret) => secret,
            None if has_doubt => return recording(),
            None => Arc::new(self.with_remaining_tests(examined.fitted, &recorded)?),
        };
        let scripts = if examined.has_choices { &recorded.scripts[..] } else { &[] };
        self.seat(secret, Manner::TrueToTheSecret, seed, scripts)
    }

    fn examine(&self, instance: &Instance, reading: &Reading) -> Result<Truth> {
        let rules = Rules { budget: reading.budget, ..self.0.rules() };
        Ok(self.hold_to_model(instance, &self.recorded(&rules, &reading.exchanges))?.0)
    }

    fn rules_as_it_plays(&self) -> bool {
        true
    }

    fn prove(&self, instance: &Instance, judgement: &Judgement) -> Option<Certainty> {
        if judgement.verdict != Verdict::Accepted {
            return None;
        }
        let Recorded { scripts, tests, .. } = self.recorded(&self.0.rules(), &judgement.exchanges);
        let draws = instance.test_secrets().map(|secret| &secret.draws[..]).unwrap_or_default();
        Some(match self.0.ask::<Option<Rival>>(&("rival", scripts, tests, draws)) {
            Ok(Ok(None)) => Certainty::Proved(Some("among the secrets that @case can draw")),
            Ok(Ok(Some(Rival { secret, .. }))) if tests == 1 => {
                Certainty::Lucky(format!("the secret could be {secret}"))
            }
            Ok(Ok(Some(Rival { secret, test }))) => {
                Certainty::Lucky(format!("in test {} the secret could be {secret}", test + 1))
            }
            Ok(Err(why)) => Certainty::Unknown(why),
            Err(error) => {
                Certainty::Unknown(format!("the rules fail on another secret: {}", error.message()))
            }
        })
    }
}
