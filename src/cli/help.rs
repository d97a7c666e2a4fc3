//! What is added to clap's help: the few flags that most people need come first, and a common slip gets a tip.

use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ContextValue};

use super::options::{advice_for_a_source, is_source_file};

/// By the names of their fields, in the order in which they are shown. A command with few flags has no row.
const MAIN_FLAGS: [(&str, &[&str]); 10] = [
    ("record", &["command", "solver", "output", "n", "seed", "interactor", "input", "verbose"]),
    ("replay", &["command", "solver", "output", "rules", "interactor", "verbose"]),
    ("check", &["rules", "strict", "json"]),
    ("diff", &["rev", "format", "gate", "output"]),
    ("test", &["command", "solver", "update"]),
    ("import", &["output", "problem", "rules"]),
    ("stress", &["command", "solver", "n", "runs", "interactor", "generator"]),
    ("shrink", &["command", "solver", "output", "rules"]),
    ("verify", &["submission", "case", "format", "output"]),
    ("debug", &["command", "solver", "at_query", "rules"]),
];

pub(super) fn with_main_flags_first(toolkit: Command) -> Command {
    toolkit.mut_subcommands(|command| match MAIN_FLAGS.iter().find(|(name, _)| *name == command.get_name()) {
        Some((_, main_flags)) => lead_with(command, main_flags),
        None => command,
    })
}

/// clap shows first the flags that have no heading.
fn lead_with(command: Command, main_flags: &[&str]) -> Command {
    command.mut_args(|flag| match main_flags.iter().position(|&main| flag.get_id() == main) {
        Some(place) => flag.help_heading(None).display_order(place),
        None if flag.get_help_heading().is_none() && !flag.is_positional() => {
            flag.help_heading("More options")
        }
        None => flag,
    })
}

pub(super) fn with_advice(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg)
        && is_source_file(Path::new(word))
    {
        let advice = advice_for_a_source(Path::new(word));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![advice.into()]));
    }
    error
}
