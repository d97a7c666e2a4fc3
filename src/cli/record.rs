//! `toolkit record`

use std::path::{Path, PathBuf};

use super::console;
use super::exit::Exit;
use super::options::{BudgetOptions, InteractorOptions, LiveOptions, SolverOptions};
use super::package::{self, PackageOptions};
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::base::interrupt;
use crate::base::paths::{is_ron, shown};
use crate::builtins;
use crate::ops::case::Case;
use crate::ops::record::{self, FIXTURES, TRANSCRIPTS};
use crate::ops::run::Runner;
use crate::project::Project;
use crate::render::{json, report};
use crate::transcript::Transcript;

/// Run a solver against a jury, and write the conversation to a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit record                                  all of fixtures/ into transcripts/
  toolkit record shuffle --n 30000 --seed 1 -o big.ron
  toolkit record shuffle --n 100 --adaptive -- ./my_solver
  toolkit record fixtures/shuffle/sample.ron --solver sol.cpp
  toolkit record --interactor jury.py --protocol plain --input 1.in -o 1.ron -- ./my_solver
  toolkit record --package problems/guess -o runs --solver sol.cpp")]
pub(super) struct Args {
    /// A problem, built in or from toolkit.ron, or files and folders of fixtures [default: fixtures/]
    #[arg(value_name = "PROBLEM|FIXTURE")]
    targets: Vec<PathBuf>,
    /// The transcript to write, or a folder for several; a name ending in .gz is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object for each run
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    live: LiveOptions,
    #[command(flatten)]
    generated: Generated,
    #[command(flatten)]
    interactor: InteractorOptions,
    #[command(flatten)]
    outside: Outside,
    #[command(flatten)]
    package: PackageOptions,
    #[command(flatten)]
    solver: SolverOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generated cases")]
struct Generated {
    /// The size of the case [default: a small one]
    #[arg(long)]
    n: Option<usize>,
    /// The seed of the case, and of the solver's pinned randomness [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The kind of secret; `toolkit list` has the names
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    /// Let the jury choose the secret as it goes
    #[arg(long)]
    adaptive: bool,
    /// Take this subtask's cases and budget
    #[arg(long, value_name = "K")]
    subtask: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outside problems")]
struct Outside {
    /// The interactor's input file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The interactor's answer file
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The problem's name, for the transcript
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(folder) = &self.package.package {
            let Self { solver, budget, live, .. } = &self;
            let (output, jobs, json) = (self.output.as_deref(), self.package.jobs, self.json);
            return package::Request { folder, output, jobs, solver, budget, live, json }.run();
        }
        let mut runner = self.solver.runner()?;
        runner.interactor = self.interactor.resolve(&runner.project, None)?;
        runner.interactor_name = self.interactor.interactor.clone();
        self.live.apply(&mut runner)?;
        let named = self.named_problem(&runner.project)?;
        let has_interactor =
            runner.interactor.is_some() || named.as_ref().is_some_and(|it| it.outside.is_some());
        if !has_interactor && (self.outside.input.is_some() || self.outside.answer.is_some()) {
            return Err(Error::new("--input and --answer need --interactor, or a problem from toolkit.ron"));
        }
        let has_own_jury = has_interactor || runner.person_jury.is_some();
        if named.is_some() || has_own_jury && self.targets.is_empty() {
            let case = Case::new(self.described_case(named.unwrap_or_default(), has_own_jury)?)?;
            let output = self.output.clone().unwrap_or_else(|| record::default_name(&case.file));
            return self.record(case, &runner, &output, true);
        }
        let Generated { n, seed, shape, adaptive, subtask } = &self.generated;
        if n.or(*subtask).is_some() || seed.is_some() || shape.is_some() || *adaptive {
            return Err(Error::new(
                "--n, --seed, --shape, --adaptive and --subtask need a problem, as in `toolkit record shuffle --n 10`",
            ));
        }
        if self.targets.is_empty() && !Path::new(FIXTURES).exists() {
            return self.record_embedded(&runner);
        }
        let default = [PathBuf::from(FIXTURES)];
        let jobs = record::plan(
            if self.targets.is_empty() { &default } else { &self.targets },
            self.output.as_deref(),
        )?;
        let is_alone = jobs.len() == 1;
        self.record_each(
            jobs.into_iter().map(|job| (Case::load(&job.fixture), job.fixture, job.output)),
            &runner,
            is_alone,
        )
    }

