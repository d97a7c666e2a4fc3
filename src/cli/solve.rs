//! `toolkit solve`

use super::console;
use super::exit::ExitKind;
use crate::base::error::{Error, Result};
use crate::base::text::unknown_name;
use crate::builtins;
use crate::players::StdioWire;
use crate::problem::play;

/// Run a built-in solver alone, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit solve shuffle
  toolkit replay big.ron -- toolkit solve shuffle-basic")]
pub(super) struct SolveArgs {
    /// A solver from `toolkit list`
    name: String,
}

impl SolveArgs {
    pub fn run(self) -> Result<ExitKind> {
        let unknown = || {
            Error::new(unknown_name("solver", &self.name, builtins::solvers().map(|(_, solver)| solver.name)))
        };
        let (builtin, solver) = builtins::find_solver(&self.name).ok_or_else(unknown)?;
        let stop = play(builtin.rules, &mut StdioWire::default(), solver.solve).err();
        if let Some(stop) = &stop {
            console::remark(&format!("{} gives up: {stop}\n", solver.name));
        }
        Ok(ExitKind::failure_if(stop.is_some()))
    }
}
