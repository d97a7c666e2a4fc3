//! `toolkit show`

use std::path::PathBuf;

use super::console;
use super::exit::ExitKind;
use super::options::RulesOption;
use crate::base::error::Result;
use crate::base::output::Overwrite;
use crate::catalogue::Catalogue;
use crate::ops::stored::judge_source;
use crate::render::{Extent, Screen, html, json, kinds, show};
use crate::transcript::Source;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShowFormat {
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
pub(super) struct ShowArgs {
    file: PathBuf,
    /// How to write the report
    #[arg(long, value_enum, default_value = "terminal")]
    format: ShowFormat,
    /// Don't clip long lines
    #[arg(long)]
    all: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output even if it is not an earlier report in this format
    #[arg(long)]
    force: bool,
    /// Print the judgement as a JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    rules: RulesOption,
}

impl ShowArgs {
    pub fn run(self) -> Result<ExitKind> {
        let kind = match self.format {
            _ if self.json => kinds::JSON,
            ShowFormat::Terminal => kinds::TEXT,
            ShowFormat::Html => kinds::PAGE,
        };
        let output = console::optional_file(self.output.as_deref(), kind, Overwrite::forced_if(self.force))?;
        let report = judge_source(Source::read(&self.file)?, &self.rules.flags(&Catalogue::default())?)?;
        let screen = if self.output.is_some() { Screen::PLAIN } else { console::screen() };
        let text = match self.format {
            _ if self.json => json::line(&json::report(&report)),
            ShowFormat::Terminal if self.all => show::conversation(screen, &report, Extent::Whole),
            ShowFormat::Terminal => show::conversation(screen, &report, Extent::Clipped),
            ShowFormat::Html => html::show(&report.proved()),
        };
        console::deliver(&text, output.as_ref())?;
        Ok(ExitKind::Success)
    }
}
