//! `toolkit init`

use super::console;
use super::exit::ExitKind;
use crate::base::error::Result;
use crate::base::paths::shown;
use crate::ops::init::init;

/// Start a project for a problem of your own, in this folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit init guess")]
pub(super) struct InitArgs {
    /// The problem's name
    name: String,
}

impl InitArgs {
    pub fn run(self) -> Result<ExitKind> {
        let files: Vec<_> = init(&self.name)?.iter().map(|path| shown(path)).collect();
        let (files, name) = (files.join(", "), &self.name);
        console::print(format!(
            "wrote {files}\nPut your problem in rules.py. Then `toolkit stress {name}` looks for a failing case,\n\
             `toolkit record` stores the fixtures' runs, and `toolkit test` holds later runs to them.\n"
        ));
        Ok(ExitKind::Success)
    }
}
