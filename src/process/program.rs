//! A command that is ready to start.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::base::paths::{on_path, portable};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Never empty.
    pub argv: Vec<OsString>,
    /// Where it runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// What reports and transcripts call it: the same on every machine.
    pub label: String,
}

impl Program {
    /// A command exactly as the user gave it.
    pub fn from_argv(argv: Vec<OsString>) -> Self {
        let quote = |word: &OsString| {
            let word = portable(&word.to_string_lossy());
            shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into)
        };
        let label = argv.iter().map(quote).collect::<Vec<String>>().join(" ");
        Self { argv, folder: None, label }
    }

    /// For a program that would otherwise be found missing only at the end of a long run.
    pub fn exists(&self) -> bool {
        let name = std::path::Path::new(&self.argv[0]);
        if name.components().count() > 1 {
            return self.folder.clone().unwrap_or_default().join(name).is_file();
        }
        on_path(name).iter().any(|path| path.is_file())
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
