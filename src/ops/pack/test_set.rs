//! Chooses a package's tests from what the search can make.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use crate::base::error::{Error, Result};
use crate::base::input::read_text;
use crate::model::{CaseOrder, CaseSource, Survey, case_seed};
use crate::ops::case::Case;
use crate::ops::report::Report;
use crate::ops::search::SearchSpace;
use crate::transcript::{CaseSpec, Instance, Secret, TestSecrets, TestValues};

/// Tests at the largest size, one for each of the most telling shapes.
const LARGE: usize = 16;
/// Fewer only if the model has no more cases.
const LEAST: usize = 12;
const TINY: usize = 60;
/// The size to ask for when only `@case` knows the largest size.
const UNKNOWN_LARGEST: usize = 1 << 62;
const UNKNOWN_MIDDLE: usize = 1000;

#[derive(Clone)]
pub(super) struct NamedTest {
    pub name: String,
    /// With its secret and its seed.
    pub instance: Instance,
}

pub(super) struct TestSet<'a> {
    pub space: &'a SearchSpace,
    source: Box<dyn CaseSource + 'a>,
    drawn: usize,
    pub tests: Vec<NamedTest>,
}

impl<'a> TestSet<'a> {
    pub fn new(space: &'a SearchSpace) -> Result<Self> {
        Ok(Self { space, source: space.source()?, drawn: 0, tests: Vec::new() })
    }

    pub fn subtask(&self) -> Option<usize> {
        self.space.base.spec.instance.subtask
    }

    /// The points of this set's subtask.
    pub fn points(&self) -> Option<usize> {
        Some(self.space.base.problem.forms()?.subtasks.get(self.subtask()? - 1)?.points)
    }

    /// The bounds of every size, and the shapes at the largest.
    pub fn cover_the_bounds(&mut self) -> Result<()> {
        let Survey { tiny, largest, most_tests, .. } = self.source.survey(TINY)?;
        let (top, middle) =
            (largest.unwrap_or(UNKNOWN_LARGEST), largest.map_or(UNKNOWN_MIDDLE, |it| it / 2 + 1));
        for instance in tiny.iter().take(3) {
            self.add("smallest", Instance { seed: Some(self.space.seed), ..instance.clone() });
        }
        let several = |tests, size| CaseOrder { tests, ..CaseOrder::one_test_of(size) };
        let random = || CaseOrder { is_uniform: true, is_exact: false, ..CaseOrder::one_test_of(top) };
        for size in [1, 3, 8, 20].into_iter().filter(|&size| size < top) {
            self.draw("small", several(most_tests.min(10), size))?;
        }
        self.draw("middle", CaseOrder::one_test_of(middle.isqrt().max(1)))?;
        self.draw("middle", CaseOrder::one_test_of(middle))?;
        self.draw("nearly-largest", CaseOrder::one_test_of((top - 1).max(1)))?;
        self.draw("random", random())?;
        for turn in 0..LARGE {
            self.draw("largest", CaseOrder { turn: Some(turn), ..CaseOrder::one_test_of(top) })?;
        }
        if most_tests > 1 {
            self.draw("most-tests", CaseOrder { is_exact: false, ..several(most_tests, top.min(10)) })?;
            self.draw("many-large-tests", several(most_tests.min(10), top))?;
        }
        for _ in 0..10 * LEAST {
            if self.tests.len() < LEAST {
                self.draw("random", random())?;
            }
        }
        Ok(())
    }

    /// Cases for a sample, the larger first. One that is also a test comes last, since judges' tools object to it.
    pub fn small_cases(&mut self) -> Result<Vec<Instance>> {
        let order = |size| CaseOrder { tests: 2, turn: Some(0), ..CaseOrder::one_test_of(size) };
        let drawn =
            [20, 8, 6, 5, 4, 3, 2, 1].map(|size| Ok(self.next(order(size))?.map(|(instance, _)| instance)));
        let mut cases = drawn.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        cases.sort_by_key(|case| self.has(case));
        Ok(cases)
    }

    fn next(&mut self, order: CaseOrder) -> Result<Option<(Instance, Vec<String>)>> {
        self.drawn += 1;
        let seed = case_seed(self.space.seed, self.drawn);
        Ok(self
            .source
            .draw(order, seed)?
            .map(|drawn| (Instance { seed: Some(seed), ..drawn.instance }, drawn.shapes)))
    }

