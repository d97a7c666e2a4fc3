//! What a search is asked to do, and what it has found.

use std::path::PathBuf;
use std::time::Duration;

use super::{CaseOrigin, Comparison, Reach, Spread};
use crate::base::parallel::Shard;
use crate::base::verdict::Verdict;
use crate::ops::search::SearchSpace;
use crate::ops::shrink::Shrunk;
use crate::ops::solver::SolverChoice;

#[derive(Clone)]
pub(crate) struct StressOptions {
    pub space: SearchSpace,
    pub length: Length,
    /// Only plain chance: no shapes, no tiny cases and no climbing.
    pub is_uniform: bool,
    /// Files that may hold the failures of earlier searches.
    pub earlier: Vec<PathBuf>,
    pub shard: Option<Shard>,
    pub rival: Option<SolverChoice>,
    pub score: bool,
    pub shrink: bool,
}

/// How long a search goes on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Length {
    /// This share of the usual work.
    Usual(f64),
    Runs(usize),
    Time(Duration),
}

impl Length {
    /// The length of each search, where this many subtasks are searched one by one.
    pub fn for_each_of(self, subtasks: usize) -> Self {
        /// All subtasks together get at most this many times the work of one usual search.
        const USUAL_SEARCHES: f64 = 2.5;
        match self {
            Self::Usual(share) => Self::Usual(share * (USUAL_SEARCHES / subtasks as f64).min(1.0)),
            Self::Time(time) => Self::Time(time / subtasks as u32),
            Self::Runs(_) => self,
        }
    }
}

#[derive(Default)]
pub(crate) struct Stress {
    pub spread: Spread,
    pub reach: Reach,
    pub comparison: Option<Comparison>,
    /// Empty unless a score was asked for.
    pub subtasks: Vec<Scored>,
    /// The first case that failed.
    pub found: Option<Found>,
    pub failures: usize,
    /// The files of earlier failures that now pass.
    pub fixed: Vec<PathBuf>,
    /// Runs that nobody judged. They are no failures, and no passes either.
    pub unjudged: usize,
    /// The first unjudged run, and the reason that it gave.
    pub first_unjudged: Option<(CaseOrigin, String)>,
    /// Runs of a strict search for which it stayed unknown whether they were lucky.
    pub unproved: usize,
    pub is_pinned: bool,
    pub pin_failure: Option<String>,
    pub halted: Halted,
}

/// What ended a search, besides a failure.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Halted {
    #[default]
    AsPlanned,
    /// The runs took far longer than their counted work predicted.
    Clock,
    Interrupted,
}

pub(crate) struct Scored {
    pub points: usize,
    /// The user's `--n` kept the search below the subtask's largest size.
    pub is_cut_down: bool,
    pub runs: usize,
    pub most_queries: Option<(usize, CaseOrigin)>,
    /// The fewest points that a passed case earned, if the model gives shares of them.
    pub worst_score: Option<(f64, CaseOrigin)>,
    /// A verdict that passes stands for a lucky guess.
    pub failure: Option<(CaseOrigin, Verdict)>,
}

impl Scored {
    pub fn earned(&self) -> f64 {
        match (&self.failure, &self.worst_score) {
            (Some(_), _) => 0.0,
            (None, Some((score, _))) => *score,
            (None, None) => self.points as f64,
        }
    }

    /// The case that fails; else the one that loses most points; else the one with most queries.
    pub fn worst_case(&self) -> Option<&CaseOrigin> {
        match (&self.failure, &self.worst_score) {
            (Some((origin, _)), _) => Some(origin),
            (None, Some((score, origin))) if *score < self.points as f64 => Some(origin),
            _ => self.most_queries.as_ref().map(|(_, origin)| origin),
        }
    }
}

pub(crate) struct Found {
    pub origin: CaseOrigin,
    pub shrunk: Shrunk,
}

impl Stress {
    /// Whether "no failure" would be more than is known.
    pub fn lacks_a_verdict(&self) -> bool {
        self.unjudged > 0 || self.spread.runs == 0
    }

    /// The points won, and the points that there are.
    pub fn score(&self) -> Option<(f64, usize)> {
        let won = self.subtasks.iter().map(|it| (it.earned() * 1e9).round()).sum::<f64>() / 1e9;
        let all = self.subtasks.iter().map(|it| it.points).sum();
        if all == 0 || self.unjudged > 0 || self.halted == Halted::Interrupted {
            None
        } else {
            Some((won, all))
        }
    }
}
