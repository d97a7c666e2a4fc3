//! Finds the repository that a folder belongs to.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use super::blobs::BlobReader;
use super::{answer, git};
use crate::base::error::{Error, Result};
use crate::base::limits::FILE_BYTES;

/// Git sets these for a hook. They speak of the folder that the hook starts in, and mislead in any other.
const LOCATION_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

#[derive(Clone)]
pub(super) struct Repository {
    /// The top of the working tree, with no link in its path.
    pub root: PathBuf,
    git_dir: PathBuf,
    blobs: Arc<Mutex<Option<BlobReader>>>,
}

impl Repository {
    /// The repository whose commits a user means who names `folder`, a real path, from the current folder.
    pub fn meant_for(folder: &Path) -> Result<Self> {
        let found = Self::around(folder);
        if env::var_os("GIT_WORK_TREE").is_some() || found.is_err() {
            // A working tree that has no `.git` of its own is known only by the variables.
            if let Ok(named) = Self::ask(|arguments| git(Path::new("."), arguments))
                && folder.starts_with(&named.root)
            {
                return Ok(named);
            }
        }
        let mut repository = found?;
        // From outside a submodule, `HEAD` is the commit of the project that holds it.
        let here = env::current_dir().map_err(|error| Error::io("read", Path::new("."), &error))?;
        while !here.starts_with(&repository.root) {
            let outer = path_from(repository.git(["rev-parse", "--show-superproject-working-tree"]))?;
            if outer.as_os_str().is_empty() {
                return Self::around(folder);
            }
            repository = Self::around(&outer)?;
        }
        Ok(repository)
    }

    /// The nearest repository at or above `folder`.
    pub fn around(folder: &Path) -> Result<Self> {
        Self::ask(|arguments| without_location(git(folder, arguments)))
    }

    fn ask(command: impl Fn([&str; 2]) -> Command) -> Result<Self> {
        Ok(Self {
            root: path_from(command(["rev-parse", "--show-toplevel"]))?,
            git_dir: path_from(command(["rev-parse", "--absolute-git-dir"]))?,
            blobs: Arc::default(),
        })
    }

    /// A command that runs at the root.
    pub fn git(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = without_location(git(&self.root, arguments));
        command.env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.root);
        command
    }

    /// A file's bytes, unless only a git command of its own can give them or say why not.
    pub fn plain_blob(&self, object: &str, path: &Path) -> Option<Vec<u8>> {
        let mut reader = self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
        if reader.is_none() {
            *reader = BlobReader::start(|arguments| self.git(arguments)).ok();
        }
        let blob = reader.as_mut()?.read(object, path, FILE_BYTES);
        if blob.is_err() {
            *reader = None;
        }
        blob.ok()?
    }

    /// The full name of the commit that `revision` means, if there is one.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let wanted = format!("{revision}^{{commit}}");
        let name = answer(self.git(["rev-parse", "--verify", "--end-of-options", &wanted])).ok()?;
        Some(String::from_utf8_lossy(name.trim_ascii()).into_owned())
    }
}

fn without_location(mut command: Command) -> Command {
    for name in LOCATION_VARIABLES {
        command.env_remove(name);
    }
    command
}

fn path_from(command: Command) -> Result<PathBuf> {
    let line = answer(command)?;
    Ok(OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(&line)).into())
}
