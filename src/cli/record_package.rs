//! `toolkit record --package`

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::console::{self, warn};
use super::exit::ExitKind;
use super::options::{CaseOptions, LiveOptions, SolverOptions};
use super::package::{JURY_FLAGS, default_folder, open, solver};
use crate::base::error::{Error, Result};
use crate::base::output::Overwrite;
use crate::base::parallel;
use crate::base::paths::is_ron;
use crate::base::text::visible;
use crate::ops::package::{PackageJudge, PackageRecording, PackageRun};
use crate::ops::record::TRANSCRIPTS;
use crate::package::TestInput;
use crate::render::{self, json};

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
            None => default_folder(&package, TRANSCRIPTS),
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
