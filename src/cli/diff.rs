//! `toolkit diff`

use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use crate::base::error::Result;
use crate::ops::case::Case;
use crate::ops::check::judge;
use crate::ops::diff::Diff;
use crate::render::{self, json};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Terminal,
    Unified,
    Html,
}

/// Compare two transcripts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit diff big.ron mine.ron
  toolkit diff big.ron mine.ron --all --format unified")]
pub(super) struct Args {
    old: PathBuf,
    new: PathBuf,
    #[arg(long, value_enum, default_value = "terminal")]
    format: Format,
    /// Show every hunk in full
    #[arg(long)]
    all: bool,
    /// Print a JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let diff = Diff::new(judge(Case::load(&self.old)?)?, judge(Case::load(&self.new)?)?);
        console::print(match self.format {
            _ if self.json => json::line(&json::diff(&diff)),
            Format::Terminal => render::diff::terminal(console::look(), &diff, self.all),
            Format::Unified => render::unified::unified(&diff),
            Format::Html => render::html::diff(&diff),
        });
        Ok(Exit::failure_if(!diff.is_identical()))
    }
}
