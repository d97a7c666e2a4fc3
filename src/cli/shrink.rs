//! `toolkit shrink`

use std::path::PathBuf;

use super::console;
use super::exit::Exit;
use super::search::{SearchOptions, exit_for};
use crate::base::error::{Error, Result};
use crate::base::output::is_stream;
use crate::base::paths::without_gz;
use crate::ops::case::Case;
use crate::ops::save::{check_target, save};
use crate::ops::shrink::shrink;
use crate::render::shrink as render;

/// Make a failing case small, while the solver fails in the same way
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit shrink big.ron -o small.ron -- ./my_solver
  toolkit shrink big.ron --solver sol.cpp
  toolkit shrink run.ron --interactor jury.py --generator gen.py -- ./my_solver")]
pub(super) struct Args {
    /// A transcript or a fixture that the solver fails
    file: PathBuf,
    /// Where to save the small case [default: beside FILE, as NAME-shrunk.ron]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The largest value for the generator's {n}
    #[arg(long, help_heading = "Outside problems")]
    n: Option<usize>,
    #[command(flatten)]
    search: SearchOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut case = Case::load(&self.file)?;
        let setup = self.search.set_up(&mut case)?;
        if self.n.is_some() && setup.generator.is_none() {
            return Err(Error::new(
                "--n is for a generator; a built-in problem's case shrinks from its own size",
            ));
        }
        let output = self.output.clone().unwrap_or_else(|| self.default_output());
        check_target(&output, self.search.force)?;

        let generated = setup.generator.clone().map(|generator| (generator, self.n));
        let mut shrunk = self.search.with_progress(&setup, |tester| shrink(tester, &case, generated))?;
        let report = &mut shrunk.report;
        report.notes.extend(setup.note);
        let exit = if shrunk.from.is_some() {
            save(report, &output)?;
            exit_for(report)
        } else {
            report.input = Some(self.file.clone());
            if report.verdict().passes() {
                report.prove();
                let unless = if report.determined() == Some(false) { " without --strict" } else { "" };
                report.notes.push(format!(
                    "the solver does not fail this case, so there is nothing to shrink{unless}"
                ));
            }
            Exit::of_verdict(report.verdict())
        };
        let again = self.search.again(report);
        if self.search.json {
            console::print_json(&render::json(&shrunk, again.as_deref()));
        } else {
            console::print(render::text(console::screen(), &shrunk, again.as_deref()));
        }
        Ok(exit)
    }

    fn default_output(&self) -> PathBuf {
        if is_stream(&self.file) || self.file.as_os_str() == "-" {
            return "shrunk.ron".into();
        }
        let plain = without_gz(&self.file);
        let mut name = plain.file_stem().unwrap_or_default().to_owned();
        name.push("-shrunk.ron");
        plain.with_file_name(name)
    }
}
