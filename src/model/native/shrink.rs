//! Shrinks the secret of a built-in problem, through valid secrets only.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::plan::Ladder;
use crate::base::error::Result;
use crate::model::{Effort, Plan, Scope, Smaller, Trials};
use crate::problem::Builtin;
use crate::transcript::Instance;

/// The bound on the work, counted and not timed so that the result repeats. A run of a small case
/// costs 1, and one of the problem's largest size `LARGEST_RUN` more.
const EFFORT: usize = 2500;
const LARGEST_RUN: usize = 30;
/// How many candidates are run side by side.
const BATCH: usize = 32;
/// Up to this `n` every simpler secret is tried. Above it, only `TRIES_PER_SIZE` of each smaller size.
const THOROUGH: usize = 40;
const TRIES_PER_SIZE: usize = 8;
/// How many unrelated smaller cases are tried.
const FRESH_RUNS: usize = 300;

struct Shrinker<'a> {
    trials: &'a mut dyn Trials,
    problem: &'static Builtin,
    /// What every smaller case keeps: the subtask, and the solver's seed.
    base: Instance,
    /// Hashes of the secrets that have been run.
    seen: HashSet<u64>,
    spent: usize,
}

pub(super) fn shrink(problem: &'static Builtin, trials: &mut dyn Trials, smaller: Smaller) -> Result<Effort> {
    let start = trials.best();
    let base = Instance { subtask: start.subtask, seed: start.seed, ..Instance::default() };
    // A run that ends at the time limit is dear, so come from below, where runs pass quickly.
    let (was_adaptive, from_below) = (start.adaptive, trials.is_slow());
    let mut shrinker = Shrinker { trials, problem, base, seen: HashSet::new(), spent: 0 };
    if was_adaptive && !from_below {
        shrinker.first_failing([shrinker.current()].into_iter())?;
    }
    if !from_below {
        shrinker.simplify()?;
    }
    if smaller == Smaller::Untried && (shrinker.start_afresh()? || from_below) {
        shrinker.simplify()?;
    }
    Ok(if shrinker.spent < EFFORT { Effort::Enough } else { Effort::UsedUp })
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
        if n == *self.problem.rules.sizes().start() {
            return Ok(false);
        }
        let (base, largest, runs) = (self.base.clone(), Some(n - 1), Some(FRESH_RUNS));
        let ladder = Ladder::new(self.problem, &Scope { base, largest, runs, ..Scope::default() })?;
        self.first_failing((0..ladder.len()).filter_map(|index| ladder.secret(index)))
    }

    /// Moves to the first candidate that fails in the same way, and says whether there was one.
    fn first_failing(&mut self, mut candidates: impl Iterator<Item = Vec<usize>>) -> Result<bool> {
        let subtask = self.base.subtask.and_then(|number| self.problem.subtask(number));
        while self.spent < EFFORT && !self.trials.is_out_of_time() {
            let mut in_batch = HashSet::new();
            let is_wanted = |secret: &Vec<usize>| {
                subtask.is_none_or(|subtask| subtask.refusal(self.size(secret), Some(secret)).is_none())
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
                self.spent += 1 + LARGEST_RUN * self.size(secret) / self.problem.rules.sizes().end();
            }
            if found.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
