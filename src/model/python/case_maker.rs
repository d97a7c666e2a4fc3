//! The cases of a rules file: drawn by its `@case`, or written by hand and checked against its forms.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::generate::{generate, public_fields, size_of_case};
use super::program::RulesProgram;
use super::shrink;
use super::source::PythonSource;
use crate::base::error::{Error, Result};
use crate::base::text::clipped;
use crate::model::{CaseMaker, CaseSource, Scope, Trials};
use crate::rules::{Forms, MessageForm, RulesSpec};
use crate::session::Rules;
use crate::transcript::{CaseFile, Events, Instance, Kind, ProblemName, Secret, TestSecrets, TestValues};

pub(crate) struct PythonCases {
    program: Arc<RulesProgram>,
    /// The forms of a conversation in which the jury only opens each test.
    openings: Rules<'static>,
}

/// What the model alone can say of some tests.
#[derive(Default, Deserialize)]
struct Admission {
    flaw: Option<String>,
    broken_limit: Option<String>,
    budgets: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TestFile {
    Tests(serde_json::Value),
    Flaw(String),
}

impl PythonCases {
    pub fn new(program: Arc<RulesProgram>) -> Result<Self> {
        let RulesSpec { tests, opening, sums, ignore_case, .. } = program.forms.spec.clone();
        let queries = vec!["? times 0".to_owned()];
        let spec = RulesSpec { tests, opening, sums, ignore_case, queries, ..RulesSpec::default() };
        let forms = Forms::read(spec, program.forms.source.clone())?;
        Ok(Self { program, openings: Rules::of_forms(Arc::new(forms)) })
    }

    /// The inner error says what is wrong with the file.
    fn tests_in(&self, text: &[u8]) -> Result<Result<Secret, String>> {
        let read =
            self.program.ask(&("read_test_file", String::from_utf8_lossy(text)))?.map_err(Error::new)?;
        Ok(match read {
            TestFile::Tests(tests) => Secret::try_from(tests),
            TestFile::Flaw(flaw) => Err(clipped(&flaw, 400)),
        })
    }

    /// Why no jury could open these tests.
    fn flaw_of(&self, tests: &[TestValues]) -> Result<Option<String>> {
        if let Some(flaw) = self.missing_value(tests) {
            return Ok(Some(flaw));
        }
        let (header, openings): (String, String) =
            self.program.ask(&("openings", tests))?.map_err(Error::new)?;
        let mut events = Events::default();
        events.push_lines(Kind::Jury, (header + &openings).as_bytes());
        let reading = self.openings.read(&Arc::new(events));
        Ok(match (reading.error.clone(), reading.first_fault()) {
            (Some(error), _) => Some(error.message().to_owned()),
            (_, Some(fault)) if fault.verdict.blames_jury() => Some(fault.message),
            (_, Some(_)) => Some("a value is too short for its form".to_owned()),
            _ => None,
        })
    }

