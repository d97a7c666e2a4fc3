//! `toolkit check`

use std::path::{Path, PathBuf};

use super::console;
use super::exit::Exit;
use super::options::{BudgetOptions, ChildOptions, InteractorOptions};
use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::text::counted;
use crate::ops::case::Case;
use crate::ops::check::check;
use crate::ops::record::fixtures_in;
use crate::render::{json, report};

/// Judge stored conversations offline: legality, budget, replies and answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit check mine.ron
  toolkit check transcripts --strict
  toolkit check run.ron --budget 20 --query-prefix ask
  toolkit check run.ron --interactor jury.cpp --protocol testlib")]
pub(super) struct Args {
    /// Transcripts, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail if the replies leave another answer possible
    #[arg(long)]
    strict: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    interactor: InteractorOptions,
    #[command(flatten)]
    child: ChildOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut files = Vec::new();
        for path in &self.files {
            if path.is_dir() {
                files.extend(fixtures_in(path)?.into_iter().map(|name| path.join(name)));
            } else {
                files.push(path.clone());
            }
        }
        let is_alone = files.len() == 1;
        let check_one = |file: &PathBuf| {
            self.check(file, is_alone)
                .unwrap_or_else(|error| console::fail_file(file, &error, self.json && !is_alone))
        };
        let exits: Vec<Exit> = files.iter().take_while(|_| !interrupt::requested()).map(check_one).collect();
        if !is_alone && !self.json {
            let failed = exits.iter().filter(|&&exit| exit != Exit::Success).count();
            console::print(format!(
                "{}: {} passed, {failed} failed\n",
                counted(exits.len(), "file"),
                exits.len() - failed
            ));
        }
        Ok(exits.into_iter().max().unwrap_or(Exit::Interrupted))
    }

    fn check(&self, path: &Path, is_alone: bool) -> Result<Exit> {
        let case = Case::load(path)?;
        let mut runner = self.interactor.interactor.as_ref().map(|_| self.child.runner()).transpose()?;
        if let Some(runner) = &mut runner {
            runner.interactor_name = self.interactor.interactor.clone();
            runner.interactor = self.interactor.resolve(&runner.project, case.file.protocol.as_deref())?;
        }
        let judged = check(case, &self.budget.overrides(), runner.as_ref())?;
        let is_refused = self.strict && judged.determined() == Some(false);
        match (self.json, is_alone || is_refused) {
            (true, _) => console::print_json(&json::report(&judged)),
            (false, true) => console::print(report::full(console::screen(), &judged)),
            (false, false) => console::print(report::brief(console::screen(), &judged)),
        }
        Ok(Exit::of_report(&judged).max(Exit::failure_if(is_refused)))
    }
}
