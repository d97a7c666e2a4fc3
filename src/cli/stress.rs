//! `toolkit stress`

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

use super::console;
use super::exit::Exit;
use super::search::{SearchOptions, exit_for};
use crate::base::error::{Error, Result};
use crate::base::parallel::Shard;
use crate::base::text::unknown_name;
use crate::builtins;
use crate::ops::case::Case;
use crate::ops::record::name_stem;
use crate::ops::save::{check_target, save};
use crate::ops::search::Request;
use crate::ops::solver::Solver;
use crate::ops::stress::{Options, stress};
use crate::project::Project;
use crate::render::stress::{self as render, Search};
use crate::transcript::Transcript;

/// Search for a case that a solver fails, and save it shrunk
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit stress shuffle --solver sol.cpp
  toolkit stress shuffle --n 20 --runs 5000 --seed 7 -o bug.ron -- ./my_solver
  toolkit stress guess-tree --score --solver sol.py
  toolkit stress binary-tree --against binary-tree-basic --solver sol.cpp
  toolkit stress --interactor jury.py --generator gen.py -- ./my_solver")]
pub(super) struct Args {
    /// A built-in problem, or an outside one from toolkit.ron
    #[arg(required_unless_present = "interactor")]
    problem: Option<String>,
    /// How many cases to try [default: every tiny secret, and every shape at each size]
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 40))]
    runs: Option<usize>,
    /// The largest size to try [default: the problem's largest]
    #[arg(long)]
    n: Option<usize>,
    /// The seed that all the cases' seeds come from
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Try only secrets of this shape
    #[arg(long, value_name = "NAME", conflicts_with = "interactor")]
    shape: Option<String>,
    /// Take this subtask's cases and budget
    #[arg(long, value_name = "K", conflicts_with = "interactor")]
    subtask: Option<usize>,
    /// Search each subtask, and add up the points of those passed
    #[arg(long, conflicts_with_all = ["subtask", "shape", "budget", "interactor", "shard"])]
    score: bool,
    /// Run a second solver on the same cases, and compare their query counts: a name, a file or a command
    #[arg(long, value_name = "SOLVER")]
    against: Option<String>,
    /// Do only the I-th of N parts of the search
    #[arg(long, value_name = "I/N", value_parser = super::options::shard)]
    shard: Option<Shard>,
    /// Save the failing case as it was found
    #[arg(long)]
    no_shrink: bool,
    /// Where to save a failing case [default: PROBLEM-failure.ron]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut base = Case::new(self.base()?)?;
        let setup = self.search.set_up(&mut base)?;
        let output =
            self.output.clone().unwrap_or_else(|| format!("{}-failure.ron", name_stem(&base.file)).into());
        check_target(&output, self.search.force)?;
        let options = Options {
            request: Request {
                base: base.file,
                generator: setup.generator.clone(),
                largest: self.n,
                runs: self.runs,
                seed: self.seed,
                adaptive: true,
            },
            shard: self.shard,
            rival: self.against.as_deref().map(|name| rival(name, &setup.runner.project)).transpose()?,
            score: self.score,
            shrink: !self.no_shrink,
        };

        let mut stress = self.search.with_progress(&setup, |tester| stress(tester, &options))?;
        if let Some(found) = &mut stress.found {
            save(&mut found.shrunk.report, &output)?;
        }
        let failing = stress.found.as_ref().map(|found| &found.shrunk.report);
        let again = failing.and_then(|failing| self.search.again(failing));
        let search = Search {
            stress: &stress,
            options: &options,
            solver: setup.solver.label(),
            again: again.as_deref(),
        };
        if self.search.json {
            console::print_json(&render::json(&search));
        } else {
            console::print(render::text(console::screen(), &search));
        }
        Ok(failing.map_or(Exit::Success, exit_for))
    }

    /// What all cases have in common. With an interactor, any name will do for the problem.
    fn base(&self) -> Result<Transcript> {
        let mut base =
            Transcript { shape: self.shape.clone(), subtask: self.subtask, ..Transcript::default() };
        let Some(name) = &self.problem else { return Ok(base) };
        let project = Project::find()?;
        if builtins::find(name).is_ok() {
            base.problem = Some(name.clone());
        } else if self.search.interactor.interactor.is_some() || project.interactor(name).is_some() {
            base.outside = Some(name.clone());
        } else {
            let known = builtins::ALL.iter().map(|problem| problem.name()).chain(project.interactor_names());
            return Err(Error::new(unknown_name("problem", name, known)));
        }
        Ok(base)
    }
}

/// Only one solver can stand after `--`, so this one may be a command in quotes.
fn rival(name: &str, project: &Project) -> Result<Solver> {
    match Solver::named(name, project) {
        Err(_) if name.trim().contains([' ', '/']) => project.program(name).map(Solver::Command),
        named => named,
    }
}
