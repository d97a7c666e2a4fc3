//! Reads a file or a folder as it was at a commit, without touching the working tree.

use std::ffi::{OsStr, OsString};
use std::io::BufReader;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::{answer, cannot_start, checked, git};
use crate::base::error::{Error, Result};
use crate::base::input::{decode_text, read_stream};
use crate::base::paths::is_ron;
use crate::base::text::quoted;
use crate::transcript::Source;

pub(crate) struct Revision {
    /// `REV:path`, as they were typed.
    pub label: PathBuf,
    commit: String,
    /// Where git runs: the path, or the nearest folder above it that still exists.
    folder: PathBuf,
    /// The path from there.
    rest: PathBuf,
}

impl Revision {
    pub fn find(revision: &str, path: &Path) -> Result<Self> {
        let nearest = path.ancestors().find(|folder| folder.is_dir());
        let rest = nearest.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_owned();
        let folder = nearest.unwrap_or(Path::new(".")).to_owned();
        answer(git(&folder, ["rev-parse", "--git-dir"]))?;
        let wanted = format!("{revision}^{{commit}}");
        let commit =
            answer(git(&folder, ["rev-parse", "--verify", "--end-of-options", &wanted])).map_err(|_| {
                Error::new(format!(
                    "git knows no commit {}; a shallow clone may have to fetch it",
                    quoted(revision)
                ))
            })?;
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
        let is_wanted = |path: &&Path| {
            is_ron(path)
                && !path.ends_with("toolkit.ron")
                && !path.iter().any(|it| it.as_bytes().starts_with(b"."))
        };
        let rest = self.rest.strip_prefix(".").unwrap_or(&self.rest);
        Ok(paths
            .filter_map(|path| path.strip_prefix(rest).ok())
            .filter(is_wanted)
            .map(PathBuf::from)
            .collect())
    }

    /// A file within the path, or the path itself.
    pub fn read(&self, file: Option<&Path>) -> Result<Source> {
        let within = |path: &Path| file.map_or_else(|| path.to_owned(), |file| path.join(file));
        let path = within(&self.label);
        let mut object = OsString::from(format!("{}:./", self.commit));
        object.push(within(&self.rest));
        // The filters give what a checkout would, such as the content behind a Git LFS pointer.
        let mut command = git(&self.folder, ["cat-file", "--filters"]);
        let mut child = command
            .arg(object)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(cannot_start)?;
        let bytes =
            child.stdout.take().map(|stdout| read_stream(&path, BufReader::new(stdout), 0)).transpose();
        let ending = child.wait_with_output().map_err(cannot_start)?;
        let bytes = bytes?.unwrap_or_default();
        checked(ending).map_err(|error| Error::in_file(&path, error.message()))?;
        Ok(Source { text: decode_text(&path, bytes)?, path })
    }
}
