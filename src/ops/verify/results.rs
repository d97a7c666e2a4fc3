//! All that `verify` found.

use std::path::PathBuf;

use super::attempt::Attempt;
use super::inputs::{InputCheck, InputFinding};
use super::robustness::Robustness;
use super::samples::{SampleCheck, SampleFinding};
use super::testing_tool::{ToolCheck, ToolFinding};
use super::time_limit::TimeLimit;
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::package::expectation::Findings;
use crate::package::grade::{Grade, rounded};
use crate::package::scoring::{GroupResult, Scoring, Tally};
use crate::package::{Package, Submission};

pub(crate) struct Verification<'a> {
    pub package: &'a Package,
    pub scoring: &'a Scoring,
    pub results: Vec<SubmissionResult<'a>>,
    /// How many of the package's cases were asked for.
    pub cases: usize,
    pub time_limit: TimeLimit,
    /// Whether the samples, the inputs, the interactor and the testing tool were to be checked.
    pub includes_the_jury: bool,
    pub inputs: Vec<InputCheck>,
    pub samples: Vec<SampleCheck>,
    pub robustness: Option<Robustness>,
    pub skips_mutations: bool,
    pub testing_tools: Vec<ToolCheck>,
    pub warnings: Vec<String>,
    pub is_interrupted: bool,
}

pub(crate) enum Participation {
    Ran,
    Skipped(String),
    NotBuilt(Error),
}

pub(crate) struct SubmissionResult<'a> {
    pub submission: &'a Submission,
    pub participation: Participation,
    /// An entry for each of the package's cases.
    pub attempts: Vec<Option<Attempt>>,
    pub tally: Tally,
    pub findings: Findings,
}

pub(crate) struct KeptRun<'a> {
    pub case: usize,
    pub attempt: &'a Attempt,
    pub file: &'a PathBuf,
}

/// The accepted run that comes closest to a limit.
pub(crate) struct Extreme<'a> {
    pub submission: &'a str,
    pub case: &'a str,
    pub attempt: &'a Attempt,
}

impl SubmissionResult<'_> {
    pub fn label(&self) -> &str {
        &self.submission.source.label
    }

    pub fn verdict_of(&self, standing: GroupResult) -> Verdict {
        match standing.case.and_then(|case| self.attempts[case].as_ref()) {
            Some(attempt) if !standing.grade.passes() && attempt.mark.grade == standing.grade => {
                attempt.verdict
            }
            _ => standing.grade.verdict(),
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.verdict_of(self.tally.total?))
    }

    /// The score of these cases' group, if all of them were run.
    pub fn score_of(&self, scoring: &Scoring, cases: &[usize], standing: GroupResult) -> Option<f64> {
        let is_known =
            cases.iter().all(|&case| self.attempts[case].is_some()) && standing.grade != Grade::JuryError;
        if scoring.has_scores && is_known { Some(rounded(standing.score)) } else { None }
    }

    pub fn score(&self, scoring: &Scoring) -> Option<f64> {
        self.score_of(scoring, &scoring.root.cases(), self.tally.total?)
    }

    pub fn blames_jury(&self) -> bool {
        let has_failed = self.tally.grades.contains(&Some(Grade::JuryError)) || !self.tally.faults.is_empty();
        has_failed && !self.submission.expectation.allows_jury_error()
    }

    /// `None` if that can't be told from the runs that were made.
    pub fn is_as_expected(&self) -> Option<bool> {
        match self.participation {
            Participation::Skipped(_) => None,
            Participation::NotBuilt(_) => Some(false),
            Participation::Ran if self.blames_jury() || !self.findings.surprises.is_empty() => Some(false),
            Participation::Ran if self.findings.is_undecided || self.tally.total.is_none() => None,
            Participation::Ran => Some(true),
        }
    }

    pub fn max_queries(&self) -> Option<usize> {
        self.attempts.iter().flatten().map(|attempt| attempt.queries).max()
    }

    pub fn max_cpu(&self) -> Option<f64> {
        self.attempts.iter().flatten().map(|attempt| attempt.cpu).max_by(f64::total_cmp)
    }

    pub fn kept(&self) -> Vec<KeptRun<'_>> {
        let mut kept = Vec::new();
        for (case, attempt) in self.attempts.iter().enumerate() {
            if let Some(attempt @ Attempt { transcript: Some(file), .. }) = attempt {
                kept.push(KeptRun { case, attempt, file });
            }
        }
        kept
    }
}

impl Verification<'_> {
    pub fn slowest(&self) -> Option<Extreme<'_>> {
        self.accepted_runs().into_iter().rev().max_by(|a, b| a.attempt.cpu.total_cmp(&b.attempt.cpu))
    }

    /// The largest share of the budget, where there is one; else the most queries.
    pub fn most_queries(&self) -> Option<Extreme<'_>> {
        let share =
            |run: &Extreme| run.attempt.closest.map_or(run.attempt.queries as f64, |used| used.share());
        self.accepted_runs().into_iter().rev().max_by(|a, b| share(a).total_cmp(&share(b)))
    }

    fn accepted_runs(&self) -> Vec<Extreme<'_>> {
        let mut runs = Vec::new();
        for result in
            self.results.iter().filter(|it| it.submission.expectation.is_accepted(self.package.cases.len()))
        {
            for (test, attempt) in self.package.cases.iter().zip(&result.attempts) {
                if let Some(attempt) = attempt.as_ref().filter(|attempt| attempt.verdict.passes()) {
                    runs.push(Extreme { submission: result.label(), case: &test.name, attempt });
                }
            }
        }
        runs
    }

    /// Whether a sample, an input, the interactor or the testing tool failed its own check.
    pub fn has_weak_jury(&self) -> bool {
        self.samples.iter().any(SampleCheck::differs)
            || self.inputs.iter().any(InputCheck::fails)
            || self.robustness.as_ref().is_some_and(|robustness| !robustness.weaknesses.is_empty())
            || self.has_tool_that(ToolFinding::Fails)
    }

    pub fn has_tool_that(&self, finding: ToolFinding) -> bool {
        self.testing_tools.iter().any(|check| check.finding == finding)
    }

    pub fn has_run_nothing(&self) -> bool {
        !self.results.iter().any(|result| matches!(result.participation, Participation::Ran))
    }

    /// The parts of the package of which nothing is known to be right or wrong.
    pub fn unchecked(&self) -> Vec<&'static str> {
        let has_unknown_sample =
            self.samples.iter().any(|it| matches!(it.finding, SampleFinding::Unknown(_)));
        let has_unknown_input = self.inputs.iter().any(|it| matches!(it.finding, InputFinding::Unknown(_)));
        let mutations = self.robustness.as_ref().map_or(0, |robustness| robustness.tried);
        let parts = [
            ("the submissions", self.has_run_nothing()),
            ("the inputs", self.inputs.is_empty() || has_unknown_input),
            ("the samples", has_unknown_sample || self.samples.len() < self.package.samples.len()),
            ("the interactor", mutations == 0 && !self.skips_mutations),
            ("the testing tool", self.has_tool_that(ToolFinding::Unknown)),
        ];
        parts.into_iter().filter(|&(_, is_unchecked)| is_unchecked).map(|(part, _)| part).collect()
    }
}
