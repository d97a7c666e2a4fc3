//! Tries a solver on one case, and says in what way it failed.

use super::Prices;
use crate::base::error::Result;
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::ops::case::Case;
use crate::ops::jury_choice::JuryChoice;
use crate::ops::report::Report;
use crate::ops::runner::Runner;
use crate::ops::solver::SolverChoice;

/// What a long search has to tell a progress bar.
pub(crate) enum Progress<'a> {
    /// A stage begins, of so many runs if that is known.
    Stage(&'a str, Option<usize>),
    /// A run has ended, on a case of this size.
    Ran(Option<usize>),
    /// This share of a search is done.
    Searched(f64),
}

/// A way of failing. Shrinking keeps it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Failure {
    Verdict(Verdict),
    /// The message, which holds the signal or the exit code, and what stderr says of its kind.
    Crash(String, Option<String>),
    /// An interactor's verdict, and the words of its message that tell its kind.
    Rejection(Verdict, Vec<String>),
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

    pub fn prices(&self, case: &Case) -> Prices {
        Prices::of(self.solver, self.jury, case.spec.rules.is_some())
    }

    pub fn failure(&self, report: &Report) -> Option<Failure> {
        match report.verdict() {
            Verdict::Crashed => {
                let kind = report.run.observed.as_ref().and_then(|observed| observed.crash_kind.clone());
                Some(Failure::Crash(report.run.judgement.message.clone(), kind))
            }
            verdict @ (Verdict::WrongAnswer | Verdict::JuryError) if self.jury.interactor().is_some() => {
                Some(Failure::Rejection(verdict, kind_of_message(report)))
            }
            verdict if !verdict.passes() => Some(Failure::Verdict(verdict)),
            _ if self.strict && report.determined() == Some(false) => Some(Failure::LuckyGuess),
            _ => None,
        }
    }
}

/// A message without what changes from case to case: numbers, quoted text, words that come from the
/// case or the end of the conversation, and the endings of words, as in "1 query" and "2 queries".
fn kind_of_message(report: &Report) -> Vec<String> {
    const STEM: usize = 4;
    const LAST_LINES: usize = 8;
    let (case, events) = (report.run.case(), &report.run.transcript.events);
    let mut sources: Vec<&[u8]> =
        [&case.input, &case.jury_answer].into_iter().flatten().map(Vec::as_slice).collect();
    sources.extend(events.iter().rev().take(LAST_LINES).map(|event| event.line));
    let is_a_value =
        |word: &str| sources.iter().any(|source| tokens(source).any(|token| token == word.as_bytes()));

    let unquoted = report.run.judgement.message.split(['"', '\'', '`']).step_by(2);
    let words = unquoted.flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    let plain =
        words.filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic) && !is_a_value(word));
    plain.map(|word| word.chars().take(STEM).collect()).collect()
}
