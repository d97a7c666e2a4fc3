//! Records every case of a Kattis/ICPC problem package.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::check::Overrides;
use super::record::record;
use super::report::Report;
use super::run::Runner;
use super::save::check_target;
use super::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::parallel;
use crate::package::{self, Package};
use crate::players::interactor::Interactor;
use crate::problem::Protocol;
use crate::project::Project;
use crate::transcript::{Events, Transcript};

/// One case's run. Its conversation is on disk only, since a package may have hundreds.
pub(crate) struct Run<'a> {
    pub case: &'a package::TestCase,
    pub report: Result<Report>,
}

pub(crate) struct Recording<'a> {
    pub package: &'a Package,
    pub folder: &'a Path,
    pub overrides: Overrides,
    pub force: bool,
    pub jobs: usize,
}

/// What `--solver` means beside a package: also one of its submissions, and by default an accepted one.
pub(crate) fn solver(package: &Package, name: Option<&str>, project: &Project) -> Result<Solver> {
    let Some(name) = name else {
        let missing = "no solver to run, and none in submissions/accepted; give --solver NAME, or -- COMMAND at the end";
        return package.accepted_submission(project).unwrap_or(Err(Error::new(missing))).map(Solver::Command);
    };
    match package.submission(project, name) {
        Some(submission) => submission.map(Solver::Command),
        None => Solver::named(name, project),
    }
}

impl<'a> Recording<'a> {
    /// The runs in the cases' order. After Ctrl-C, those that had not started are missing.
    pub fn run(&self, runner: &Runner, on_done: impl Fn(&Run) + Sync) -> Result<Vec<Run<'a>>> {
        let cases: Vec<&package::TestCase> = self.package.cases.iter().collect();
        cases.iter().try_for_each(|case| check_target(&self.output(case), self.force))?;
        let validator = Interactor {
            max_passes: Some(self.package.passes),
            ..Interactor::new(self.package.validator(&runner.project)?, Protocol::Kattis)
        };
        Ok(parallel::map(&cases, self.jobs, |&case| {
            let arguments = case.arguments.iter().map(Into::into).collect();
            let interactor = Some(Interactor { arguments, ..validator.clone() });
            let run = Run { case, report: self.record(case, &Runner { interactor, ..runner.clone() }) };
            on_done(&run);
            run
        }))
    }

    fn output(&self, case: &package::TestCase) -> PathBuf {
        self.folder.join(&case.name).with_added_extension("ron")
    }

    fn record(&self, case: &package::TestCase, runner: &Runner) -> Result<Report> {
        let mut file = Transcript {
            outside: Some(self.package.name.clone()),
            input: Some(read_bytes(&case.input)?),
            jury_answer: case.answer.as_deref().map(read_bytes).transpose()?.filter(|it| !it.is_empty()),
            ..Transcript::default()
        };
        self.overrides.apply(&mut file);
        let mut report = record(&Case::new(file)?, runner, &self.output(case), true)?;
        report.place = report.fault_place();
        report.transcript =
            Transcript { events: Events::default(), input: None, jury_answer: None, ..report.transcript };
        Ok(report)
    }
}