    /// A lone word is a problem's name, unless only a file has it.
    fn named_problem(&self, project: &Project) -> Result<Option<Transcript>> {
        let [target] = &self.targets[..] else { return Ok(None) };
        let (name, blank) = (target.to_string_lossy().into_owned(), Transcript::default());
        match builtins::find(&name) {
            Ok(builtin) => Ok(Some(Transcript { problem: Some(builtin.name().to_owned()), ..blank })),
            Err(_) if target.exists() || is_ron(target) || target.components().count() > 1 => Ok(None),
            Err(_) if project.interactor(&name).is_some() => {
                Ok(Some(Transcript { outside: Some(name), ..blank }))
            }
            Err(message) => Err(Error::new(message)),
        }
    }

    fn described_case(&self, named: Transcript, has_own_jury: bool) -> Result<Transcript> {
        let Generated { n, seed, ref shape, adaptive, subtask } = self.generated;
        if has_own_jury && (n.is_some() || shape.is_some() || adaptive) {
            return Err(Error::new(
                "--n, --shape and --adaptive are for the built-in jury; another jury chooses its own case",
            ));
        }
        let default_n = named
            .problem
            .as_deref()
            .filter(|_| !has_own_jury)
            .and_then(|name| builtins::find(name).ok())
            .map(record::small_size);
        let read = |path: &Option<PathBuf>| path.as_deref().map(read_bytes).transpose();
        Ok(Transcript {
            problem: named.problem,
            outside: named.outside.or(self.outside.name.clone()),
            n: n.or(default_n),
            shape: shape.clone(),
            input: read(&self.outside.input)?,
            jury_answer: read(&self.outside.answer)?,
            seed,
            adaptive,
            subtask,
            ..Transcript::default()
        })
    }

    fn record_embedded(&self, runner: &Runner) -> Result<Exit> {
        console::remark(
            "There is no fixtures/ folder here, so this is a small case of each built-in problem.\n",
        );
        if let Some(root) = record::suite_above() {
            console::remark(&format!("To record the fixtures above, run this in {}.\n", shown(&root)));
        }
        let folder = self.output.as_deref().unwrap_or(Path::new(TRANSCRIPTS));
        let cases =
            record::embedded_cases().map(|(file, name)| (Case::new(file), name.clone(), folder.join(name)));
        self.record_each(cases, runner, false)
    }

    /// Takes each case with its name and its output. One that fails does not stop the rest.
    fn record_each(
        &self,
        cases: impl Iterator<Item = (Result<Case>, PathBuf, PathBuf)>,
        runner: &Runner,
        is_alone: bool,
    ) -> Result<Exit> {
        let mut worst = None;
        for (case, name, output) in cases.take_while(|_| !interrupt::requested()) {
            let misfit =
                case.as_ref().ok().zip(runner.solver.as_ref()).and_then(|(case, solver)| solver.misfit(case));
            if let Some(why) = misfit.filter(|_| !is_alone) {
                console::remark(&format!("skipped {}: {why}\n", shown(&name)));
                continue;
            }
            let exit = case.and_then(|case| self.record(case, runner, &output, is_alone));
            worst = worst.max(Some(
                exit.unwrap_or_else(|error| console::fail_file(&name, &error, self.json && !is_alone)),
            ));
        }
        worst.ok_or_else(|| Error::new("none of these fixtures is for that solver"))
    }

    fn record(&self, mut case: Case, runner: &Runner, output: &Path, is_alone: bool) -> Result<Exit> {
        self.budget.overrides().apply(&mut case.file);
        let run = record::record(&case, runner, output, self.live.force)?;
        match (self.json, is_alone) {
            (true, _) => console::print_json(&json::report(&run)),
            (false, true) => console::print(report::full(console::screen(), &run)),
            (false, false) => console::print(report::brief(console::screen(), &run)),
        }
        Ok(Exit::of_report(&run))
    }
}
