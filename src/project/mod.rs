//! The user's own project: `toolkit.ron`, and the commands and source files that it names.

pub(crate) mod build;
mod file;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(crate) use file::InteractorEntry;

use self::build::Builder;
use self::file::{Named, ProjectFile};
use crate::base::error::{Error, Result};
use crate::base::paths::PROJECT_FILE;
use crate::base::text::quoted;
use crate::process::Program;

#[derive(Clone, Debug, Default)]
pub(crate) struct Project {
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In MiB.
    pub memory_limit: Option<u64>,
    /// The folder of the project file, if there is one.
    folder: Option<PathBuf>,
    solvers: Named<String>,
    interactors: Named<InteractorEntry>,
    pub builder: Builder,
}

impl Project {
    /// Reads the nearest `toolkit.ron`, here or above. With none, the project is empty.
    pub fn find() -> Result<Self> {
        let Ok(here) = std::env::current_dir() else { return Ok(Self::default()) };
        let found = here.ancestors().enumerate().find(|(_, folder)| folder.join(PROJECT_FILE).is_file());
        let Some((levels_up, folder)) = found else { return Ok(Self::default()) };
        let file = ProjectFile::read(Path::new(&("../".repeat(levels_up) + PROJECT_FILE)))?;
        Ok(Self {
            time_limit: file.time_limit,
            memory_limit: file.memory_limit,
            folder: Some(folder.to_owned()),
            solvers: file.solvers.map(|command| command.0),
            interactors: file.interactors,
            builder: Builder::new(folder, file.build.map(|command| command.0)),
        })
    }

    /// A solver's name as configured, and its command.
    pub fn solver(&self, name: &str) -> Option<(&str, &str)> {
        self.solvers.get(name).map(|(name, command)| (name, command.as_str()))
    }

    pub fn solver_names(&self) -> impl Iterator<Item = &str> {
        self.solvers.names()
    }

    pub fn interactor(&self, name: &str) -> Option<&InteractorEntry> {
        self.interactors.get(name).map(|(_, entry)| entry)
    }

    pub fn interactor_names(&self) -> impl Iterator<Item = &str> {
        self.interactors.names()
    }

    /// Whether this is the path of a file, or a command that starts with a source file.
    pub fn can_start(&self, command: &str) -> bool {
        let starts_with_source = split(command).is_ok_and(|words| self.is_source(Path::new(&words[0])));
        starts_with_source || self.is_source(Path::new(command)) || Path::new(command).is_file()
    }

    /// Whether the extension is that of a known language, or one that the project adds.
    pub fn is_source(&self, path: &Path) -> bool {
        self.builder.knows(path)
    }

    /// A command typed on the command line, built if it starts with a source file.
    pub fn program(&self, command: &str) -> Result<Program> {
        self.program_in(None, command)
    }

    /// A command from `toolkit.ron`. It runs in that file's folder.
    pub fn configured_program(&self, command: &str) -> Result<Program> {
        self.program_in(self.folder.as_deref(), command)
    }

    fn program_in(&self, folder: Option<&Path>, command: &str) -> Result<Program> {
        let locate = |name: &str| folder.map_or_else(|| PathBuf::from(name), |folder| folder.join(name));
        let is_one_file = locate(command).is_file();
        let words =
            if is_one_file { vec![command.to_owned()] } else { split(command).map_err(Error::new)? };
        let first = locate(&words[0]);
        let start = if self.is_source(&first) {
            self.builder.prepare(&first, Path::new(&words[0]))?
        } else if first.is_file() && (words[0].contains('/') || !build::is_installed(&words[0])) {
            vec![Path::new(".").join(first).into()]
        } else {
            vec![words[0].clone().into()]
        };

        let mut typed: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let argv = start.into_iter().chain(typed[1..].iter().cloned()).collect();
        if let (true, Some(name)) = (Path::new(&typed[0]).is_absolute(), Path::new(&typed[0]).file_name()) {
            typed[0] = name.to_owned();
        }
        Ok(Program { argv, folder: folder.map(Path::to_owned), ..Program::from_argv(typed) })
    }
}

/// The words of a command, quoted as in a shell. There is at least one.
fn split(command: &str) -> Result<Vec<String>, String> {
    match shlex::split(command) {
        None => Err(format!("the command {} has a quote that is never closed", quoted(command))),
        Some(words) if words.first().is_none_or(String::is_empty) => Err("the command is empty".to_owned()),
        Some(words) => Ok(words),
    }
}
