//! Which solver runs. A file may choose one by name only, so nothing that it holds is ever run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::case::Case;
use super::stub::Stub;
use crate::base::error::{Error, Result};
use crate::base::text::{quoted, unknown_name};
use crate::builtins;
use crate::catalogue::ProblemDef;
use crate::players::Terminal;
use crate::problem::{Builtin, Solver};
use crate::process::Program;
use crate::project::Project;
use crate::transcript::{Events, ProblemName};

const BY_HAND: &str = "(played by hand)";

#[derive(Clone)]
pub(crate) enum SolverChoice {
    Builtin(&'static Builtin, &'static Solver),
    /// An entry of `toolkit.ron`.
    Configured(String, Program),
    Command(Program),
    Person(Terminal),
    /// Whatever is at the other end of standard input and output.
    Stdio,
    /// Says the solver's lines of the case's file again.
    Recorded,
    /// Says the solver's lines of these events.
    Script(Arc<Events>),
}

/// The solver that a command line gives for all its cases.
#[derive(Clone)]
pub(crate) enum GivenSolver {
    Ready(SolverChoice),
    /// It is built when a case is known, since the problem may have a stub. Each build is done once.
    Unbuilt(SolverCommand, Arc<Mutex<Vec<Build>>>),
}

/// How a build with one stub has ended.
type Build = (Stub, Result<SolverChoice>);

/// A solver's command, as it was typed or configured.
#[derive(Clone)]
pub(crate) struct SolverCommand {
    command: String,
    /// Its name in `toolkit.ron`.
    name: Option<String>,
    /// From `--stub`, which comes before the problem's.
    stub: Option<PathBuf>,
}

impl SolverCommand {
    fn stub_for(&self, problem: &ProblemDef, project: &Project) -> Result<Stub> {
        match (&self.stub, project.sources_in(&self.command, self.name.is_some())?) {
            (Some(own), _) => Ok(Stub::Own(own.clone())),
            (None, Some(sources)) => Stub::of(problem, &sources[0], project),
            (None, None) => Ok(Stub::None),
        }
    }

    fn build(&self, stub: &Stub, problem: &ProblemDef, project: &Project) -> Result<SolverChoice> {
        let sources = project.sources_in(&self.command, self.name.is_some())?;
        let with_stub =
            stub.build(&sources.unwrap_or_else(|| vec![self.command.clone().into()]), problem, project)?;
        let program = match (with_stub, &self.name) {
            (Some(program), _) => program,
            (None, Some(_)) => project.configured_program(&self.command)?,
            (None, None) => project.program(&self.command)?,
        };
        Ok(match &self.name {
            Some(name) => SolverChoice::Configured(name.clone(), program),
            None => SolverChoice::Command(program),
        })
    }
}

impl GivenSolver {
    /// What `--solver` means: a built-in solver, a name from the project, or a source file.
    pub fn named(name: &str, project: &Project) -> Result<Self> {
        match Self::known(name, project) {
            Some(solver) => Ok(solver),
            None if project.can_start(name) => Ok(Self::typed(name, None)),
            None => Err(Error::new(SolverChoice::unknown(name, project))
                .with_detail("A command goes at the end, after `--`.")),
        }
    }

    /// A configured solver, else a built-in one: the user's own never gives way to one of ours.
    pub fn known(name: &str, project: &Project) -> Option<Self> {
        if let Some((name, command)) = project.solver(name) {
            let command =
                SolverCommand { command: command.to_owned(), name: Some(name.to_owned()), stub: None };
            return Some(Self::Unbuilt(command, Arc::default()));
        }
        builtins::find_solver(name)
            .map(|(builtin, solver)| Self::Ready(SolverChoice::Builtin(builtin, solver)))
    }

    pub fn typed(command: &str, stub: Option<PathBuf>) -> Self {
        Self::Unbuilt(SolverCommand { command: command.to_owned(), name: None, stub }, Arc::default())
    }

