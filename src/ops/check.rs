//! Judges a stored conversation, by itself or by putting its solver's lines to an interactor again.

use super::case::Case;
use super::notes::WHAT_WOULD_JUDGE;
use super::report::Report;
use super::runner::Runner;
use super::solver::SolverChoice;
use super::stored::{self, disagreements};
use crate::base::error::Result;
use crate::base::verdict::Verdict;

pub(crate) fn check(case: &Case, runner: &Runner) -> Result<Report> {
    let report = if runner.jury.is_some() { ask_again(case, runner)? } else { stored::judge(case)? };
    let is_open =
        report.verdict() == Verdict::Unjudged && runner.jury.is_none() && case.problem.model.is_none();
    let note = format!("the answer was not checked; {WHAT_WOULD_JUDGE} check it");
    Ok(Report { needs_a_judge: false, ..report }.with_notes(if is_open { Some(note) } else { None }).proved())
}

fn ask_again(case: &Case, runner: &Runner) -> Result<Report> {
    stored::require_events(case)?;
    let report = runner.play(case, &runner.jury_for(case)?.true_to_the_file(), &SolverChoice::Recorded)?;
    // An oracle's `unjudged` or `unanswered` says only that no interactor was asked.
    let mut disagreements = match case.file.stored.result.verdict {
        Some(Verdict::Unjudged | Verdict::Unanswered) => Vec::new(),
        _ if stored::is_as_stored(case) => disagreements(case, &report.run.judgement),
        _ => Vec::new(),
    };
    if let (Some(stored), Some(found)) = (case.file.stored.result.score, report.run.score())
        && stored != found
    {
        let place = case.file.source.as_ref().and_then(|source| source.field_place("score"));
        disagreements
            .push((format!("the file says score: {stored}, but the interactor gives {found}"), place));
    }
    Ok(Report { input: case.file.path(), is_live: false, disagreements, ..report })
}
