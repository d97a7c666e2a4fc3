//! `toolkit export`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::console;
use super::exit::ExitKind;
use crate::base::error::Result;
use crate::base::text::visible_with_tabs;
use crate::ops::import::export;
use crate::transcript::foreign;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// A problem package's sample: < starts the jury's lines, > the solver's
    Interaction,
    /// A statement's sample as two blocks, aligned by blank lines
    Sample,
    /// A statement's sample as two columns
    Columns,
}

/// Print a transcript's conversation in another tool's format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit export run.ron --format interaction > data/sample/1.interaction
  toolkit export run.ron --format columns")]
pub(super) struct ExportArgs {
    /// A transcript, or any file with events
    file: PathBuf,
    /// The format to print
    #[arg(long, value_enum, default_value = "interaction", ignore_case = true)]
    format: ExportFormat,
}

impl ExportArgs {
    pub fn run(self) -> Result<ExitKind> {
        let text = export(
            &self.file,
            match self.format {
                ExportFormat::Interaction => |events| Some(foreign::write_interaction(events)),
                ExportFormat::Sample => foreign::write_sample,
                ExportFormat::Columns => foreign::write_columns,
            },
        )?;
        // A file gets the exact bytes. A terminal would act on some of them.
        if io::stdout().is_terminal() {
            console::print(
                text.split(|&byte| byte == b'\n').map(visible_with_tabs).collect::<Vec<_>>().join("\n"),
            );
        } else {
            console::print(text);
        }
        Ok(ExitKind::Success)
    }
}
