//! One submission on one case, boiled down to what a table and a score need.

use std::path::PathBuf;

use super::shown_lines::ShownLines;
use crate::base::text::clipped;
use crate::base::verdict::Verdict;
use crate::ops::report::Report;
use crate::package::Judging;
use crate::package::grade::{CaseMark, Grade, Points};
use crate::package::scoring::{Scoring, Tally};
use crate::session::Ruling;
use crate::turns::BudgetUse;

#[derive(Clone)]
pub(crate) struct Attempt {
    pub verdict: Verdict,
    pub message: String,
    pub queries: usize,
    /// The test that came closest to its budget.
    pub closest: Option<BudgetUse>,
    /// The CPU time that the limit is on, in seconds.
    pub cpu: f64,
    pub mark: CaseMark,
    /// Empty unless a page is to show them.
    pub shown: ShownLines,
    pub stderr: String,
    /// Why the real judge might not agree.
    pub caveat: Option<String>,
    pub transcript: Option<PathBuf>,
}

impl Attempt {
    /// `case` is the run's index in the package, and `scoring` says what it may earn there.
    /// `is_only_against_the_rules` says that the interactor alone would have accepted the run.
    pub(super) fn new(
        report: &Report,
        judging: &Judging,
        scoring: &Scoring,
        case: usize,
        is_only_against_the_rules: bool,
    ) -> Self {
        let (run, observed) = (&report.run, report.run.observed.as_ref());
        let mark = mark(report, judging);
        let jurys_fault = if is_only_against_the_rules {
            Some(format!("the interactor accepts a run that the rules reject: {}", run.message()))
        } else {
            jurys_fault(report).or_else(|| Tally::grade_alone(scoring, case, &mark).err())
        };
        let (verdict, message, mark) = match jurys_fault {
            Some(cause) => (Verdict::JuryError, cause, CaseMark { grade: Grade::JuryError, ..mark }),
            None => (run.verdict(), run.message().to_owned(), mark),
        };
        let last_of_stderr = observed.and_then(|observed| observed.stderr.trim().lines().last());
        Self {
            verdict,
            message,
            queries: run.queries(),
            closest: run.judgement.closest_to_budget(),
            cpu: observed.map_or(0.0, |observed| observed.longest_pass.as_secs_f64()),
            mark,
            shown: ShownLines::default(),
            stderr: clipped(last_of_stderr.unwrap_or_default(), 200),
            caveat: report.ruling.as_ref().and_then(|ruling| ruling.evidence.caveat.clone()),
            transcript: None,
        }
    }
}

/// What a contest's judge holds against the jury, though a lone run does not.
fn jurys_fault(report: &Report) -> Option<String> {
    let Ruling { outcome, evidence, .. } = report.ruling.as_ref()?;
    // It reports a jury that fails, even if it was a solver's early end that made it fail.
    if outcome.verdict == Verdict::JuryError && report.verdict() == Verdict::NoAnswer {
        return Some(report.run.message().to_owned());
    }
    if evidence.has_score
        && evidence.has_multiplier
        && Grade::of(outcome.verdict) == Grade::of(report.verdict())
    {
        return Some("the jury wrote both score.txt and score_multiplier.txt".to_owned());
    }
    None
}

/// The run as the package's scoring takes it.
fn mark(report: &Report, judging: &Judging) -> CaseMark {
    let (grade, mut message) = (Grade::of(report.verdict()), report.run.message().to_owned());
    let Some(Ruling { outcome, evidence, score, .. }) = &report.ruling else {
        return CaseMark { grade, points: None, message };
    };
    if !evidence.judge_message.is_empty() {
        message = evidence.judge_message.clone();
    }
    // The solver's own failure decided the run, so the jury's points don't count.
    if Grade::of(outcome.verdict) != grade {
        return CaseMark { grade, points: None, message };
    }
    let points = match judging {
        _ if evidence.has_score => Some(Points::Absolute(score.unwrap_or(0.0))),
        _ if evidence.has_multiplier => Some(Points::Fraction(score.unwrap_or(0.0))),
        Judging::Testlib { .. } if grade.passes() => score.map(Points::Absolute),
        Judging::Manager { .. } if grade.passes() => score.map(Points::Fraction),
        _ => None,
    };
    let is_about_format = evidence.is_about_format && grade == Grade::WrongAnswer;
    CaseMark { grade: if is_about_format { Grade::PresentationError } else { grade }, points, message }
}
