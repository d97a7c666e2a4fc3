//! The command line: one file to a command. This is the only layer that prints or exits.

mod check;
mod console;
mod diff;
mod exit;
mod export;
mod git;
mod import;
mod jury;
mod list;
mod manual;
mod options;
mod package;
mod record;
mod replay;
mod search;
mod show;
mod shrink;
mod solve;
mod stress;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::exit::Exit;
use crate::base::error::Result;
use crate::base::interrupt;
use crate::process::OrphanReaper;

/// Record, replay, check and diff the conversations of interactive problems
#[derive(Parser)]
#[command(name = "toolkit", version, after_help = EXAMPLES, after_long_help = format!("{EXAMPLES}\n\n{}", exit::TABLE))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  toolkit record shuffle --n 30000 --seed 1 -o big.ron
  toolkit replay big.ron -o mine.ron -- ./my_solver
  toolkit check mine.ron
  toolkit diff big.ron mine.ron";

#[derive(Subcommand)]
enum Command {
    Record(record::Args),
    Replay(replay::Args),
    Check(check::Args),
    Diff(diff::Args),
    Show(show::Args),
    Test(test::Args),
    GitSetup(git::SetupArgs),
    GitText(git::TextArgs),
    Import(import::Args),
    Export(export::Args),
    Stress(stress::Args),
    Shrink(shrink::Args),
    Solve(solve::Args),
    Jury(jury::Args),
    List(list::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Record(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Test(args) => args.run(),
            Self::GitSetup(args) => args.run(),
            Self::GitText(args) => args.run(),
            Self::Import(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::Shrink(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Jury(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}

/// The whole of the `toolkit` binary. It is no part of the library's promised surface.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    interrupt::install(Exit::Interrupted.code());
    let reaper = OrphanReaper::start();
    let exit = command.run().unwrap_or_else(|error| console::fail(&error));
    drop(reaper);
    let exit = if interrupt::requested() { Exit::Interrupted } else { exit };
    exit.max(console::output_status()).code().into()
}
