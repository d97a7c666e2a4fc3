//! Chooses a package's tests from what the search can make.

use std::sync::Arc;

use crate::base::error::Result;
use crate::model::{CaseOrder, CaseSource, Survey, case_seed};
use crate::transcript::{Instance, Secret, TestSecrets};

/// Tests at the largest size, one for each of the most telling shapes.
const LARGE: usize = 16;
/// Fewer only if the model has no more cases.
const LEAST: usize = 12;
const TINY: usize = 60;
/// What stands for the sizes where only `@case` knows them.
const UNKNOWN_LARGEST: usize = 1 << 62;
const UNKNOWN_MIDDLE: usize = 1000;

#[derive(Clone)]
pub(super) struct NamedTest {
    pub name: String,
    /// With its secret and its seed.
    pub instance: Instance,
}

pub(super) struct TestSet<'a> {
    source: &'a dyn CaseSource,
    seed: u64,
    drawn: usize,
    pub tests: Vec<NamedTest>,
}

impl<'a> TestSet<'a> {
    pub fn new(source: &'a dyn CaseSource, seed: u64) -> Self {
        Self { source, seed, drawn: 0, tests: Vec::new() }
    }

    /// The bounds of every size, and the shapes at the largest.
    pub fn cover_the_bounds(&mut self) -> Result<()> {
        let Survey { tiny, largest, most_tests, .. } = self.source.survey(TINY)?;
        let (top, middle) =
            (largest.unwrap_or(UNKNOWN_LARGEST), largest.map_or(UNKNOWN_MIDDLE, |it| it / 2 + 1));
        for instance in tiny.iter().take(3) {
            self.add("smallest", Instance { seed: Some(self.seed), ..instance.clone() });
        }
        let uniform = |size, tests| CaseOrder { tests, is_uniform: true, ..CaseOrder::one_test_of(size) };
        for size in [1, 3, 8, 20].into_iter().filter(|&size| size < top) {
            self.draw("small", CaseOrder { tests: most_tests.min(10), ..CaseOrder::one_test_of(size) })?;
        }
        self.draw("middle", CaseOrder::one_test_of(middle.isqrt().max(1)))?;
        self.draw("middle", CaseOrder::one_test_of(middle))?;
        self.draw("nearly-largest", CaseOrder::one_test_of((top - 1).max(1)))?;
        self.draw("largest-random", uniform(top, 1))?;
        for turn in 0..LARGE {
            self.draw("largest", CaseOrder { turn: Some(turn), ..CaseOrder::one_test_of(top) })?;
        }
        if most_tests > 1 {
            self.draw("most-tests", CaseOrder { is_exact: false, ..uniform(top.min(10), most_tests) })?;
            self.draw("many-large-tests", uniform(top, most_tests.min(10)))?;
        }
        for _ in 0..10 * LEAST {
            if self.tests.len() < LEAST {
                self.draw("random", CaseOrder { is_exact: false, ..uniform(top, 1) })?;
            }
        }
        Ok(())
    }

    /// Cases for a sample, the larger first.
    pub fn small_cases(&mut self) -> Result<Vec<Instance>> {
        let order = |size| CaseOrder { tests: 2, is_uniform: true, ..CaseOrder::one_test_of(size) };
        let drawn =
            [20, 8, 6, 5, 4, 3, 2, 1].map(|size| Ok(self.next(order(size))?.map(|(instance, _)| instance)));
        drawn.into_iter().filter_map(Result::transpose).collect()
    }

    fn next(&mut self, order: CaseOrder) -> Result<Option<(Instance, Vec<String>)>> {
        self.drawn += 1;
        let seed = case_seed(self.seed, self.drawn);
        Ok(self
            .source
            .draw(order, seed)?
            .map(|drawn| (Instance { seed: Some(seed), ..drawn.instance }, drawn.shapes)))
    }

    fn draw(&mut self, name: &str, order: CaseOrder) -> Result<()> {
        if let Some((instance, shapes)) = self.next(order)? {
            let shape = shapes.first().filter(|_| order.turn.is_some());
            self.add(&shape.map_or(name.to_owned(), |shape| format!("{name}-{shape}")), instance);
        }
        Ok(())
    }

    /// Unless it has that case already.
    pub fn add(&mut self, name: &str, instance: Instance) {
        let is_the_same = |test: &NamedTest| match (test.instance.test_secrets(), instance.test_secrets()) {
            (Some(one), Some(other)) => one.tests == other.tests && one.picks == other.picks,
            _ => false,
        };
        if !self.tests.iter().any(is_the_same) {
            self.tests.push(NamedTest { name: name.to_owned(), instance });
        }
    }
}

/// The jury of a test plays by itself, unless its picks are what the test is about.
pub(super) fn without_picks(instance: &Instance) -> Instance {
    let plain = |secret: &Arc<TestSecrets>| TestSecrets { picks: Vec::new(), ..TestSecrets::clone(secret) };
    let secret = instance.test_secrets().map(|secret| Secret::Tests(Arc::new(plain(secret))));
    Instance { secret, ..instance.clone() }
}
