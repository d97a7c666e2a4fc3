//! The built-in problems and the project's, by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{ProblemDef, rules_file};
use crate::base::error::{Error, Result};
use crate::base::paths::is_ron;
use crate::base::text::{quoted, unknown_name};
use crate::builtins;
use crate::model::python::Hosting;
use crate::project::{InteractorEntry, Project};
use crate::transcript::{CaseFile, ProblemName};

/// The default has only the built-in problems, for commands that run nothing and so read no project.
#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    pub project: Project,
    pub hosting: Hosting,
    /// Each rules file is read once, however many cases name it.
    loaded: Arc<Mutex<HashMap<PathBuf, ProblemDef<'static>>>>,
}

impl Catalogue {
    pub fn here() -> Result<Self> {
        Ok(Self { project: Project::find()?, ..Self::default() })
    }

    /// What a name on the command line means. The project's problems come before the built-in ones.
    pub fn name_of(&self, word: &str) -> Result<ProblemName, String> {
        if self.project.interactor(word).is_some() {
            return Ok(ProblemName::Outside(word.to_owned()));
        }
        if let Ok(builtin) = builtins::find(word) {
            return Ok(ProblemName::BuiltIn(builtin.name().to_owned()));
        }
        if is_ron(Path::new(word)) {
            return Err(format!(
                "{} is not the name of a problem; rules in a .ron file are given with --rules",
                quoted(word)
            ));
        }
        let known = builtins::ALL.iter().map(|builtin| builtin.name()).chain(self.project.interactor_names());
        Err(unknown_name("problem", word, known))
    }

    /// The entry that a word after `--interactor` means. A file of that name comes first.
    pub fn entry_called(&self, word: &str) -> Option<&InteractorEntry> {
        if Path::new(word).is_file() { None } else { self.project.interactor(word) }
    }

    /// What the word after `--rules` means: a file, else the rules of an entry of the project.
    /// An empty word means the project's only problem.
    pub fn rules_called(&self, word: &str) -> Result<ProblemDef<'static>> {
        let path = Path::new(word);
        if path.is_file() || path.extension().is_some() || path.components().count() > 1 {
            return self.load(path);
        }
        // A command that runs nothing has not read the project.
        let project = Project::find()?;
        let word = if word.is_empty() { project.only_problem()? } else { word };
        match project.interactor(word).map(|entry| entry.rules.as_deref()) {
            Some(Some(file)) => Ok(ProblemDef::named(Some(ProblemName::Outside(word.to_owned())))
                .under(self.load(&project.locate(file))?)),
            Some(None) => Err(Error::new(format!("in toolkit.ron, {} has no `rules`", quoted(word)))),
            None => self.load(path),
        }
    }

    pub fn rules_of(&self, entry: &InteractorEntry) -> Result<Option<ProblemDef<'static>>> {
        entry.rules.as_deref().map(|file| self.load(&self.project.locate(file))).transpose()
    }

    fn load(&self, path: &Path) -> Result<ProblemDef<'static>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if !loaded.contains_key(path) {
            loaded.insert(
                path.to_owned(),
                ProblemDef { has_a_rules_file: true, ..rules_file::load(path, self.hosting)? },
            );
        }
        Ok(loaded[path].clone())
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
