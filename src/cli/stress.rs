//! `toolkit stress`

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::console;
use super::exit::ExitKind;
use super::package::outside_of;
use super::samples::require_the_samples_to_fit;
use super::search::{SearchOptions, save_failure};
use crate::base::error::{Error, Result};
use crate::base::output::Overwrite;
use crate::base::parallel::Shard;
use crate::catalogue::{Catalogue, is_python};
use crate::model::solver_seed;
use crate::ops::case::Case;
use crate::ops::record::name_stem;
use crate::ops::save::FailureFile;
use crate::ops::search::SearchSpace;
use crate::ops::solver::GivenSolver;
use crate::ops::stress::{Length, StressOptions, stress};
use crate::process::pin::Pin;
use crate::project::Project;
use crate::render::stress::{self as render, Search};
use crate::transcript::{CaseSpec, Instance, Objective, ProblemName, Recipe};

/// Search for a case that a solver fails, then shrink and save it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit stress sol.cpp                     after `toolkit init`
  toolkit stress rules.py sol.cpp --for 10m
  toolkit stress shuffle --solver sol.cpp
  toolkit stress shuffle --n 20 --runs 5000 --seed 7 -o bug.ron -- ./my_solver
  toolkit stress guess-tree --score --solver sol.py
  toolkit stress binary-tree --against binary-tree-basic --solver sol.cpp
  toolkit stress --interactor jury.py --generator gen.py -- ./my_solver
  toolkit stress --package problems/guess --generator gen.py --solver sol.cpp")]
pub(super) struct StressArgs {
    /// A rules file in Python, a built-in problem, or one from toolkit.ron [default: its only one]
    problem: Option<String>,
    /// A source file, or a name from toolkit.ron; the same as --solver
    #[arg(value_name = "SOLVER", conflicts_with_all = ["solver", "command"])]
    source: Option<String>,
    /// How many cases to try [default: about 85 s of one core's work]
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 40))]
    runs: Option<usize>,
    /// Search for this long, as in 30s or 10m
    #[arg(long = "for", value_name = "TIME", conflicts_with = "runs", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Try only plain random cases, like a judge whose tests are all random
    #[arg(long, conflicts_with_all = ["shape", "adaptive"])]
    uniform: bool,
    /// Whether the higher score (max) or the lower (min) is better [default: the problem's, else max]
    #[arg(long, value_name = "max|min")]
    objective: Option<Objective>,
    /// The largest size to try [default: the problem's largest]
    #[arg(long)]
    n: Option<usize>,
    /// The seed that all the cases' seeds come from
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Try only secrets of this shape
    #[arg(long, value_name = "NAME", conflicts_with = "interactor")]
    shape: Option<String>,
    /// Fix a value of the rules' `tests` or `opening`; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = super::options::setting)]
    set: Vec<(String, serde_json::Value)>,
    /// Let the jury adapt to the solver: exactly on small cases, and on larger ones by searching with the solver's randomness pinned
    #[arg(long)]
    adaptive: bool,
    /// Take this subtask's cases and budget
    #[arg(long, value_name = "K", conflicts_with = "interactor")]
    subtask: Option<usize>,
    /// Search each subtask, and add up the points of those passed
    #[arg(long, conflicts_with_all = ["subtask", "shape", "budget", "interactor", "shard"])]
    score: bool,
    /// Run a second solver on the same cases, and compare their scores and query counts: a name, a file or a command
    #[arg(long, value_name = "SOLVER")]
    against: Option<String>,
    /// Do only the I-th of N parts of the search
    #[arg(long, value_name = "I/N", value_parser = super::options::shard)]
    shard: Option<Shard>,
    /// Save the failing case without shrinking it
    #[arg(long)]
    no_shrink: bool,
    /// Where to save a failing case [default: PROBLEM-failure.ron]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
}

