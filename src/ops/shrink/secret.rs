//! Shrinks the secret of a built-in problem, through valid secrets only.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Best, Shrunk, common_fields};
use crate::base::error::Result;
use crate::ops::case::Case;
use crate::ops::report::Report;
use crate::ops::search::{Cases, Request, Tester};
use crate::problem::Builtin;
use crate::transcript::{Secret, Transcript};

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
    best: Best<'a>,
    problem: &'static Builtin,
    base: Transcript,
    width: usize,
    /// Hashes of the secrets that have been run.
    seen: HashSet<u64>,
    spent: usize,
}

/// `is_smallest` says that every secret of a smaller size is known to pass.
pub(crate) fn secret(tester: &Tester, report: Report, is_smallest: bool) -> Result<Shrunk> {
    let (Some(problem), Some(start)) = (report.builtin, report.transcript.secret.clone()) else {
        return Ok(Shrunk::untouched(report));
    };
    let (from, base, was_adaptive) = (report.n(), common_fields(&report), report.transcript.adaptive);
    let best = Best::new(tester, report);
    // A run that ends at the time limit is dear, so come from below, where runs pass quickly.
    let from_below = best.deadline.is_some();
    let mut shrinker = Shrinker { best, problem, base, width: start.width, seen: HashSet::new(), spent: 0 };
    if was_adaptive && !from_below {
        shrinker.first_failing([start.values].into_iter())?;
    }
    if !from_below {
        shrinker.simplify()?;
    }
    if !is_smallest && (shrinker.start_afresh()? || from_below) {
        shrinker.simplify()?;
    }
    shrinker.best.finish(from, shrinker.spent >= EFFORT)
}

fn hash(secret: &[usize]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(secret)
}

impl Shrinker<'_> {
    fn size(&self, secret: &[usize]) -> usize {
        (self.problem.size_of)(secret.len())
    }

    fn current(&self) -> Vec<usize> {
        self.best.report.transcript.secret_values().unwrap_or_default().to_vec()
    }

    /// Follows the problem's own simpler secrets for as long as one of them fails.
    fn simplify(&mut self) -> Result<()> {
        loop {
            let (current, size_of) = (self.current(), self.problem.size_of);
            let (n, tidies) = (self.size(&current), self.best.deadline.is_none());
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
        let request = Request { base, generator: None, largest, runs, seed: 0, adaptive: false };
        let cases = Cases::new(&request)?;
        let secret = |index| Some(cases.case(&cases.origin(index)).ok()?.file.secret?.values);
        self.first_failing((0..cases.len()).filter_map(secret))
    }

    /// Moves to the first candidate that fails in the same way, and says whether there was one.
    fn first_failing(&mut self, mut candidates: impl Iterator<Item = Vec<usize>>) -> Result<bool> {
        let subtask = self.base.subtask.and_then(|number| self.problem.subtask(number));
        while self.spent < EFFORT && !self.best.is_out_of_time() {
            let mut in_batch = HashSet::new();
            let is_wanted = |secret: &Vec<usize>| {
                subtask.is_none_or(|subtask| subtask.refusal(self.size(secret), Some(secret)).is_none())
                    && !self.seen.contains(&hash(secret))
                    && in_batch.insert(hash(secret))
            };
            let batch: Vec<_> = candidates.by_ref().filter(is_wanted).take(BATCH).collect();
            if batch.is_empty() {
                break;
            }
            let (base, width) = (&self.base, self.width);
            let found = self.best.try_all(&batch, |values| {
                Case::new(Transcript {
                    secret: Some(Secret { values: values.clone(), width }),
                    ..base.clone()
                })
            })?;
            for secret in &batch[..found.map_or(batch.len(), |index| index + 1)] {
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
