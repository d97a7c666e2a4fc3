//! Makes git show transcripts through this program.
//!
//! `git diff` runs an external diff. `git show` and `git log -p` do so only with `--ext-diff`, but
//! always compare what a textconv prints, so both are set. All of it stays inside `.git`: git never
//! takes commands from a tracked file, so each clone must be set up anyway.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{answer, git};
use crate::base::error::{Error, Result};
use crate::base::output::{Destination, OutputKind, Overwrite};

const ATTRIBUTES: [&str; 2] = ["*.ron diff=toolkit", "*.ron.gz diff=toolkit"];

/// One setting, and whether it had to be changed.
pub(crate) struct Step {
    pub file: PathBuf,
    pub setting: String,
    pub is_changed: bool,
}

/// Whether to add the settings, or to take them away again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SetupChange {
    Add,
    Remove,
}

pub(crate) fn set_up(change: SetupChange) -> Result<Vec<Step>> {
    let (config, attributes) = (git_path("config")?, git_path("info/attributes")?);
    let program = own_command()?;
    let mut steps = Vec::new();
    // After `--`, a file's name can't be taken for a flag.
    for (key, command) in [("diff.toolkit.command", "diff --"), ("diff.toolkit.textconv", "git-text --")] {
        let value = format!("{program} {command}");
        let (is_changed, setting) = match change {
            SetupChange::Add => (set_config(key, Some(&value))?, format!("{key} = {value}")),
            SetupChange::Remove => (set_config(key, None)?, key.to_owned()),
        };
        steps.push(Step { file: config.clone(), setting, is_changed });
    }
    for line in ATTRIBUTES {
        let is_changed = set_line(&attributes, line, change)?;
        steps.push(Step { file: attributes.clone(), setting: line.to_owned(), is_changed });
    }
    Ok(steps)
}

fn ask(arguments: &[&str]) -> Result<Vec<u8>> {
    answer(git(Path::new("."), arguments))
}

fn git_path(name: &str) -> Result<PathBuf> {
    Ok(OsStr::from_bytes(ask(&["rev-parse", "--git-path", name])?.trim_ascii_end()).into())
}

/// The bare name if the PATH leads to this very program, so that the settings outlive a move.
fn own_command() -> Result<String> {
    let own = std::env::current_exe().and_then(fs::canonicalize);
    let own = own.map_err(|error| Error::io("find", Path::new("toolkit"), &error))?;
    if let Ok(found) = which::which("toolkit")
        && found.canonicalize().is_ok_and(|found| found == own)
    {
        return Ok("toolkit".to_owned());
    }
    let quoted = own.to_str().and_then(|path| shlex::try_quote(path).ok());
    Ok(quoted.ok_or_else(|| Error::in_file(&own, "this path can't be written as a command"))?.into_owned())
}

fn set_config(key: &str, value: Option<&str>) -> Result<bool> {
    let old = ask(&["config", "--local", "--get", key]).ok();
    if old.as_deref().map(<[u8]>::trim_ascii_end) == value.map(str::as_bytes) {
        return Ok(false);
    }
    match value {
        Some(value) => ask(&["config", "--local", "--replace-all", key, value])?,
        None => ask(&["config", "--local", "--unset-all", key])?,
    };
    Ok(true)
}

fn set_line(file: &Path, line: &str, change: SetupChange) -> Result<bool> {
    let old = match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| Error::io("read", file, &error))?,
    };
    let (ours, others): (Vec<&[u8]>, Vec<&[u8]>) =
        old.split_inclusive(|&byte| byte == b'\n').partition(|it| it.trim_ascii() == line.as_bytes());
    let added = match (change, &ours[..]) {
        (SetupChange::Add, []) => format!("{line}\n"),
        (SetupChange::Remove, [_, ..]) => String::new(),
        _ => return Ok(false),
    };
    // Every line but our own is kept, so the file may be anyone's.
    let kind = OutputKind { name: "a list of attributes", recognises: |_| true };
    // A later line wins, so going first leaves the user's own exceptions in force.
    Destination::claim(file, kind, Overwrite::OwnOutput)?
        .write(|out| out.write_all(&[added.as_bytes(), &others.concat()].concat()))?;
    Ok(true)
}
