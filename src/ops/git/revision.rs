//! Reads a folder's files as it was at a commit, without touching the working tree.

use std::ffi::{OsStr, OsString};
use std::io::BufReader;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{answer, cannot_start, checked, git};
use crate::base::error::{Error, Result};
use crate::base::input::{decode_text, read_stream};
use crate::base::paths::is_case_file;
use crate::base::text::quoted;
use crate::transcript::Source;

/// How `git ls-tree` marks a symbolic link.
const LINK_MODE: &[u8] = b"120000 ";
const MOST_LINKS: usize = 8;

pub(crate) struct Revision {
    /// `REV:folder`, as they were typed.
    pub label: PathBuf,
    commit: String,
    /// Where git runs: the path, or the nearest folder above it that still exists.
    folder: PathBuf,
    /// The path from there.
    rest: PathBuf,
}

impl Revision {
    pub fn find(revision: &str, path: &Path) -> Result<Self> {
        let (folder, rest) = match path.ancestors().find(|folder| folder.is_dir()) {
            Some(nearest) => (nearest.to_owned(), path.strip_prefix(nearest).unwrap_or(path).to_owned()),
            None => (PathBuf::from("."), path.to_owned()),
        };
        answer(git(&folder, ["rev-parse", "--git-dir"]))?;
        let wanted = format!("{revision}^{{commit}}");
        let Ok(commit) = answer(git(&folder, ["rev-parse", "--verify", "--end-of-options", &wanted])) else {
            let advice = if revision.contains("..") {
                "name one commit, not a range, to compare with the working tree"
            } else {
                "a shallow clone may have to fetch it"
            };
            return Err(Error::new(format!("git knows no commit {}; {advice}", quoted(revision))));
        };
        let mut label = OsString::from(format!("{revision}:"));
        label.push(path);
        let commit = String::from_utf8_lossy(commit.trim_ascii()).into_owned();
        Ok(Self { label: label.into(), commit, folder, rest })
    }

    /// The same files that `base::paths::ron_files` would have found then.
    pub fn ron_files(&self) -> Result<Vec<PathBuf>> {
        let mut command = git(&self.folder, ["ls-tree", "-r", "-z", "--name-only", &self.commit, "--"]);
        command.arg(Path::new(".").join(&self.rest));
        let listing = answer(command)?;
        let paths = listing.split(|&byte| byte == 0).map(|path| Path::new(OsStr::from_bytes(path)));
        let is_wanted =
            |path: &&Path| is_case_file(path) && !path.iter().any(|it| it.as_bytes().starts_with(b"."));
        let rest = self.rest.strip_prefix(".").unwrap_or(&self.rest);
        Ok(paths
            .filter_map(|path| path.strip_prefix(rest).ok())
            .filter(is_wanted)
            .map(PathBuf::from)
            .collect())
    }

    /// `REV:folder/file`.
    fn name_of(&self, file: &Path) -> PathBuf {
        let mut name = self.label.clone().into_os_string();
        if !matches!(name.as_bytes().last(), Some(b':' | b'/')) {
            name.push("/");
        }
        name.push(file);
        name.into()
    }

    pub fn has(&self, file: &Path) -> Result<bool> {
        Ok(!self.entry(&self.rest.join(file))?.is_empty())
    }

    /// The line of `git ls-tree` for a path from `folder`; empty if there is none.
    fn entry(&self, path: &Path) -> Result<Vec<u8>> {
        let mut command = git(&self.folder, ["ls-tree", &self.commit, "--"]);
        command.arg(Path::new(".").join(path));
        answer(command)
    }

    fn content(&self, how: &str, path: &Path) -> Command {
        let mut object = OsString::from(format!("{}:./", self.commit));
        object.push(path);
        git(&self.folder, [OsStr::new("cat-file"), OsStr::new(how), &object])
    }

    /// Follows symbolic links within the commit, as reading a checkout would.
    fn resolve(&self, mut path: PathBuf) -> Result<PathBuf> {
        for _ in 0..MOST_LINKS {
            if !self.entry(&path)?.starts_with(LINK_MODE) {
                return Ok(path);
            }
            let target = answer(self.content("blob", &path))?;
            path = path.with_file_name("").join(OsStr::from_bytes(&target));
        }
        Err(Error::new("its symbolic links go round in a loop"))
    }

    pub fn read(&self, file: &Path) -> Result<Source> {
        let path = self.name_of(file);
        let real =
            self.resolve(self.rest.join(file)).map_err(|error| Error::in_file(&path, error.message()))?;
        // The filters give what a checkout would, such as the content behind a Git LFS pointer.
        let mut child = self
            .content("--filters", &real)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(cannot_start)?;
        let stdout = child.stdout.take().expect("it was piped");
        let bytes = read_stream(&path, BufReader::new(stdout), 0);
        let ending = child.wait_with_output().map_err(cannot_start)?;
        let bytes = bytes?;
        checked(ending).map_err(|error| Error::in_file(&path, error.message()))?;
        Ok(Source { text: decode_text(&path, bytes)?, path })
    }
}
