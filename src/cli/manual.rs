//! `toolkit completions` and `toolkit man`

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::Exit;
use super::{Cli, console};
use crate::base::error::{Error, Result};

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
        clap_complete::generate(self.shell, &mut Cli::command(), "toolkit", &mut script);
        console::print(script);
        Ok(Exit::Success)
    }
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
