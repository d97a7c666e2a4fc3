//! Runs a solver against an oracle, and holds the run against the recording.

use super::case::Case;
use super::play::Runner;
use super::report::{Replay, Report};
use crate::base::error::Result;
use crate::base::verdict::Verdict;

pub(crate) fn replay(case: &Case, runner: &Runner) -> Result<Report> {
    let (solver, note) = runner.solver_for(case)?;
    let mut report = runner.play(case, &runner.jury_for(case)?.true_to_the_file(), &solver)?.with_notes(note);
    if report.verdict() == Verdict::Unjudged {
        let note = "nobody has judged this run; give its interactor or its model, or fail on this with --require-verdict";
        report.notes.push(note.to_owned());
    }
    let mut replay = None;
    if report.is_live && !case.file.stored.events.is_empty() {
        replay = Some(Replay { departure: case.departure_of(report.run.exchanges()) });
    }
    Ok(Report { input: case.file.path(), replay, ..report })
}
