//! `toolkit replay`

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

use super::console;
use super::exit::Exit;
use super::options::{BudgetOptions, InteractorOptions, LiveOptions, SolverOptions};
use crate::base::error::Result;
use crate::ops::case::Case;
use crate::ops::repeat::repeat;
use crate::ops::replay::replay;
use crate::ops::save::{check_target, save};
use crate::render::{self, json, report};

/// Run a solver against a recorded or hand-written oracle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit replay --solver shuffle big.ron
  toolkit replay big.ron -o mine.ron -- ./my_solver
  toolkit replay big.ron --strict --solver sol.cpp
  toolkit replay big.ron --repeat 5 -- ./my_solver
  toolkit replay run.ron --interactor jury.py -- ./my_solver")]
pub(super) struct Args {
    /// A transcript, or any other oracle
    file: PathBuf,
    /// Fail if the solver leaves the recording
    #[arg(long)]
    strict: bool,
    /// Run the solver this many times, and fail if the runs differ
    #[arg(long, value_name = "K", conflicts_with = "play", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    repeat: Option<usize>,
    /// Write the new run's transcript
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    live: LiveOptions,
    #[command(flatten)]
    interactor: InteractorOptions,
    #[command(flatten)]
    solver: SolverOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut case = Case::load(&self.file)?;
        self.budget.overrides().apply(&mut case.file);
        if self.strict && !case.has_replies() {
            return Err(case.error(
                "events",
                "the file has no events, so --strict has no recording to hold the solver to",
            ));
        }
        let mut runner = self.solver.runner()?;
        runner.interactor = self.interactor.resolve(&runner.project, case.file.protocol.as_deref())?;
        runner.interactor_name = self.interactor.interactor.clone();
        self.live.apply(&mut runner)?;
        if let Some(output) = &self.output {
            check_target(output, self.live.force)?;
        }

        let again = self.repeat.map(|times| (case.clone(), times));
        let mut run = replay(case, &runner)?;
        let repeats = again.map(|(case, times)| repeat(&case, &runner, &run, times)).transpose()?;
        if let Some(output) = &self.output {
            save(&mut run, output)?;
        }
        if self.json {
            let repeated = repeats.as_ref().map(|repeats| render::repeat::json(&run, repeats));
            console::print_json(&repeated.unwrap_or_else(|| json::replay(&run)));
        } else {
            console::print(report::full(console::screen(), &run));
            repeats
                .iter()
                .for_each(|repeats| console::print(render::repeat::text(console::screen(), &run, repeats)));
        }
        let has_diverged = run.replay.as_ref().is_some_and(|replay| replay.divergence.is_some());
        let is_flaky = repeats.is_some_and(|repeats| repeats.odd.is_some());
        Ok(Exit::of_report(&run).max(Exit::failure_if(self.strict && has_diverged || is_flaky)))
    }
}
