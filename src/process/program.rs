//! A command that is ready to start.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::label;
use crate::base::error::io_cause;
use crate::base::text::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Never empty.
    pub argv: Vec<OsString>,
    /// Where the program runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// What is added to its environment.
    pub variables: Vec<(&'static str, PathBuf)>,
    /// The program's name in reports and transcripts, which is the same on every machine.
    pub label: String,
}

impl Program {
    /// A command exactly as the user gave it.
    pub fn from_argv(argv: Vec<OsString>) -> Self {
        Self { label: label(&argv), argv, folder: None, variables: Vec::new() }
    }

    /// For a program that would otherwise be found missing only at the end of a long run.
    pub fn exists(&self) -> bool {
        let name = Path::new(&self.argv[0]);
        if name.components().count() > 1 {
            return self.folder.clone().unwrap_or_default().join(name).is_file();
        }
        which::which(name).is_ok()
    }

    /// The same command, fit to run in another folder: each word that names a file is an absolute path.
    pub fn anchored(&self) -> Self {
        let home = self.folder.clone().unwrap_or_default();
        let mut program = self.clone();
        for (index, word) in program.argv.iter_mut().enumerate() {
            let is_on_the_path = index == 0 && Path::new(word).components().count() == 1;
            if let Ok(path) = std::path::absolute(home.join(&word))
                && path.is_file()
                && !is_on_the_path
            {
                *word = path.into();
            }
        }
        program
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).envs(self.variables.clone());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

/// The system's words for a failed start often mislead: a missing interpreter is a "missing file".
pub(super) fn why_not_started(command: &Command, error: &io::Error) -> String {
    let name = Path::new(command.get_program());
    let file = command.get_current_dir().unwrap_or(Path::new("")).join(name);
    let mut start = Vec::new();
    if file.is_file()
        && let Ok(opened) = File::open(&file)
    {
        let _ = opened.take(200).read_to_end(&mut start);
    }
    let interpreter = start.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    match (error.kind(), interpreter) {
        _ if file.is_dir() => "this is a folder; name the program in it".to_owned(),
        _ if !file.is_file() => io_cause(error),
        _ if name.components().count() == 1 => {
            format!("{}; did you mean ./{}?", io_cause(error), name.display())
        }
        (ErrorKind::NotFound, Some(line)) if line.ends_with(b"\r") => {
            "its #! line ends in CR; save it with Unix line endings".to_owned()
        }
        (ErrorKind::NotFound, Some(line)) => format!("its interpreter {} is not installed", quoted(line)),
        (ErrorKind::PermissionDenied, _) => {
            format!(
                "{}; make it executable, or give its language a `build` command in toolkit.ron",
                io_cause(error)
            )
        }
        _ => io_cause(error),
    }
}