    pub fn built_for(&self, problem: &ProblemDef, project: &Project) -> Result<SolverChoice> {
        let (command, builds) = match self {
            Self::Ready(solver) => return Ok(solver.clone()),
            Self::Unbuilt(command, builds) => (command, builds),
        };
        let stub = command.stub_for(problem, project)?;
        let mut builds = builds.lock().unwrap_or_else(PoisonError::into_inner);
        match builds.iter().find(|(known, _)| *known == stub) {
            Some((_, Ok(solver))) => Ok(solver.clone()),
            // The compiler's messages have been shown.
            Some((_, Err(error))) => Err(Error::new(error.message())),
            None => {
                let built = command.build(&stub, problem, project);
                builds.push((stub, built.clone()));
                built
            }
        }
    }

    /// The same, built anew under another project's settings.
    pub fn rebuilt_for(&self, problem: &ProblemDef, project: &Project) -> Result<SolverChoice> {
        match self {
            Self::Ready(solver) => Ok(solver.clone()),
            Self::Unbuilt(command, _) => {
                command.build(&command.stub_for(problem, project)?, problem, project)
            }
        }
    }

    /// Why it can't play this case.
    pub fn misfit(&self, case: &Case) -> Option<String> {
        if let Self::Ready(solver) = self { solver.misfit(case) } else { None }
    }
}

impl SolverChoice {
    /// A solver by its name, built for a problem.
    pub fn named(name: &str, problem: &ProblemDef, project: &Project) -> Result<Self> {
        GivenSolver::named(name, project)?.built_for(problem, project)
    }

    pub fn unknown(name: &str, project: &Project) -> String {
        let names = builtins::solvers().map(|(_, solver)| solver.name).chain(project.solver_names());
        unknown_name("solver", name, names)
    }

    pub fn command(argv: Vec<OsString>) -> Self {
        Self::Command(Program::from_argv(argv))
    }

    /// The solver that the file names, else the problem's own, with a note if the file's was passed over.
    pub fn for_case(case: &Case, project: &Project) -> Result<(Self, Option<String>)> {
        let players = &case.file.stored.players;
        let note = match (&players.solver, &players.command) {
            (Some(name), _) => match GivenSolver::known(name, project) {
                Some(solver) => return Ok((solver.built_for(&case.problem, project)?, None)),
                None => {
                    Some(format!("the file's solver {} is neither built in nor configured", quoted(name)))
                }
            },
            (_, Some(command)) if command != BY_HAND => {
                Some(format!("the file's command {} is shown, never run", quoted(command)))
            }
            _ => None,
        };
        if let Some(name) = &case.problem.solver {
            return Ok((Self::named(name, &case.problem, project)?, note));
        }
        if let Some(name) = case.spec.problem_name()
            && !case.has_replies()
            && project.interactor_names().count() > 0
            && project.interactor(name).is_none()
        {
            return Err(case
                .file
                .error("outside", unknown_name("problem", name, project.interactor_names())));
        }
        let why = note.map(|note| format!(" ({note})")).unwrap_or_default();
        let message = format!("no solver to run{why}; give --solver NAME, or -- COMMAND at the end");
        Err(case.file.error("solver", message))
    }

    /// Why it can't play this case.
    pub fn misfit(&self, case: &Case) -> Option<String> {
        match (self, &case.spec.problem) {
            (Self::Builtin(own, solver), Some(ProblemName::BuiltIn(other))) if other != own.name() => {
                Some(format!("the solver {} is for {}, but this case is of {other}", solver.name, own.name()))
            }
            _ => None,
        }
    }

    /// The name under which a file may ask for it again.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Builtin(_, solver) => Some(solver.name),
            Self::Configured(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn label(&self) -> &str {
        match self {
            Self::Command(program) => &program.label,
            _ => self.name().unwrap_or(BY_HAND),
        }
    }
}
