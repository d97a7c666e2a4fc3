//! The flags that `stress` and `shrink` share, and what both do with a failing case.

use std::path::Path;

use clap::builder::RangedU64ValueParser;
use indicatif::ProgressStyle;

use super::console;
use super::exit::Exit;
use super::options::{BudgetOptions, InteractorOptions, SolverOptions};
use crate::base::error::{Error, Result};
use crate::base::interrupt::InterruptGuard;
use crate::base::parallel;
use crate::ops::case::Case;
use crate::ops::report::Report;
use crate::ops::run::Runner;
use crate::ops::search::{Generator, Progress, Tester};
use crate::ops::solver::Solver;

#[derive(clap::Args)]
pub(super) struct SearchOptions {
    /// Count a lucky guess as a failure
    #[arg(long)]
    strict: bool,
    /// How many cases to run at once; it does not change the result [default: one for each core]
    #[arg(short, long, value_name = "J", value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    jobs: Option<usize>,
    /// Print a JSON object
    #[arg(long)]
    pub json: bool,
    /// Replace the output even if it is not a recorded transcript
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    pub interactor: InteractorOptions,
    /// A command that prints an input; {seed} and {n} are filled in, else the seed comes last
    #[arg(long, value_name = "COMMAND", help_heading = "Outside problems")]
    generator: Option<String>,
    #[command(flatten)]
    solver: SolverOptions,
}

/// Everything that a search runs, built once.
pub(super) struct Setup {
    pub runner: Runner,
    pub solver: Solver,
    pub generator: Option<Generator>,
    /// Says so if the file's own solver was passed over.
    pub note: Option<String>,
}

impl SearchOptions {
    /// Also gives `case` the command line's budget and query prefix.
    pub fn set_up(&self, case: &mut Case) -> Result<Setup> {
        let mut runner = self.solver.runner()?;
        self.budget.overrides().apply(&mut case.file);
        runner.interactor = self.interactor.resolve(&runner.project, case.file.protocol.as_deref())?;
        runner.interactor_name = self.interactor.interactor.clone().or(case.file.outside.clone());
        if runner.interactor.is_none() {
            // A file's own replies can't judge another input, so they must not hide the interactor.
            runner.interactor = runner.configured_interactor(&Case::new(case.file.case())?)?;
        }
        let project = &runner.project;
        let configured = || project.interactor(case.file.outside.as_deref()?)?.generator.as_deref();
        let program = match &self.generator {
            Some(command) => Some(project.program(command)?),
            None => configured().map(|command| project.configured_program(command)).transpose()?,
        };
        match (&runner.interactor, &program) {
            (None, Some(_)) => return Err(Error::new("--generator needs --interactor, to read its inputs")),
            (Some(_), None) => {
                return Err(Error::new(
                    "an interactor needs a generator, which prints an input for a seed; \
                     give --generator COMMAND, or a `generator` in toolkit.ron",
                ));
            }
            _ => {}
        }
        if self.strict && case.builtin.is_none() {
            return Err(Error::new("--strict needs a built-in problem, whose rules tell a lucky guess"));
        }
        let generator = program.map(|program| Generator { program, patience: runner.limits.patience() });
        let (solver, note) = match runner.solver.clone() {
            Some(solver) => (solver, None),
            None => Solver::for_case(case, project)?,
        };
        Ok(Setup { runner, solver, generator, note })
    }

    /// Runs `search` under a progress bar.
    pub fn with_progress<T>(&self, setup: &Setup, search: impl FnOnce(&Tester) -> T) -> T {
        // After Ctrl-C the search ends by itself, and what it has found is still reported.
        let _guard = InterruptGuard::new();
        let bar = console::progress(0);
        let (counted, open_ended) = (bar.style(), ProgressStyle::with_template("{spinner} {pos} {wide_msg}"));
        let open_ended = open_ended.unwrap_or_else(|_| counted.clone());
        let progress = |progress: Progress| match progress {
            Progress::Stage(name, runs) => {
                bar.set_style(if runs.is_some() { &counted } else { &open_ended }.clone());
                bar.set_length(runs.unwrap_or(0) as u64);
                bar.set_prefix(name.to_owned());
                bar.reset();
            }
            Progress::Ran(n) => {
                bar.set_message(bar.prefix() + &n.map_or_else(String::new, |n| format!(", n = {n}")));
                bar.inc(1);
            }
        };
        let jobs = self.jobs.unwrap_or_else(parallel::cores);
        let Setup { runner, solver, .. } = setup;
        let result = search(&Tester { runner, solver, strict: self.strict, jobs, progress: &progress });
        bar.finish_and_clear();
        result
    }

    /// The command that shows a saved failure again.
    pub fn again(&self, failing: &Report) -> Option<String> {
        let file = Path::new(".").join(failing.output.as_ref()?).to_string_lossy().into_owned();
        let file = file.strip_prefix("./").filter(|name| !name.starts_with('-')).unwrap_or(&file).to_owned();
        if failing.verdict().passes() {
            return shlex::try_join(["toolkit", "check", "--strict", &file]).ok();
        }
        let (interactor, solver) = (&self.interactor, &self.solver);
        let flags = [
            ("--time-limit", solver.child.time_limit.map(|seconds| seconds.to_string())),
            ("--memory-limit", solver.child.memory_limit.map(|size| size.to_string())),
            ("--interactor", interactor.interactor.clone()),
            ("--checker", interactor.checker.clone()),
            ("--passes", interactor.passes.map(|passes| passes.to_string())),
            ("--solver", solver.solver.clone()),
        ];
        let arguments = interactor.interactor_arg.iter();
        let arguments = arguments.map(|word| ("--interactor-arg", Some(word.to_string_lossy().into_owned())));
        let mut words = vec!["toolkit".to_owned(), "replay".to_owned(), file];
        words.extend(
            flags
                .into_iter()
                .chain(arguments)
                .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
                .flatten(),
        );
        words.extend((!solver.command.is_empty()).then(|| "--".to_owned()));
        words.extend(solver.command.iter().map(|word| word.to_string_lossy().into_owned()));
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

/// A lucky guess has a verdict that passes, and is a failing case all the same.
pub(super) fn exit_for(failing: &Report) -> Exit {
    Exit::of_verdict(failing.verdict()).max(Exit::Failure)
}
