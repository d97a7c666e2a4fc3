//! `toolkit jury`

use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use super::options::BudgetOptions;
use crate::base::error::Result;
use crate::ops::case::Case;
use crate::ops::run::Runner;
use crate::ops::save::{check_target, save};
use crate::players::StdioSolver;
use crate::render::{json, report};

/// Run an oracle alone, on standard input and output; the report goes to standard error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit jury fixtures/shuffle/sample.ron
  mkfifo pipe; ./my_solver < pipe | toolkit jury big.ron > pipe")]
pub(super) struct Args {
    /// A transcript, or any other oracle
    file: PathBuf,
    /// Write the transcript
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output even if it is not a recorded transcript
    #[arg(long)]
    force: bool,
    /// Report with a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut case = Case::load(&self.file)?;
        self.budget.overrides().apply(&mut case.file);
        if let Some(output) = &self.output {
            check_target(output, self.force)?;
        }
        let mut run = Runner::default().play(&case, case.file.case(), &mut StdioSolver)?;
        if let Some(output) = &self.output {
            save(&mut run, output)?;
        }
        console::remark(&if self.json {
            json::line(&json::report(&run))
        } else {
            report::full(console::stderr_screen(), &run)
        });
        Ok(Exit::of_report(&run))
    }
}
