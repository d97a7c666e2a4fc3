//! `toolkit completions` and `toolkit man`

use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::console;
use super::exit::ExitKind;
use crate::base::error::Result;
use crate::base::output::{Destination, Overwrite};
use crate::builtins;
use crate::problem::Protocol;
use crate::render::kinds::MAN_PAGE;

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
    pub fn run(self, toolkit: Command) -> Result<ExitKind> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut toolkit.mut_subcommands(with_names), "toolkit", &mut script);
        console::print(script);
        Ok(ExitKind::Success)
    }
}

/// Names are checked after parsing, in any letter case, so the completer must be told them apart.
fn with_names(command: Command) -> Command {
    let is_solve = command.get_name() == "solve";
    command.mut_args(|argument| {
        let names: Vec<&str> = match argument.get_id().as_str() {
            "problem" => builtins::ALL.iter().map(|problem| problem.name()).collect(),
            "protocol" => Protocol::ALL.map(Protocol::name).into(),
            "name" if is_solve => builtins::solvers().map(|(_, solver)| solver.name).collect(),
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
    /// Replace a page even if toolkit did not write it
    #[arg(long)]
    force: bool,
}

impl ManArgs {
    pub fn run(self, toolkit: Command) -> Result<ExitKind> {
        let mut toolkit = toolkit.disable_help_subcommand(true);
        toolkit.build();
        let Some(folder) = &self.output else {
            console::print(page(&Man::new(toolkit)));
            return Ok(ExitKind::Success);
        };
        for command in toolkit.get_subcommands().filter(|command| !command.is_hide_set()).chain([&toolkit]) {
            let man = Man::new(command.clone());
            let (path, overwrite) = (folder.join(man.get_filename()), Overwrite::forced_if(self.force));
            Destination::claim_in(folder, &path, MAN_PAGE, overwrite)?
                .write(|out| out.write_all(page(&man).as_bytes()))?;
        }
        Ok(ExitKind::Success)
    }
}

/// The examples get a section of their own, whose lines are not wrapped.
fn page(man: &Man) -> String {
    let mut bytes = Vec::new();
    // Writing to memory can't fail.
    let _ = man.render(&mut bytes);
    String::from_utf8_lossy(&bytes).replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n")
}
