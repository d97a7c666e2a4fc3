//! Which solver runs. A file may choose one by name only, so nothing that it holds is ever run.

use std::ffi::OsString;

use super::case::Case;
use crate::base::error::{Error, Result};
use crate::base::text::{quoted, unknown_name};
use crate::builtins;
use crate::players::Terminal;
use crate::problem::{Builtin, Solver};
use crate::process::Program;
use crate::project::Project;
use crate::transcript::ProblemName;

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
}

impl SolverChoice {
    /// What `--solver` means: a built-in solver, a name from the project, or a source file.
    pub fn named(name: &str, project: &Project) -> Result<Self> {
        if let Some(solver) = Self::known(name, project)? {
            return Ok(solver);
        }
        if project.can_start(name) {
            return project.program(name).map(Self::Command);
        }
        Err(Error::new(Self::unknown(name, project)).with_detail("A command goes at the end, after `--`."))
    }

    pub fn unknown(name: &str, project: &Project) -> String {
        let names = builtins::solvers().map(|(_, solver)| solver.name).chain(project.solver_names());
        unknown_name("solver", name, names)
    }

    pub fn command(argv: Vec<OsString>) -> Self {
        Self::Command(Program::from_argv(argv))
    }

    /// A configured solver, else a built-in one: the user's own never gives way to one of ours.
    pub fn known(name: &str, project: &Project) -> Result<Option<Self>> {
        if let Some((name, command)) = project.solver(name) {
            return Ok(Some(Self::Configured(name.to_owned(), project.configured_program(command)?)));
        }
        Ok(builtins::find_solver(name).map(|(builtin, solver)| Self::Builtin(builtin, solver)))
    }

    /// The solver that the file names, else the problem's own, with a note if the file's was passed over.
    pub fn for_case(case: &Case, project: &Project) -> Result<(Self, Option<String>)> {
        let players = &case.file.stored.players;
        let note = match (&players.solver, &players.command) {
            (Some(name), _) => match Self::known(name, project)? {
                Some(solver) => return Ok((solver, None)),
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
            return Ok((Self::named(name, project)?, note));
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
