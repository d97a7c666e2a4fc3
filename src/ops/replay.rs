//! Runs a solver against an oracle, and holds the run against the recording.

use std::path::Path;

use super::case::Case;
use super::report::{Replay, Report};
use super::runner::Runner;
use super::stored::departure;
use crate::base::error::{Error, Result};
use crate::base::output::is_same_file;
use crate::transcript::{Event, Kind};

pub(crate) fn replay(case: &Case, runner: &Runner) -> Result<Report> {
    let (solver, note) = runner.solver_for(case)?;
    let report = runner.play(case, &runner.jury_for(case)?.true_to_the_file(), &solver)?.with_notes(note);
    let (recorded, run) = (&case.file.stored.events, report.run.exchanges());
    let mut replay = None;
    if report.is_live && !recorded.is_empty() {
        let is_solvers = |event: &Event| event.kind == Kind::Solver;
        let is_exact = recorded.iter().filter(is_solvers).eq(run.events().iter().filter(is_solvers));
        replay = Some(Replay { departure: departure(case, run)?, is_exact });
    }
    Ok(Report { input: case.file.path(), replay, ..report })
}

/// Fails if writing the run to `output` would lose replies that only that file has.
pub(crate) fn protect_the_oracle(case: &Case, report: &Report, output: &Path) -> Result<()> {
    let has_departed = report.replay.as_ref().is_some_and(|replay| replay.departure.is_some());
    let has_a_jury =
        case.spec.instance.secret.is_some() || report.run.transcript.players.interactor.is_some();
    if has_departed && !has_a_jury && case.file.path().is_some_and(|oracle| is_same_file(&oracle, output)) {
        let cause = "this is the oracle, and the run lacks some of its replies, so it is left alone; \
                     give -o another file, or --force to replace it";
        return Err(Error::in_file(output, cause));
    }
    Ok(())
}
