//! `toolkit pack`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::console;
use super::exit::ExitKind;
use super::options::{ChildOptions, is_source_file};
use super::search::with_progress_bar;
use super::verify::VerifyArgs;
use crate::base::error::{Error, Result};
use crate::base::output::require_writable;
use crate::base::parallel;
use crate::base::text::command_line;
use crate::catalogue::is_python;
use crate::ops::case::{Case, CaseFlags};
use crate::ops::pack::{PackJob, Packing, Submitted, pack};
use crate::ops::runner::Runner;
use crate::ops::solver::SolverChoice;
use crate::process::pin::Pin;
use crate::render::pack as render;
use crate::transcript::CaseSpec;

/// Write a Kattis package from a model: interactor, tests, validator, sample, statement and testing tool
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit pack rules.py -o guess --accepted right.cpp --rejected flawed.cpp
  toolkit pack rules.py -o guess --accepted right.cpp --accepted right.py --testlib")]
pub(super) struct PackArgs {
    /// A rules file in Python
    #[arg(value_name = "MODEL")]
    model: String,
    /// The package's folder; what you add or edit there is kept
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The source of a solver that must pass every test; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    accepted: Vec<PathBuf>,
    /// The source of a solver that some test must reject; may be repeated
    #[arg(long, value_name = "FILE")]
    rejected: Vec<PathBuf>,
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
        if !is_python(self.model.as_ref()) {
            return Err(Error::in_file(self.model.as_ref(), "only a model in Python can be packed"));
        }
        require_writable(&self.output.join("problem.yaml"))?;
        // A pinned solver makes the same queries each time, so the same command gives the same package.
        let runner = ChildOptions {
            time_limit: self.time_limit,
            pin_random: Pin::is_available(),
            ..ChildOptions::default()
        }
        .runner()?;
        let flags =
            CaseFlags { rules: Some(runner.catalogue.rules_called(&self.model)?), ..CaseFlags::default() };
        let base = Case::described(CaseSpec::default(), &flags, &runner.catalogue)?;
        let (accepted, rejected) = (built(&self.accepted, &runner)?, built(&self.rejected, &runner)?);
        let packing = with_progress_bar(|progress| {
            pack(&PackJob {
                base,
                runner: &runner,
                accepted,
                rejected,
                folder: &self.output,
                seed: self.seed,
                time_limit: self.time_limit,
                wants_testlib: self.testlib,
                jobs: self.jobs.map_or_else(parallel::cores, usize::from),
                progress,
            })
        })?;
        let search = command_line(&["toolkit", "stress", &self.model]);
        console::print(render::packing(console::screen(), &packing, &self.output, &search));
        match packing {
            Packing::Written { .. } => VerifyArgs::of_package(self.output, self.jobs)
                .run_after(|verification| console::print(render::rejections(verification) + "\n")),
            Packing::AcceptedFails(_, report) => {
                Ok(ExitKind::of_verdict(report.verdict()).max(ExitKind::Failure))
            }
            Packing::RejectedSurvives(..) => Ok(ExitKind::Failure),
            Packing::Interrupted => Ok(ExitKind::Interrupted),
        }
    }
}

fn built(paths: &[PathBuf], runner: &Runner) -> Result<Vec<Submitted>> {
    let build = |path: &PathBuf| {
        let (project, word) = (&runner.catalogue.project, command_line(&[path.to_string_lossy()]));
        if !path.is_file() || !is_source_file(path) && !project.can_start(&word) {
            return Err(Error::in_file(path, "a solver to be packed is a source file, and this is none"));
        }
        Ok(Submitted { path: path.clone(), solver: SolverChoice::Command(project.program(&word)?) })
    };
    paths.iter().map(build).collect()
}
