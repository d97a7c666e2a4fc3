//! Climbing: keeps the cases that came closest to failing, so that cases near them can be tried.
//!
//! Closeness is a bad score, or else the share of the budget. Time is too noisy to climb by.

use std::collections::BTreeMap;

use crate::base::rng::Rng;
use crate::ops::run::Run;
use crate::transcript::{Instance, Objective};

const KEPT_OF_EACH_SIZE: usize = 5;
/// A test of more work than this is picked less often, since a climb takes many steps.
const QUICK_TEST: u64 = 50_000;

/// One test of a case that was run.
#[derive(Clone)]
pub(super) struct Peak {
    pub instance: Instance,
    /// Its index in that case.
    pub test: usize,
    pub work: u64,
    /// A scored run has no score for each test, so its neighbours must have one test too.
    pub is_scored: bool,
    height: f64,
}

#[derive(Default)]
pub(super) struct Peaks {
    /// Highest first, by the number of bits in the budget or the size. Small cases are not lost among large ones.
    by_size: BTreeMap<u32, Vec<Peak>>,
    /// How many steps have been taken, and how many had been when a height last rose.
    steps: usize,
    last_rise: usize,
}

impl Peaks {
    /// `work` is that of one of its tests. With `counts_queries`, they stand in for a missing budget.
    pub fn add(&mut self, run: &Run, work: u64, is_a_step: bool, counts_queries: bool) {
        self.steps += usize::from(is_a_step);
        let (case, size) = (run.case(), run.n().unwrap_or(0));
        let (height, test, size) = match (run.score(), run.judgement.closest_to_budget()) {
            _ if case.instance.secret.is_none() => return,
            (Some(_), _) if run.exchanges().tests() > Some(1) => return,
            (Some(score), _) if case.objective == Some(Objective::Min) => (score, 0, size),
            (Some(score), _) => (-score, 0, size),
            (None, Some(used)) if used.spent > 0 => (used.share(), used.test.saturating_sub(1), used.budget),
            (None, None) if counts_queries => (run.judgement.cost() as f64, 0, size),
            _ => return,
        };
        let kept = self.by_size.entry(usize::BITS - size.leading_zeros()).or_default();
        if kept.first().is_none_or(|highest| height > highest.height) {
            self.last_rise = self.steps;
        }
        // The newest of equals goes first, so that the climb can wander along a plateau.
        let place = kept.partition_point(|peak| peak.height > height);
        if place < KEPT_OF_EACH_SIZE {
            let is_scored = run.score().is_some();
            kept.insert(place, Peak { instance: case.instance.clone(), test, work, is_scored, height });
            kept.truncate(KEPT_OF_EACH_SIZE);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_size.is_empty()
    }

    /// Whether it has gone longer without a rise than it took to get here.
    pub fn is_stuck(&self) -> bool {
        self.steps - self.last_rise > self.last_rise.max(600)
    }

    /// There must be one.
    pub fn pick(&self, rng: &mut Rng) -> &Peak {
        let sizes: Vec<&Vec<Peak>> = self.by_size.values().collect();
        let mut chosen = sizes[0];
        for _ in 0..3 {
            let other = sizes[rng.below(sizes.len())];
            let is_affordable = rng.below(other[0].work as usize + 1) <= QUICK_TEST as usize;
            if is_affordable && (other[0].height >= chosen[0].height || rng.below(4) == 0) {
                chosen = other;
            }
        }
        if rng.below(3) > 0 { &chosen[0] } else { &chosen[rng.below(chosen.len())] }
    }
}
