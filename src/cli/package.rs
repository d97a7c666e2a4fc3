//! `--package`, for `record`, `replay` and `stress`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::console;
use super::exit::ExitKind;
use super::options::{CaseOptions, ChildOptions, LiveOptions, SolverOptions};
use crate::base::error::{Error, Result};
use crate::base::output::Overwrite;
use crate::base::parallel;
use crate::base::paths::is_ron;
use crate::base::text::visible;
use crate::ops::case::CaseFlags;
use crate::ops::jury::GivenJury;
use crate::ops::package::{Contender, PackageJudge, PackageRecording, PackageRun};
use crate::ops::play::Runner;
use crate::ops::record::TRANSCRIPTS;
use crate::ops::solver::SolverChoice;
use crate::package::{self, Package, TestInput};
use crate::render::{self, Tone, json};
use crate::transcript::CaseFile;

/// The flags that describe a jury, which a package does itself.
pub(super) const JURY_FLAGS: [&str; 8] =
    ["interactor", "protocol", "checker", "interactor_arg", "passes", "processes", "user_io", "stub"];

#[derive(clap::Args)]
#[command(next_help_heading = "Problem packages")]
pub(super) struct PackageOptions {
    /// Record every case of this Kattis, Polygon or CMS package; --solver may name one of its submissions
    #[arg(long, value_name = "DIR", conflicts_with_all = JURY_FLAGS, conflicts_with_all = [
        "targets", "name", "play", "n", "seed", "shape", "adaptive", "subtask", "input", "answer",
    ])]
    pub package: Option<PathBuf>,
    /// How many of its cases run at once [default: one for each core]
    #[arg(short, long, value_name = "K", requires = "package")]
    pub jobs: Option<NonZeroUsize>,
}

/// The package's limits come before the project's, and after the command line's.
pub(super) fn runner_for(package: &Package, child: &ChildOptions) -> Result<Runner> {
    let runner = child.runner()?;
    let mut limits = runner.limits;
    if let (None, Some(seconds)) = (child.time_limit, package.time_limit) {
        limits.time = Duration::from_secs_f64(seconds);
    }
    limits.memory_mib = child.memory_limit.or(package.memory_limit).unwrap_or(limits.memory_mib);
    Ok(Runner { limits, ..runner })
}

/// Reads the package for a command that runs one solver, and says what it does not get.
pub(super) fn open(folder: &Path, child: &ChildOptions) -> Result<(Package, Runner)> {
    let package = package::read(folder)?;
    let runner = runner_for(&package, child)?;
    package.warnings.iter().for_each(|warning| warn(warning));
    if child.time_limit.or(package.time_limit).is_none() {
        let seconds = runner.limits.time.as_secs_f64();
        warn(&format!("the package gives no time limit, so it is {seconds} s; `toolkit verify` derives one"));
    }
    Ok((package, runner))
}

pub(super) fn warn(warning: &str) {
    console::remark(&format!(
        "{} {}\n",
        console::stderr_screen().paint(Tone::Warning, "warning:"),
        visible(warning)
    ));
}

/// The solver that the command line gives, if it gives one.
fn given_solver(package: &Package, options: &SolverOptions, runner: &Runner) -> Result<Option<Contender>> {
    match &options.solver {
        Some(name) => Ok(Some(Contender::named(package, name, &runner.catalogue.project)?)),
        None if options.command.is_empty() => Ok(None),
        None => Ok(Some(Contender::Other(SolverChoice::command(options.command.clone())))),
    }
}

/// That one, else the package's model solution.
pub(super) fn solver(package: &Package, options: &SolverOptions, runner: &Runner) -> Result<Contender> {
    match given_solver(package, options, runner)? {
        Some(solver) => Ok(solver),
        None => Contender::model_solution(package, &runner.catalogue.project),
    }
}

/// A runner with the package's jury for the case in `file`, and the folder that must outlive its runs.
pub(super) fn runner_to_replay(
    folder: &Path,
    file: &Path,
    options: &SolverOptions,
) -> Result<(Runner, Option<TempDir>)> {
    let (package, runner) = open(folder, &options.child)?;
    let solver =
        given_solver(&package, options, &runner)?.unwrap_or(Contender::Other(SolverChoice::Recorded));
    let judge = PackageJudge::new(package, runner.clone(), CaseFlags::default())?;
    let test = judge.test_like(CaseFile::load(file)?.stored.case.input.as_deref(), file);
    let (solver, scratch) = solver.on(test)?;
    let jury = GivenJury::OfPackage(judge.interactor_for(test));
    Ok((Runner { solver: Some(solver), jury: Some(jury), ..runner }, scratch))
}