    fn missing_value(&self, tests: &[TestValues]) -> Option<String> {
        let forms = &self.program.forms;
        if forms.tests.is_none() && tests.len() != 1 {
            return Some(format!("the rules have one test, but the secret has {}", tests.len()));
        }
        for (number, test) in (1..).zip(tests) {
            let mut needed = public_fields(forms).skip(usize::from(forms.tests.is_some()));
            if let Some(missing) = needed.find(|field| !test.contains_key(&field.name)) {
                return Some(format!("test {number} has no \"{}\"", missing.name));
            }
            let mut shared = forms.tests.iter().flat_map(MessageForm::fields).skip(1);
            if let Some(field) = shared.find(|field| test.get(&field.name) != tests[0].get(&field.name)) {
                return Some(format!("all tests share \"{}\", but test {number} has another", field.name));
            }
        }
        None
    }
}

impl CaseMaker for PythonCases {
    fn complete(&self, file: &CaseFile) -> Result<Instance> {
        let mut instance = file.stored.case.instance.clone();
        if let Some(ProblemName::BuiltIn(_)) = file.stored.case.problem {
            instance = instance.without_builtin_parts();
        }
        if instance.shape.is_some() {
            return Err(file.error("shape", "rules have no shapes; --set fixes a value of the opening"));
        }
        let program = &self.program.in_subtask(instance.subtask);
        if let (None, Some(text), Some(_)) = (&instance.secret, &file.stored.case.input, &program.forms.input)
            && !file.stored.has_replies()
        {
            let read = self.tests_in(text)?;
            instance.secret =
                Some(read.map_err(|flaw| file.error("input", format!("in the input, {flaw}")))?);
        }
        let is_generated = file.asks_for_a_secret() && file.stored.case.input.is_none();
        if is_generated {
            instance.secret = Some(Secret::Tests(Arc::new(generate(program, &instance)?)));
            instance.seed.get_or_insert(0);
        }
        let secret = match &instance.secret {
            None => return Ok(instance),
            Some(Secret::Tests(secret)) => secret,
            Some(_) => {
                let message =
                    "under rules, a secret is a map such as {\"x\": 4}, or a list of maps for several tests";
                return Err(file.error("secret", message));
            }
        };
        // The referee will read the openings of a case that a search has just drawn, so that is not done twice.
        let is_from_a_search = !is_generated && file.source.is_none() && !secret.draws.is_empty();
        let flaw = if is_from_a_search { None } else { self.flaw_of(&secret.tests)? };
        let has_more_rules =
            program.forms.input.is_some() || program.subtask.is_some() || program.has_budget_function;
        let admission = match (flaw, has_more_rules) {
            (None, true) => program.ask(&("admit", &secret.tests))?.map_err(Error::new)?,
            (flaw, _) => Admission { flaw, ..Admission::default() },
        };
        if let (Some(limit), Some(number)) = (admission.broken_limit, program.subtask) {
            return Err(
                file.error("subtask", format!("subtask {number} needs `{limit}`, which this case breaks"))
            );
        }
        match admission.flaw {
            Some(flaw) if is_generated || is_from_a_search => {
                return Err(Error::in_file(
                    &self.program.forms.source.path,
                    format!("@case made an impossible secret: {flaw}"),
                ));
            }
            Some(flaw) => return Err(file.error("secret", format!("impossible secret: {flaw}"))),
            None => {}
        }
        // A stored conversation keeps its secret, though @case may have changed since.
        let is_hand_written = !is_generated
            && file.source.is_some()
            && file.stored.events.is_empty()
            && program.forms.input.is_none();
        if is_hand_written
            && let Ok(Some(index)) = program.ask::<Option<usize>>(&("first_undrawable", &secret.tests))?
        {
            let which = if secret.tests.len() > 1 { format!("test {}", index + 1) } else { "it".to_owned() };
            let advice = "if the problem allows it, say so with rules(complete=False)";
            return Err(
                file.error("secret", format!("impossible secret: @case can never draw {which}; {advice}"))
            );
        }
        let n = size_of_case(&program.forms, secret);
        if secret.budgets != admission.budgets {
            let with_budgets = TestSecrets { budgets: admission.budgets, ..TestSecrets::clone(secret) };
            instance.secret = Some(Secret::Tests(Arc::new(with_budgets)));
        }
        Ok(Instance { n, ..instance })
    }

    fn small_size(&self) -> Option<usize> {
        None
    }

    fn source(&self, scope: &Scope) -> Result<Box<dyn CaseSource + '_>> {
        Ok(Box::new(PythonSource::new(&self.program.in_subtask(scope.base.subtask), scope)?))
    }

    fn can_make(&self, instance: &Instance) -> bool {
        let Some(secret) = instance.test_secrets() else { return true };
        let rebuilt = self.program.in_subtask(instance.subtask).ask::<Option<TestSecrets>>(&(
            "rebuild",
            &secret.draws,
            TestValues::new(),
        ));
        secret.draws.len() > 1 && matches!(rebuilt, Ok(Ok(Some(rebuilt))) if rebuilt.tests == secret.tests)
    }

    fn shrink(&self, trials: &mut dyn Trials) -> Result<()> {
        shrink::shrink(&self.program.in_subtask(trials.best().subtask), trials)
    }

    fn is_in_its_subtask(&self, file: &CaseFile) -> Result<bool> {
        let instance = &file.stored.case.instance;
        let Some(number) = instance.subtask else { return Ok(true) };
        // A subtask that draws its cases in its own way may be unable to recognise any other.
        let Some(secret) = instance.test_secrets().filter(|_| self.program.knows_its_cases[number - 1])
        else {
            return Ok(false);
        };
        let program = self.program.in_subtask(Some(number));
        let admission: Admission = program.ask(&("admit", &secret.tests))?.map_err(Error::new)?;
        Ok(admission.broken_limit.is_none())
    }

    fn read_test_file(&self, path: &Path, text: &[u8]) -> Result<Secret> {
        self.tests_in(text)?.map_err(|flaw| Error::in_file(path, flaw))
    }
}
