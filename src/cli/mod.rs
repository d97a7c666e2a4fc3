//! The command line. This is the only layer that prints or chooses an exit code.
//!
//! Each command has a file, which declares its flags, calls a job in `ops`, and prints the job's report
//! through `render`. The doc comments on commands and flags are the text of `--help`.
//!
//! `options` has the flags that several commands share. `console` sends reports to standard output, and
//! progress and errors to standard error. `exit` is the table of exit codes.

mod check;
mod console;
mod debug;
mod diff;
mod exit;
mod export;
mod git;
mod help;
mod import;
mod init;
mod input;
mod jury;
mod list;
mod manual;
mod many_runs;
mod options;
mod pack;
mod package;
mod record;
mod record_inputs;
mod record_package;
mod replay;
mod samples;
mod search;
mod show;
mod shrink;
mod solve;
mod stress;
mod test;
mod verify;

use std::process::ExitCode;

use clap::{Command, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::exit::ExitKind;
use crate::base::error::Result;
use crate::base::interrupt;
use crate::process::{OrphanReaper, unseen};

/// Record, replay, check and diff the conversations of interactive problems
#[derive(Parser)]
#[command(name = "toolkit", version, after_help = EXAMPLES, after_long_help = format!("{EXAMPLES}\n\n{}", exit::TABLE))]
struct Cli {
    #[command(subcommand)]
    command: Action,
}

const EXAMPLES: &str = "\
Examples:
  toolkit init guess
  toolkit stress sol.cpp
  toolkit record shuffle --n 30000 --seed 1 -o big.ron
  toolkit replay big.ron -o mine.ron -- ./my_solver
  toolkit check mine.ron
  toolkit diff big.ron mine.ron";

#[derive(Subcommand)]
enum Action {
    Init(init::InitArgs),
    Stress(stress::StressArgs),
    Record(record::RecordArgs),
    Replay(replay::ReplayArgs),
    Check(check::CheckArgs),
    Diff(diff::DiffArgs),
    Show(show::ShowArgs),
    Test(test::TestArgs),
    Pack(pack::PackArgs),
    Verify(verify::VerifyArgs),
    Shrink(shrink::ShrinkArgs),
    Debug(debug::DebugArgs),
    Import(import::ImportArgs),
    Export(export::ExportArgs),
    GitSetup(git::SetupArgs),
    GitText(git::TextArgs),
    Solve(solve::SolveArgs),
    Jury(jury::JuryArgs),
    List(list::ListArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Action {
    fn run(self) -> Result<ExitKind> {
        match self {
            Self::Init(args) => args.run(),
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
            Self::Pack(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Debug(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Jury(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Completions(args) => args.run(definition()),
            Self::Man(args) => args.run(definition()),
        }
    }
}

fn definition() -> Command {
    help::with_main_flags_first(Cli::command())
}

fn parse() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&definition().try_get_matches()?)
}

/// The whole of the `toolkit` binary. It is no part of the library's promised surface.
pub fn main() -> ExitCode {
    if let Some(exit) = crate::process::stand_in::run_if_named() {
        return exit;
    }
    let command = match parse() {
        Ok(cli) => cli.command,
        Err(error) => help::with_advice(error).exit(),
    };
    interrupt::install(ExitKind::Interrupted.code());
    let reaper = OrphanReaper::start();
    let exit = command.run().unwrap_or_else(|error| console::fail(&error));
    drop(reaper);
    if let Some(note) = unseen::note() {
        console::remark(&format!("note: {note}\n"));
    }
    let exit = if interrupt::requested() { ExitKind::Interrupted } else { exit };
    exit.max(console::output_status()).code().into()
}