impl StressArgs {
    pub fn run(mut self) -> Result<ExitKind> {
        self.settle_words()?;
        let (setup, mut base) = match &self.search.package {
            Some(folder) => self.search.set_up_package(folder)?,
            None => {
                let mut runner = self.search.runner()?;
                if let Some(time) = self.time {
                    // The last run may begin just before the time is up.
                    let hosting = &mut runner.catalogue.hosting;
                    hosting.thinking_time = hosting.thinking_time.min(time / 4);
                }
                let base = Case::described(
                    self.base(&runner.catalogue)?,
                    &self.search.flags(&runner)?,
                    &runner.catalogue,
                )?;
                require_the_samples_to_fit(&base, &runner.catalogue)?;
                (self.search.set_up(&base, runner)?, base)
            }
        };
        if !self.set.is_empty() && base.spec.rules.is_none()
            || (self.adaptive || !self.set.is_empty()) && setup.generator.is_some()
        {
            return Err(Error::new(
                "--set and --adaptive need a model, as in `toolkit stress rules.py --adaptive`",
            ));
        }
        base.spec.objective = self.objective.or(base.spec.objective);
        if self.adaptive {
            base.spec.instance.adaptive = true;
            match Pin::is_available() {
                true => base.spec.pin = Some(solver_seed(self.seed)),
                false => base.spec.solver_seed = Some(solver_seed(self.seed)),
            }
        }
        let default = format!("{}-failure.ron", name_stem(&base.spec));
        let default = outside_of(self.search.package.as_deref(), default.into());
        let overwrite = Overwrite::forced_if(self.search.force);
        let output = FailureFile::claim(self.output.as_deref(), default, overwrite)?;
        let generator = setup.generator.clone();
        let project = &setup.runner.catalogue.project;
        let rival =
            self.against.as_deref().map(|name| rival(name, project)?.built_for(&base.problem, project));
        let rival = rival.transpose()?;
        let options = StressOptions {
            space: SearchSpace { base, generator, largest: self.n, seed: self.seed },
            length: match (self.runs, self.time) {
                (Some(runs), _) => Length::Runs(runs),
                (_, Some(time)) => Length::Time(time),
                _ => Length::Usual(1.0),
            },
            is_uniform: self.uniform,
            earlier: if self.uniform { Vec::new() } else { output.earlier() },
            shard: self.shard,
            rival,
            score: self.score,
            shrink: !self.no_shrink,
        };

        let mut stress = self.search.with_progress(&setup, |tester| stress(tester, &options))?;
        let saved = stress.found.as_mut().map(|found| save_failure(&mut found.shrunk.report, &output));
        let failing = stress.found.as_ref().map(|found| &found.shrunk.report);
        let again = failing.and_then(|failing| self.search.again(failing, &setup));
        let search = Search {
            stress: &stress,
            options: &options,
            solver: setup.solver.label(),
            time_limit: setup.runner.limits.time,
            again: again.as_deref(),
        };
        if self.search.json {
            console::print_json(&render::json(&search));
        } else {
            console::print(render::text(console::screen(), &search));
        }
        match saved {
            Some(exit) => exit,
            None if stress.lacks_a_verdict() => Ok(ExitKind::Unjudged),
            None => Ok(ExitKind::Success),
        }
    }

    /// Decides which plain word is the problem and which the solver.
    fn settle_words(&mut self) -> Result<()> {
        let SearchOptions { case, interactor, package, solver, .. } = &mut self.search;
        let has_a_problem =
            case.rules.rules.is_some() || interactor.interactor.is_some() || package.is_some();
        solver.solver = solver.solver.take().or(self.source.take());
        let mut words = Vec::from_iter(self.problem.take());
        solver.take_from(&mut words, has_a_problem)?;
        self.problem = match words.pop() {
            Some(_) if package.is_some() => return Err(Error::new("give either a problem or --package")),
            Some(model) if is_python(model.as_ref()) && case.rules.rules.is_none() => {
                case.rules.rules = Some(model);
                None
            }
            None if !has_a_problem => Some(Project::find()?.only_problem()?.to_owned()),
            word => word,
        };
        Ok(())
    }

    /// What all cases have in common. With an interactor, any name will do for the problem.
    fn base(&self, catalogue: &Catalogue) -> Result<CaseSpec> {
        let problem = match &self.problem {
            Some(word) => match catalogue.name_of(word) {
                Ok(name) => Some(name),
                Err(_) if self.search.interactor.interactor.is_some() => {
                    Some(ProblemName::Outside(word.clone()))
                }
                Err(message) => return Err(Error::new(message)),
            },
            None => None,
        };
        let recipe = Recipe { set: self.set.clone(), ..Recipe::default() };
        let instance =
            Instance { shape: self.shape.clone(), subtask: self.subtask, recipe, ..Instance::default() };
        Ok(CaseSpec { problem, instance, ..CaseSpec::default() })
    }
}

/// The solver of `--against`. Only one command can follow `--`, so this may be a command in quotes.
fn rival(name: &str, project: &Project) -> Result<GivenSolver> {
    match GivenSolver::named(name, project) {
        Err(_) if name.trim().contains([' ', '/']) => Ok(GivenSolver::typed(name, None)),
        named => named,
    }
}
