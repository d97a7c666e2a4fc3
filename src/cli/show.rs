//! `toolkit show`

use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use crate::base::error::Result;
use crate::ops::case::Case;
use crate::ops::check::judge;
use crate::render::{Screen, html, json, show};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Terminal,
    /// One page with pictures, which needs no network
    Html,
}

/// Read one transcript
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit show transcripts/shuffle/sample.ron
  toolkit show big.ron --all | less
  toolkit show big.ron --format html -o big.html")]
pub(super) struct Args {
    file: PathBuf,
    #[arg(long, value_enum, default_value = "terminal")]
    format: Format,
    /// Don't clip long lines
    #[arg(long)]
    all: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the judgement as a JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut report = judge(Case::load(&self.file)?)?;
        let screen = if self.output.is_some() { Screen::PLAIN } else { console::screen() };
        let text = match self.format {
            _ if self.json => json::line(&json::report(&report)),
            Format::Terminal => show::conversation(screen, &report, self.all),
            Format::Html => {
                report.prove();
                html::show(&report)
            }
        };
        console::deliver(&text, self.output.as_deref())?;
        Ok(Exit::Success)
    }
}