/// The flags that a replay needs in order to run as this command did.
pub(super) fn repeated_flags(child: &ChildOptions) -> Vec<String> {
    let mut flags = Vec::new();
    if let Some(seconds) = child.time_limit {
        flags.extend(["--time-limit".to_owned(), seconds.to_string()]);
    }
    if let Some(size) = child.memory_limit {
        flags.extend(["--memory-limit".to_owned(), size.to_string()]);
    }
    flags
}

/// The flags of `record` that apply to a package.
pub(super) struct PackageCommand<'a> {
    pub folder: &'a Path,
    pub output: Option<&'a Path>,
    pub jobs: Option<NonZeroUsize>,
    pub solver: &'a SolverOptions,
    pub case: &'a CaseOptions,
    pub live: &'a LiveOptions,
    pub json: bool,
}

impl PackageCommand<'_> {
    pub fn run(self) -> Result<ExitKind> {
        let (package, runner) = open(self.folder, &self.solver.child)?;
        let folder = match self.output {
            Some(folder) => folder.to_owned(),
            // Not under transcripts/, where `test` would take them for orphans.
            None => format!("{}-{TRANSCRIPTS}", package.name).into(),
        };
        if folder.is_file() || is_ron(&folder) && !folder.is_dir() {
            return Err(Error::in_file(
                &folder,
                "a package has a transcript for each case; give -o a folder",
            ));
        }
        let solver = solver(&package, self.solver, &runner)?;
        let flags = self.case.flags(&runner.catalogue)?;
        let judge = PackageJudge::new(package, self.live.added_to(runner)?, flags)?;
        let jobs = match self.jobs {
            _ if self.live.verbose => 1,
            Some(jobs) => jobs.into(),
            None => parallel::cores(),
        };
        let recording = PackageRecording {
            judge: &judge,
            solver: &solver,
            folder: &folder,
            overwrite: Overwrite::forced_if(self.live.force),
            jobs,
        };
        let runs = self.record(&recording)?;
        let notes = runs.iter().flat_map(|run| &run.report).flat_map(|report| report.notes.clone());
        for warning in notes.chain(judge.warnings()).collect::<BTreeSet<String>>() {
            warn(&warning);
        }
        let exit = self.report_each(&runs);
        if !self.json && runs.iter().any(|run| run.report.is_ok()) {
            console::print(render::package::table(console::screen(), &recording, &runs));
        }
        Ok(exit)
    }

    fn record<'a>(&self, recording: &PackageRecording<'a>) -> Result<Vec<PackageRun<'a>>> {
        if self.live.verbose {
            return recording.run(|run| console::remark(&format!("end of {}\n\n", visible(&run.case.name))));
        }
        let bar = console::progress(recording.judge.package.cases.len());
        bar.tick();
        let runs = recording.run(|run| {
            bar.set_message(visible(&run.case.name).into_owned());
            bar.inc(1);
        });
        bar.finish_and_clear();
        runs
    }

    fn report_each(&self, runs: &[PackageRun]) -> ExitKind {
        let mut worst = ExitKind::Success;
        let mut last_error = None;
        for run in runs {
            if self.json {
                let mut object = match (&run.report, &run.case.input) {
                    (Ok(report), _) => json::report(report),
                    (Err(error), TestInput::File(path)) => json::failure(path, error),
                    (Err(error), TestInput::Generated { generator, .. }) => {
                        json::failure(&generator.path, error)
                    }
                };
                object["case"] = run.case.name.as_str().into();
                console::print_json(&object);
            }
            worst = worst.max(match &run.report {
                Ok(report) => ExitKind::of_report(report),
                // A solver that can't be started fails every case in the same words.
                Err(error) if last_error == Some(error.message()) => ExitKind::Unusable,
                Err(error) => {
                    last_error = Some(error.message());
                    console::fail(error)
                }
            });
        }
        worst
    }
}
