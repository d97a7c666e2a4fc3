//! The built-in problems and the project's, by name.

use std::path::Path;

use super::ProblemDef;
use crate::base::error::Result;
use crate::base::text::unknown_name;
use crate::builtins;
use crate::project::{InteractorEntry, Project};
use crate::transcript::{CaseFile, ProblemName};

/// The default has only the built-in problems, for commands that run nothing and so read no project.
#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    pub project: Project,
}

impl Catalogue {
    pub fn here() -> Result<Self> {
        Ok(Self { project: Project::find()? })
    }

    /// What a name on the command line means. The project's problems come before the built-in ones.
    pub fn name_of(&self, word: &str) -> Result<ProblemName, String> {
        if self.project.interactor(word).is_some() {
            return Ok(ProblemName::Outside(word.to_owned()));
        }
        if let Ok(builtin) = builtins::find(word) {
            return Ok(ProblemName::BuiltIn(builtin.name().to_owned()));
        }
        let known = builtins::ALL.iter().map(|builtin| builtin.name()).chain(self.project.interactor_names());
        Err(unknown_name("problem", word, known))
    }

    /// The entry that a word after `--interactor` means. A file of that name comes first.
    pub fn entry_called(&self, word: &str) -> Option<&InteractorEntry> {
        if Path::new(word).is_file() { None } else { self.project.interactor(word) }
    }

    /// The problem that a file names. Any name will do for an outside one.
    pub fn problem_of(&self, file: &CaseFile) -> Result<ProblemDef<'static>> {
        match &file.stored.case.problem {
            Some(ProblemName::BuiltIn(name)) => match builtins::find(name) {
                Ok(builtin) => Ok(ProblemDef::of_builtin(builtin)),
                Err(message) => {
                    let way = if file.source.is_some() { "in `outside`" } else { "with --outside" };
                    let advice = format!("A problem that is not built in is named {way}.");
                    Err(file.error("problem", message).with_detail(advice))
                }
            },
            Some(ProblemName::Outside(name)) if let Some(entry) = self.project.interactor(name) => {
                Ok(ProblemDef::of_entry(name, entry))
            }
            name => Ok(ProblemDef::named(name.clone())),
        }
    }
}
