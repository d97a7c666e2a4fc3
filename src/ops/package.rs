//! Records every case of a Kattis/ICPC problem package.

use std::path::{Path, PathBuf};

use super::case::{Case, CaseFlags};
use super::jury::{GivenInteractor, GivenJury};
use super::play::Runner;
use super::record::record;
use super::report::Report;
use super::save::check_target;
use super::solver::SolverChoice;
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::parallel;
use crate::catalogue::Catalogue;
use crate::package::{self, Package};
use crate::problem::Protocol;
use crate::project::Project;
use crate::transcript::{CaseSpec, ProblemName};

/// One case's run. Its conversation is on disk only, since a package may have hundreds.
pub(crate) struct PackageRun<'a> {
    pub case: &'a package::TestCase,
    pub report: Result<Report>,
}

pub(crate) struct PackageRecording<'a> {
    pub package: &'a Package,
    pub folder: &'a Path,
    pub flags: CaseFlags,
    pub force: bool,
    pub jobs: usize,
}

/// What `--solver` means beside a package: also one of its submissions, and by default an accepted one.
pub(crate) fn solver(package: &Package, name: Option<&str>, project: &Project) -> Result<SolverChoice> {
    let Some(name) = name else {
        let missing = "no solver to run, and none in submissions/accepted; give --solver NAME, or -- COMMAND at the end";
        return package
            .accepted_submission(project)
            .unwrap_or(Err(Error::new(missing)))
            .map(SolverChoice::Command);
    };
    match package.submission(project, name) {
        Some(submission) => submission.map(SolverChoice::Command),
        None => SolverChoice::named(name, project),
    }
}

impl<'a> PackageRecording<'a> {
    /// The runs in the cases' order. After Ctrl-C, those that had not started are missing.
    pub fn run(&self, runner: &Runner, on_done: impl Fn(&PackageRun) + Sync) -> Result<Vec<PackageRun<'a>>> {
        let cases: Vec<&package::TestCase> = self.package.cases.iter().collect();
        cases.iter().try_for_each(|case| check_target(&self.output(case), self.force))?;
        let validator = GivenInteractor {
            protocol: Some(Protocol::Kattis),
            max_passes: Some(self.package.passes),
            ..GivenInteractor::new(self.package.validator(&runner.catalogue.project)?)
        };
        Ok(parallel::map(&cases, self.jobs, |&case| {
            let arguments = case.arguments.iter().map(Into::into).collect();
            let jury = Some(GivenJury::Interactor(GivenInteractor { arguments, ..validator.clone() }));
            let run = PackageRun { case, report: self.record(case, &Runner { jury, ..runner.clone() }) };
            on_done(&run);
            run
        }))
    }

    fn output(&self, case: &package::TestCase) -> PathBuf {
        self.folder.join(&case.name).with_added_extension("ron")
    }

    fn record(&self, case: &package::TestCase, runner: &Runner) -> Result<Report> {
        let answer = case.answer.as_deref().map(read_bytes).transpose()?;
        let spec = CaseSpec {
            problem: Some(ProblemName::Outside(self.package.name.clone())),
            input: Some(read_bytes(&case.input)?),
            jury_answer: answer.filter(|answer| !answer.is_empty()),
            ..CaseSpec::default()
        };
        let described = Case::described(spec, &self.flags, &Catalogue::default())?;
        Ok(record(&described, runner, &self.output(case), true)?.without_conversation())
    }
}
