//! `toolkit completions` and `toolkit man`

use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::Exit;
use super::{Cli, console};
use crate::base::error::{Error, Result};
use crate::players::interactor::Protocol;
use crate::problems;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit completions bash > ~/.local/share/bash-completion/completions/toolkit
  toolkit completions fish | source")]
pub(super) struct CompletionsArgs {
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut Cli::command().mut_subcommands(with_names),
            "toolkit",
            &mut script,
        );
        console::print(script);
        Ok(Exit::Success)
    }
}

/// Names are checked after parsing, in any letter case, so the completer must be told them apart.
fn with_names(command: Command) -> Command {
    let is_solve = command.get_name() == "solve";
    command.mut_args(|argument| {
        let names: Vec<&str> = match argument.get_id().as_str() {
            "problem" => problems::ALL.iter().map(|problem| problem.name()).collect(),
            "protocol" => Protocol::ALL.map(Protocol::name).into(),
            "name" if is_solve => problems::solvers().map(|(_, solver)| solver.name).collect(),
            _ => return argument,
        };
        argument.value_parser(names)
    })
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit man | man -l -
  toolkit man -o ~/.local/share/man/man1")]
pub(super) struct ManArgs {
    /// Write toolkit.1 and a page for each command into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self) -> Result<Exit> {
        if let Some(folder) = &self.output {
            let written = std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
            written.map_err(|error| Error::io("write in", folder, &error))?;
        } else {
            let mut page = Vec::new();
            Man::new(Cli::command()).render(&mut page).map_err(|error| Error::new(error.to_string()))?;
            console::print(page);
        }
        Ok(Exit::Success)
    }
}
