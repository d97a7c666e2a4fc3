//! Which solver runs. A file may choose one by name only, so nothing that it holds is ever run.

use std::ffi::OsString;

use super::case::Case;
use crate::base::error::{Error, Result};
use crate::base::text::{quoted, unknown_name};
use crate::builtins;
use crate::players::Terminal;
use crate::problem::{self, Builtin};
use crate::process::Program;
use crate::project::Project;

const BY_HAND: &str = "(played by hand)";

#[derive(Clone)]
pub(crate) enum Solver {
    Builtin(&'static Builtin, &'static problem::Solver),
    /// An entry of `toolkit.ron`.
    Configured(String, Program),
    Command(Program),
    Person(Terminal),
}

impl Solver {
    /// What `--solver` means: a built-in solver, a name from the project, or a source file.
    pub fn named(name: &str, project: &Project) -> Result<Self> {
        if let Some(solver) = Self::known(name, project)? {
            return Ok(solver);
        }
        if project.can_start(name) {
            return project.program(name).map(Self::Command);
        }
        let names = builtins::solvers().map(|(_, solver)| solver.name).chain(project.solver_names());
        Err(Error::new(unknown_name("solver", name, names))
            .with_detail("A command goes at the end, after `--`."))
    }

    pub fn command(argv: Vec<OsString>) -> Self {
        Self::Command(Program::from_argv(argv))
    }

    /// A built-in or configured solver.
    pub fn known(name: &str, project: &Project) -> Result<Option<Self>> {
        if let Some((builtin, solver)) = builtins::find_solver(name) {
            return Ok(Some(Self::Builtin(builtin, solver)));
        }
        let configured = |(name, command): (&str, &str)| {
            Ok(Self::Configured(name.to_owned(), project.configured_program(command)?))
        };
        project.solver(name).map(configured).transpose()
    }

    /// The solver that the file names, else the problem's own, with a note if the file's was passed over.
    pub fn for_case(case: &Case, project: &Project) -> Result<(Self, Option<String>)> {
        let file = &case.file;
        if let Some(solver) =
            file.solver.as_deref().map(|name| Self::known(name, project)).transpose()?.flatten()
        {
            return Ok((solver, None));
        }
        let note = match (&file.solver, &file.command) {
            (Some(name), _) => {
                Some(format!("the file's solver {} is neither built in nor configured", quoted(name)))
            }
            (_, Some(command)) if command != BY_HAND => {
                Some(format!("the file's command {} is shown, never run", quoted(command)))
            }
            _ => None,
        };
        let configured = || project.interactor(file.outside.as_deref()?)?.solver.as_deref();
        match (case.builtin, configured()) {
            (Some(builtin), _) => Ok((Self::Builtin(builtin, &builtin.solvers[0]), note)),
            (None, Some(name)) => Ok((Self::named(name, project)?, note)),
            (None, None) => {
                let why = note.map_or_else(String::new, |note| format!(" ({note})"));
                let message = format!("no solver to run{why}; give --solver NAME, or -- COMMAND at the end");
                let is_unknown = |name: &&str| {
                    !case.has_replies()
                        && project.interactor_names().count() > 0
                        && project.interactor(name).is_none()
                };
                Err(match file.outside.as_deref().filter(is_unknown) {
                    Some(name) => {
                        case.error("outside", unknown_name("problem", name, project.interactor_names()))
                    }
                    None => case.error("solver", message),
                })
            }
        }
    }

    /// Why it can't play this case.
    pub fn misfit(&self, case: &Case) -> Option<String> {
        let Self::Builtin(own, solver) = self else { return None };
        let other = case.builtin.filter(|other| other.name() != own.name())?;
        Some(format!(
            "the solver {} is for {}, but this case is of {}",
            solver.name,
            own.name(),
            other.name()
        ))
    }

    /// The name under which a file may ask for it again.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Builtin(_, solver) => Some(solver.name),
            Self::Configured(name, _) => Some(name),
            Self::Command(_) | Self::Person(_) => None,
        }
    }

    pub fn label(&self) -> &str {
        match self {
            Self::Command(program) => &program.label,
            _ => self.name().unwrap_or(BY_HAND),
        }
    }
}
