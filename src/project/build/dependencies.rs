//! The files that a compiler says it read, wherever it found them.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

use super::cache::CacheKey;
use crate::base::error::{Error, Result};
use crate::base::output::scratch_folder;

/// Variables that change which files a compiler finds.
const SEARCH_VARIABLES: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GOFLAGS"];
/// Kept beside a built program: the state of its dependencies, then their paths. A NUL ends each.
const RECORD: &str = ".dependencies";
/// Stands for a state that no files will ever have.
const UNKNOWN_STATE: &str = "changed during the build";

/// Collects what a compiler reports.
pub(super) struct Reports {
    folder: TempDir,
    start: SystemTime,
}

impl Reports {
    /// GCC and Clang are asked through the environment, which reaches through a project's own script.
    pub fn ask(command: &mut Command) -> Result<Self> {
        let failed = |error| Error::io("write in", &std::env::temp_dir(), &error);
        let folder = scratch_folder()?;
        let start = folder.path().metadata().and_then(|it| it.modified()).map_err(failed)?;
        let (rules, list) = (folder.path().join("rules"), folder.path().join("list"));
        // GCC would end the file's name at a space.
        if !rules.as_os_str().as_bytes().contains(&b' ') {
            command.env_remove("DEPENDENCIES_OUTPUT").env("SUNPRO_DEPENDENCIES", &rules);
        }
        command.env("CC_PRINT_HEADERS", "1").env("CC_PRINT_HEADERS_FILE", list);
        if Path::new(command.get_program()).ends_with("rustc") {
            let mut option = OsString::from("--emit=link,dep-info=");
            option.push(rules);
            command.arg(option);
        }
        Ok(Self { folder, start })
    }

    /// Notes them in `cache`, beside the program. `origin` is where the compiler ran.
    pub fn record(self, key: &CacheKey, origin: &Path, cache: &Path) -> Result<()> {
        let report = |name| fs::read(self.folder.path().join(name)).unwrap_or_default();
        let mut files = prerequisites(&report("rules"));
        files.extend(report("list").split(|&byte| byte == b'\n').map(|line| OsStr::from_bytes(line).into()));
        files.retain(|file| origin.join(file).is_file());
        files.sort();
        files.dedup();
        let was_edited = |file: &PathBuf| {
            let modified = origin.join(file).metadata().and_then(|it| it.modified());
            modified.is_ok_and(|time| self.start < time && time <= SystemTime::now())
        };
        let state =
            if files.iter().any(was_edited) { UNKNOWN_STATE.to_owned() } else { state(key, origin, &files) };
        let mut record = state.into_bytes();
        for file in files {
            record.push(0);
            record.extend(file.as_os_str().as_bytes());
        }
        fs::write(cache.join(RECORD), record).map_err(|error| Error::io("write", cache, &error))
    }
}

pub(super) fn add_search_variables(key: &mut CacheKey) {
    for name in SEARCH_VARIABLES {
        key.add(std::env::var_os(name).unwrap_or_default().as_bytes());
    }
}

/// The present state of the files that went into the build in `cache`, if it is not what it was then.
pub(super) fn change(key: &CacheKey, origin: &Path, cache: &Path) -> Option<String> {
    let record = fs::read(cache.join(RECORD)).ok()?;
    let mut parts = record.split(|&byte| byte == 0);
    let then = parts.next()?;
    let now = state(key, origin, &parts.map(|path| OsStr::from_bytes(path).into()).collect::<Vec<_>>());
    if now.as_bytes() == then { None } else { Some(now) }
}

fn state(key: &CacheKey, origin: &Path, files: &[PathBuf]) -> String {
    let mut key = key.clone();
    for file in files {
        key.add(file.as_os_str().as_bytes());
        match file.metadata() {
            // The system's headers are too many to read on every run, and are replaced, not edited.
            Ok(found) if file.starts_with("/usr") => key.add(format!("{} {}", found.len(), found.mtime())),
            _ => key.add(fs::read(origin.join(file)).unwrap_or_default()),
        }
    }
    key.name()
}

/// The words of rules for `make`, without their escapes. Targets end in a colon, and so name no file.
fn prerequisites(rules: &[u8]) -> Vec<PathBuf> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    let mut bytes = rules.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', Some(&escaped @ (b' ' | b'#'))) | (b'$', Some(&escaped @ b'$')) => {
                word.push(escaped);
                bytes.next();
            }
            (b' ' | b'\n', _) => words.push(OsString::from_vec(std::mem::take(&mut word)).into()),
            _ => word.push(byte),
        }
    }
    words
}
