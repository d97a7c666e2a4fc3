//! Shrinks the secret of a built-in problem, through valid secrets only.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::source::NativeSource;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::model::case_making::sizes_below;
use crate::model::{CaseOrder, Scope, Trials, case_seed};
use crate::problem::Builtin;
use crate::transcript::Instance;

/// How many candidates are run side by side.
const BATCH: usize = 32;
/// Up to this `n` every simpler secret is tried. Above it, only `TRIES_PER_SIZE` of each smaller size.
const THOROUGH: usize = 40;
const TRIES_PER_SIZE: usize = 8;
/// How many unrelated smaller cases are tried: tiny ones, and of each size above those.
const TINY_CASES: usize = 200;
const FRESH_CASES: usize = 8;

struct Shrinker<'a> {
    trials: &'a mut dyn Trials,
    problem: &'static Builtin,
    source: NativeSource,
    /// What every smaller case keeps: the subtask, and the solver's seed.
    base: Instance,
    /// Hashes of the secrets that have been run.
    seen: HashSet<u64>,
}

pub(super) fn shrink(problem: &'static Builtin, trials: &mut dyn Trials) -> Result<()> {
    let start = trials.best();
    let base = Instance { subtask: start.subtask, seed: start.seed, ..Instance::default() };
    let source = NativeSource::new(problem, &Scope { base: base.clone(), largest: None })?;
    let was_adaptive = start.adaptive;
    let mut shrinker = Shrinker { trials, problem, source, base, seen: HashSet::new() };
    if shrinker.trials.is_slow() {
        shrinker.start_afresh()?;
    } else if was_adaptive {
        shrinker.first_failing([shrinker.current()].into_iter())?;
    }
    shrinker.simplify()?;
    if shrinker.start_afresh()? {
        shrinker.simplify()?;
    }
    Ok(())
}

fn hash(secret: &[usize]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(secret)
}

impl Shrinker<'_> {
    fn size(&self, secret: &[usize]) -> usize {
        (self.problem.size_of)(secret.len())
    }

    fn current(&self) -> Vec<usize> {
        self.trials.best().secret_values().unwrap_or_default().to_vec()
    }

    /// Follows the problem's own simpler secrets for as long as one of them fails.
    fn simplify(&mut self) -> Result<()> {
        loop {
            let (current, size_of) = (self.current(), self.problem.size_of);
            let (n, tidies) = (self.size(&current), !self.trials.is_slow());
            let mut tries = HashMap::new();
            let is_worth_a_run = |candidate: &Vec<usize>| {
                let size = size_of(candidate.len());
                let count = tries.entry(size).or_insert(0);
                *count += 1;
                if n <= THOROUGH { size < n || tidies } else { size < n && *count <= TRIES_PER_SIZE }
            };
            if !self.first_failing((self.problem.simpler)(&current).filter(is_worth_a_run))? {
                return Ok(());
            }
        }
    }

    /// Cutting can get stuck above the smallest failing size, so this searches the sizes below.
    fn start_afresh(&mut self) -> Result<bool> {
        let n = self.size(&self.current());
        let source = NativeSource::new(self.problem, &Scope { base: self.base.clone(), largest: Some(n) })?;
        let orders = sizes_below(n).into_iter().flat_map(|size| {
            (0..FRESH_CASES).map(move |turn| CaseOrder { turn: Some(turn), ..CaseOrder::one_test_of(size) })
        });
        let fresh = orders.enumerate().map(|(index, order)| {
            let seed = case_seed(0, index);
            let (n, shape) = source.size_and_shape(order, seed);
            (shape.generate)(n, &mut Rng::new(seed))
        });
        let size_of = self.problem.size_of;
        self.first_failing(
            source.tiny(TINY_CASES).into_iter().chain(fresh).filter(|it| size_of(it.len()) < n),
        )
    }

    /// Moves to the first candidate that fails in the same way, and says whether there was one.
    fn first_failing(&mut self, mut candidates: impl Iterator<Item = Vec<usize>>) -> Result<bool> {
        while !self.trials.must_stop() {
            let mut in_batch = HashSet::new();
            let is_wanted = |secret: &Vec<usize>| {
                self.source.admits(secret)
                    && !self.seen.contains(&hash(secret))
                    && in_batch.insert(hash(secret))
            };
            let hide = |values| Instance { secret: Some(self.problem.secret(values)), ..self.base.clone() };
            let batch: Vec<Instance> = candidates.by_ref().filter(is_wanted).take(BATCH).map(hide).collect();
            if batch.is_empty() {
                break;
            }
            let found = self.trials.first_failing(&batch)?;
            let tried = found.unwrap_or(batch.len() - 1) + 1;
            for secret in batch[..tried].iter().filter_map(Instance::secret_values) {
                self.seen.insert(hash(secret));
            }
            if found.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
