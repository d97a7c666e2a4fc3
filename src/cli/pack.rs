//! `toolkit pack`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::console;
use super::exit::ExitKind;
use super::options::{ChildOptions, is_source_file};
use super::samples::require_the_samples_to_fit;
use super::search::with_progress_bar;
use super::verify::VerifyArgs;
use crate::base::error::{Error, Result};
use crate::base::output::{Overwrite, require_writable};
use crate::base::parallel;
use crate::base::paths::{files_under, has_suffix};
use crate::base::text::command_line;
use crate::catalogue::{ProblemDef, is_python};
use crate::ops::case::{Case, CaseFlags};
use crate::ops::pack::{ContestJudge, NotPacked, PackJob, SolverRole, Submitted, pack};
use crate::ops::runner::Runner;
use crate::ops::solver::GivenSolver;
use crate::process::pin::Pin;
use crate::render::pack as render;
use crate::transcript::CaseSpec;

/// Write a problem package from a model: interactor, tests, validator, sample, statement and testing tool
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit pack rules.py -o guess --accepted right.cpp --rejected flawed.cpp
  toolkit pack rules.py -o guess --accepted right.cpp --accepted right.py --testlib
  toolkit pack rules.py -o guess --accepted right.cpp --judge domjudge --sample small.in --test hacks")]
pub(super) struct PackArgs {
    /// A rules file in Python, or a problem from toolkit.ron [default: its only one]
    #[arg(value_name = "MODEL")]
    model: Option<String>,
    /// The package's folder; what you add or edit there is kept
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The source of a solver that must pass every test; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    accepted: Vec<PathBuf>,
    /// The source of a solver that some test must reject; may be repeated
    #[arg(long, value_name = "FILE")]
    rejected: Vec<PathBuf>,
    /// The source of a solver that earns only some of the subtasks' points; may be repeated
    #[arg(long, value_name = "FILE")]
    partial: Vec<PathBuf>,
    /// Write what this judge imports [default: as the folder was last packed, or else the format 2025-09]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    judge: Option<ContestJudge>,
    /// A test of your own, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// A test for the statement to show, or a folder of them; may be repeated [default: one small test]
    #[arg(long, value_name = "FILE")]
    sample: Vec<PathBuf>,
    /// Replace the programs and the statement's section on the interaction even if they were edited
    #[arg(long)]
    force: bool,
    /// Also write testlib/interactor.py, with testlib's arguments and exit codes
    #[arg(long)]
    testlib: bool,
    /// The seed that the tests come from
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many runs at once [default: one for each core]
    #[arg(short, long, value_name = "K")]
    jobs: Option<NonZeroUsize>,
    /// The package's limit on CPU time [default: from the accepted solvers]
    #[arg(long, value_name = "SECONDS", value_parser = super::options::seconds)]
    time_limit: Option<f64>,
}

impl PackArgs {
    pub fn run(self) -> Result<ExitKind> {
        require_writable(&self.output.join("problem.yaml"))?;
        // A pinned solver makes the same queries each time, so the same command gives the same package.
        let runner = ChildOptions {
            time_limit: self.time_limit,
            pin_random: Pin::is_available(),
            ..ChildOptions::default()
        }
        .runner()?;
        let rules = runner.catalogue.rules_called(self.model.as_deref().unwrap_or_default())?;
        if let Some(file) = rules.forms().map(|forms| &forms.source.path).filter(|file| !is_python(file)) {
            return Err(Error::in_file(file, "only a model in Python can be packed"));
        }
        let flags = CaseFlags { rules: Some(rules), ..CaseFlags::default() };
        let base = Case::described(CaseSpec::default(), &flags, &runner.catalogue)?;
        require_the_samples_to_fit(&base, &runner.catalogue)?;
        let (tests, samples) = (test_files(&self.test)?, test_files(&self.sample)?);
        let mut solvers = Vec::new();
        for (paths, role) in [
            (&self.accepted, SolverRole::Accepted),
            (&self.partial, SolverRole::Partial),
            (&self.rejected, SolverRole::Rejected),
        ] {
            for path in paths {
                solvers.push(built(path, role, &base.problem, &runner)?);
            }
        }
        let packing = with_progress_bar(|progress| {
            pack(&PackJob {
                base,
                runner: &runner,
                solvers,
                tests,
                samples,
                judge: self.judge,
                overwrite: Overwrite::forced_if(self.force),
                folder: &self.output,
                seed: self.seed,
                time_limit: self.time_limit,
                wants_testlib: self.testlib,
                jobs: self.jobs.map_or_else(parallel::cores, usize::from),
                progress,
            })
        });
        let stop = match packing {
            Ok(packed) => {
                console::print(render::packed(&packed, &self.output));
                return VerifyArgs::of_package(self.output, self.jobs)
                    .run_after(|verification| console::print(render::rejections(verification) + "\n"));
            }
            Err(NotPacked::Error(error)) => return Err(error),
            Err(stop) => stop,
        };
        let search =
            command_line(&Vec::from_iter(["toolkit", "stress"].into_iter().chain(self.model.as_deref())));
        console::print(render::stop(console::screen(), &stop, &search));
        Ok(match stop {
            NotPacked::AcceptedFails(_, report) => {
                ExitKind::of_verdict(report.verdict()).max(ExitKind::Failure)
            }
            NotPacked::Interrupted => ExitKind::Interrupted,
            _ => ExitKind::Failure,
        })
    }
}

fn built(path: &Path, role: SolverRole, problem: &ProblemDef, runner: &Runner) -> Result<Submitted> {
    let (project, word) = (&runner.catalogue.project, command_line(&[path.to_string_lossy()]));
    if !path.is_file() || !is_source_file(path) && !project.can_start(&word) {
        return Err(Error::in_file(path, "a solver to be packed must be a source file, and this is not one"));
    }
    Ok(Submitted {
        path: path.to_owned(),
        solver: GivenSolver::typed(&word, None).built_for(problem, project)?,
        role,
    })
}

/// A folder stands for its `.in` files, or if it has none, for all of its files.
fn test_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut names = files_under(path, &|name| has_suffix(name, ".in"))?;
        if names.is_empty() {
            names = files_under(path, &|_| true)?;
        }
        if names.is_empty() {
            return Err(Error::in_file(path, "this folder has no test file"));
        }
        files.extend(names.iter().map(|name| path.join(name)));
    }
    Ok(files)
}