    fn draw(&mut self, name: &str, order: CaseOrder) -> Result<()> {
        if let Some((instance, shapes)) = self.next(order)? {
            let shape = order.turn.and_then(|_| shapes.first().cloned().or_else(|| numbers_of(&instance)));
            self.add(&shape.map_or(name.to_owned(), |shape| format!("{name}-{shape}")), instance);
        }
        Ok(())
    }

    fn has(&self, instance: &Instance) -> bool {
        let is_the_same = |test: &NamedTest| match (test.instance.test_secrets(), instance.test_secrets()) {
            (Some(one), Some(other)) => {
                let picks =
                    |secret: &TestSecrets| Some(secret.picks.clone()).filter(|all| !all.concat().is_empty());
                one.tests == other.tests && picks(one) == picks(other)
            }
            _ => false,
        };
        self.tests.iter().any(is_the_same)
    }

    /// Adds the very case of a run, with the jury's picks as they were made, and with its seed if it used one.
    pub fn add_as_played(&mut self, name: &str, report: &Report) {
        let instance = report.run.case().instance.clone();
        if report.choices.used_its_seed || !self.has(&instance) {
            self.tests.push(NamedTest { name: name.to_owned(), instance });
        }
    }

    /// Adds a test from elsewhere, if it is known to keep the limits of this set's subtask.
    pub fn add_if_it_belongs(&mut self, test: &NamedTest) -> Result<bool> {
        let belongs = self.space.includes(&test.instance)?;
        if belongs {
            self.add(&test.name, test.instance.clone());
        }
        Ok(belongs)
    }

    /// Adds a test, unless the set has that case already.
    pub fn add(&mut self, name: &str, instance: Instance) {
        if !self.has(&instance) {
            let instance = Instance { subtask: self.subtask(), ..instance };
            self.tests.push(NamedTest { name: name.to_owned(), instance });
        }
    }
}

/// What names a case that has no shape, as in `n1000-x7`, if it is just a few numbers.
fn numbers_of(instance: &Instance) -> Option<String> {
    let values = instance.test_secrets()?.tests.first().filter(|values| values.len() <= 4)?;
    let parts = values.iter().map(|(name, value)| Some(format!("{name}{}", value.as_i64()?)));
    Some(parts.collect::<Option<Vec<_>>>()?.join("-"))
}

/// The jury of a test plays by itself, unless its picks are what the test is about.
pub(super) fn without_picks(instance: &Instance) -> Instance {
    let plain = |secret: &Arc<TestSecrets>| TestSecrets { picks: Vec::new(), ..TestSecrets::clone(secret) };
    let secret = instance.test_secrets().map(|secret| Secret::Tests(Arc::new(plain(secret))));
    Instance { secret, ..instance.clone() }
}

/// A setter's own test: a file as `record --input` takes it. One in JSON keeps the jury's seed and picks.
pub(super) fn read_test(path: &Path, base: &Case) -> Result<NamedTest> {
    let text = read_text(path)?;
    let cases =
        base.problem.cases.as_ref().ok_or_else(|| Error::in_file(path, "only a model can read a test"))?;
    let (mut secret, mut seed) = (cases.read_test_file(path, text.as_bytes())?, 0);
    let lines = Vec::from_iter(text.lines().filter_map(|line| serde_json::from_str::<TestValues>(line).ok()));
    if let (Secret::Tests(tests), Some(first)) = (&mut secret, lines.first()) {
        let picks = Vec::from_iter(lines.iter().map(|line| line.get("@picks").cloned().unwrap_or(json!([]))));
        let chance = json!([first.get("@seed").unwrap_or(&json!(0)), picks]);
        (seed, Arc::make_mut(tests).picks) = serde_json::from_value(chance)
            .map_err(|_| Error::in_file(path, r#""@seed" and "@picks" must hold whole numbers"#))?;
    }
    let instance = Instance { seed: Some(seed), secret: Some(secret), ..Instance::default() };
    let case = base.vary(CaseSpec { instance, ..base.spec.clone() });
    let instance = case.map_err(|error| Error::in_file(path, error.message()))?.spec.instance;
    Ok(NamedTest { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), instance })
}
