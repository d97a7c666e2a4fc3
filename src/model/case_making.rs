//! What a search and a shrinker may ask of a model: cases, made to order.

use std::path::Path;

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::transcript::{CaseFile, Instance, Secret};

/// A way to make and shrink cases.
pub(crate) trait CaseMaker: Send + Sync {
    /// The file's instance, checked, with names in their own spelling and a described secret generated.
    fn complete(&self, file: &CaseFile) -> Result<Instance>;

    /// The `n` of a case whose transcript can be read on a screen or two.
    fn small_size(&self) -> Option<usize>;

    fn source(&self, scope: &Scope) -> Result<Box<dyn CaseSource + '_>>;

    /// Whether the model can still generate this stored case, as far as can be told.
    fn can_make(&self, _instance: &Instance) -> bool {
        true
    }

    fn shrink(&self, trials: &mut dyn Trials) -> Result<()>;

    /// Whether this case is known to keep the limits of its subtask. A failure of the model is an error.
    fn is_in_its_subtask(&self, file: &CaseFile) -> Result<bool> {
        Ok(self.complete(file).is_ok())
    }

    /// The secret in one of a judge's test files. `path` is for errors.
    fn read_test_file(&self, path: &Path, _text: &[u8]) -> Result<Secret> {
        Err(Error::in_file(
            path,
            "a built-in problem has no test files; give a `secret` in a fixture, or an --interactor",
        ))
    }
}

/// Which cases a search is to try.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// What all have in common: any subtask, shape or fixed value, and whether the jury is to be adaptive.
    pub base: Instance,
    pub largest: Option<usize>,
}

/// Makes the cases of a scope. A case depends only on what is asked for, and on its seed.
pub(crate) trait CaseSource: Sync {
    /// `most_tiny` bounds the runs that list every tiny case.
    fn survey(&self, most_tiny: usize) -> Result<Survey>;

    /// Every case of one test; empty if there may be more than `most`.
    fn all_cases(&self, _most: usize) -> Result<Vec<Instance>> {
        Ok(Vec::new())
    }

    /// `None` if no case of that size was found.
    fn draw(&self, order: CaseOrder, seed: u64) -> Result<Option<Drawn>>;

    /// A case of up to `tests` tests, each a little unlike the test of `parent` that has this index.
    fn nearby(
        &self,
        _parent: &Instance,
        _test: usize,
        _tests: usize,
        _seed: u64,
    ) -> Result<Option<Instance>> {
        Ok(None)
    }

    /// A case of up to `tests` tests that is, as a whole, a little unlike `parent`. That has its costliest test
    /// at this index.
    fn nearby_run(
        &self,
        parent: &Instance,
        test: usize,
        tests: usize,
        seed: u64,
    ) -> Result<Option<Instance>> {
        self.nearby(parent, test, tests, seed)
    }
}

/// What there is to search.
#[derive(Default)]
pub(crate) struct Survey {
    pub tiny: Vec<Instance>,
    /// The largest `n` up to which `tiny` has every secret.
    pub exhausted: Option<usize>,
    /// Whether `tiny` has every case of the problem.
    pub is_all_tiny: bool,
    /// The greatest size that can be ordered; `None` if the cases have no size that is known beforehand.
    pub largest: Option<usize>,
    pub most_tests: usize,
    /// Cases for an adaptive jury that is exact.
    pub adaptive: Vec<Instance>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct CaseOrder {
    pub size: usize,
    /// Whether the case is to have that size, and not just any up to it.
    pub is_exact: bool,
    /// How many tests to make. The case may have fewer, if the rules leave no room.
    pub tests: usize,
    /// Takes the shapes one after another, the most telling first. With none, chance picks.
    pub turn: Option<usize>,
    /// Every draw is plain chance.
    pub is_uniform: bool,
    /// Only the first test has the size, and the others are small.
    pub ends_small: bool,
}

impl CaseOrder {
    pub fn one_test_of(size: usize) -> Self {
        Self { size, is_exact: true, tests: 1, turn: None, is_uniform: false, ends_small: false }
    }
}

#[derive(Default)]
pub(crate) struct Drawn {
    /// The instance holds a secret only if no seed generates that secret.
    pub instance: Instance,
    /// The names of its shapes and styles, and of all that it might have had.
    pub shapes: Vec<String>,
    pub possible_shapes: Vec<String>,
}

/// The seed of a search's case: short enough to type, and to fit a solver's `int`.
pub(crate) fn case_seed(seed: u64, index: usize) -> u64 {
    let stream = Rng::new(seed).below(usize::MAX) as u64;
    Rng::new(stream.wrapping_add(index as u64)).below(1_000_000_000) as u64
}

/// The seed for a solver on a generated case. With the case's own, it could draw the secret again.
pub(crate) fn solver_seed(case: u64) -> u64 {
    case_seed(!case, 0)
}

/// Sizes below `size`, smallest first: each tiny one, then doubling, then ever nearer to it.
pub(super) fn sizes_below(size: usize) -> Vec<usize> {
    let doubling = (4..usize::BITS).map(|bits| 1 << bits);
    let nearing = (1..usize::BITS).map(|bits| size - (size >> bits));
    let mut sizes: Vec<usize> =
        (1..16).chain(doubling).chain(nearing).filter(|&it| 0 < it && it < size).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

/// Runs a solver on the cases that shrinking comes up with.
pub(crate) trait Trials {
    /// The smallest failing case so far.
    fn best(&self) -> &Instance;

    /// The index of the test in which the best case fails.
    fn test_at_fault(&self) -> Option<usize>;

    /// Moves to the first candidate that fails in the same way, and gives its index.
    fn first_failing(&mut self, candidates: &[Instance]) -> Result<Option<usize>>;

    /// Counts the making of a candidate with this many draws as work, whether or not it is run.
    fn charge(&mut self, draws: usize);

    /// Whether failing runs are so slow that it is better to try small sizes first.
    fn is_slow(&self) -> bool;

    /// Whether the bound on the work has been reached, or Ctrl-C has come.
    fn must_stop(&self) -> bool;
}
