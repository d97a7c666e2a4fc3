//! Tries a solver on one case, and says in what way it failed.

use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::ops::case::Case;
use crate::ops::jury::JuryChoice;
use crate::ops::play::Runner;
use crate::ops::report::Report;
use crate::ops::solver::SolverChoice;

/// What a long search has to tell a progress bar.
pub(crate) enum Progress<'a> {
    /// A stage begins, of so many runs if that is known.
    Stage(&'a str, Option<usize>),
    /// A run has ended, on a case of this size.
    Ran(Option<usize>),
}

/// A way of failing. Shrinking keeps it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Failure {
    Verdict(Verdict),
    /// The message, which holds the signal or the exit code, and what stderr says of its kind.
    Crash(String, Option<String>),
    LuckyGuess,
}

impl Failure {
    /// Whether a smaller case that fails so shows the same bug. Much stderr may have hidden this one's kind.
    pub fn is_kept_by(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crash(ending, None), Self::Crash(other, _)) => ending == other,
            _ => self == other,
        }
    }
}

pub(crate) struct Tester<'a> {
    pub runner: &'a Runner,
    pub solver: &'a SolverChoice,
    pub jury: &'a JuryChoice,
    /// Whether a lucky guess is a failure.
    pub strict: bool,
    pub jobs: usize,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Tester<'_> {
    pub fn run(&self, case: &Case) -> Result<Report> {
        let report = self.runner.play(case, self.jury, self.solver)?;
        Ok(if self.strict && report.verdict().passes() { report.proved() } else { report })
    }

    pub fn failure(&self, report: &Report) -> Option<Failure> {
        match report.verdict() {
            Verdict::Crashed => {
                let kind = report.run.observed.as_ref().and_then(|observed| observed.crash_kind.clone());
                Some(Failure::Crash(report.run.judgement.message.clone(), kind))
            }
            verdict if !verdict.passes() => Some(Failure::Verdict(verdict)),
            _ if self.strict && report.determined() == Some(false) => Some(Failure::LuckyGuess),
            _ => None,
        }
    }
}
