//! `toolkit record --package`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console;
use super::exit::ExitKind;
use super::options::{CaseOptions, LiveOptions, SolverOptions};
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::base::paths::{is_ron, shown};
use crate::ops::package::{self, PackageRecording};
use crate::ops::play::Runner;
use crate::ops::record::TRANSCRIPTS;
use crate::ops::solver::SolverChoice;
use crate::package::Package;
use crate::render::{self, json};

#[derive(clap::Args)]
#[command(next_help_heading = "Problem packages")]
pub(super) struct PackageOptions {
    /// Record every case of this Kattis/ICPC package; --solver may name one of its submissions
    #[arg(long, value_name = "DIR", conflicts_with_all = [
        "targets", "interactor", "name", "play", "n", "seed", "shape", "adaptive", "subtask",
        "protocol", "checker", "interactor_arg", "passes", "input", "answer",
    ])]
    pub package: Option<PathBuf>,
    /// How many of its cases run at once [default: one for each core]
    #[arg(short, long, value_name = "K", requires = "package")]
    pub jobs: Option<NonZeroUsize>,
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
        let package = Package::read(self.folder)?;
        // Not under transcripts/, where `test` would take them for orphans.
        let folder =
            self.output.map_or_else(|| format!("{}-{TRANSCRIPTS}", package.name).into(), Path::to_owned);
        if folder.is_file() || is_ron(&folder) && !folder.is_dir() {
            return Err(Error::in_file(
                &folder,
                "a package has a transcript for each case; give -o a folder",
            ));
        }
        let runner = self.runner(&package)?;
        let jobs = if self.live.verbose { 1 } else { self.jobs.map_or_else(parallel::cores, usize::from) };
        let (flags, force) = (self.case.flags(), self.live.force);
        let recording = PackageRecording { package: &package, folder: &folder, flags, force, jobs };

        let bar = (!self.live.verbose).then(|| console::progress(package.cases.len()));
        bar.iter().for_each(|bar| bar.tick());
        let runs = recording.run(&runner, |run| {
            if let Some(bar) = &bar {
                bar.set_message(shown(&run.case.name));
                bar.inc(1);
            } else {
                console::remark(&format!("end of {}\n\n", shown(&run.case.name)));
            }
        });
        bar.iter().for_each(|bar| bar.finish_and_clear());
        let runs = runs?;

        let mut worst = ExitKind::Success;
        let mut last_error = None;
        for run in &runs {
            let mut object = match &run.report {
                Ok(report) => json::report(report),
                Err(error) => json::failure(&run.case.input, error),
            };
            if self.json {
                object["case"] = json::path(Some(&run.case.name));
                console::print_json(&object);
            }
            worst = worst.max(match &run.report {
                Ok(report) => ExitKind::of_report(report),
                // A solver that can't be started fails every case in the same words.
                Err(error) if last_error.replace(error.message()) == Some(error.message()) => {
                    ExitKind::Unusable
                }
                Err(error) => console::fail(error),
            });
        }
        if !self.json && runs.iter().any(|run| run.report.is_ok()) {
            console::print(render::package::table(console::screen(), &recording, &runs));
        }
        Ok(worst)
    }

    /// The package's limits come before the project's, and after the command line's.
    fn runner(&self, package: &Package) -> Result<Runner> {
        let SolverOptions { solver, command, child } = self.solver;
        let runner = child.runner()?;
        let mut limits = runner.limits;
        if let (None, Some(seconds)) = (child.time_limit, package.time_limit) {
            limits.time = Duration::from_secs_f64(seconds);
        }
        limits.memory_mib = child.memory_limit.or(package.memory_limit).unwrap_or(limits.memory_mib);
        let solver = match command[..] {
            [] => package::solver(package, solver.as_deref(), &runner.catalogue.project)?,
            _ => SolverChoice::command(command.clone()),
        };
        self.live.added_to(Runner { limits, solver: Some(solver), ..runner })
    }
}
