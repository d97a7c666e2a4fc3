//! Reads a folder's files as it was at a commit, without touching the working tree.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::BufReader;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::repository::Repository;
use super::stored::{EntryMode, StoredPath};
use super::{cannot_start, checked};
use crate::base::error::{Error, Result};
use crate::base::input::{decode_text, read_stream};
use crate::base::paths::is_case_file;
use crate::base::text::quoted;
use crate::transcript::Source;

/// Links that lead to links can multiply a folder without end.
const MOST_VISITS: usize = 256;

pub(crate) struct Revision {
    /// `REV:folder`, as they were typed.
    pub label: PathBuf,
    /// `None` if the commit has no such folder.
    folder: Option<StoredPath>,
}

impl Revision {
    pub fn find(revision: &str, path: &Path) -> Result<Self> {
        // The folder may be gone by now.
        let (nearest, rest) = match path.ancestors().find(|folder| folder.is_dir()) {
            Some(nearest) => (nearest, path.strip_prefix(nearest).unwrap_or(path)),
            None => (Path::new("."), path),
        };
        let nearest = nearest.canonicalize().map_err(|error| Error::io("read", nearest, &error))?;
        let repository = Repository::meant_for(&nearest)?;
        let Some(commit) = repository.commit(revision) else {
            let advice = if revision.contains("..") {
                "name one commit, not a range, to compare with the working tree"
            } else {
                "a shallow clone may have to fetch it"
            };
            return Err(Error::new(format!("git knows no commit {}; {advice}", quoted(revision))));
        };
        let Ok(inside) = nearest.strip_prefix(&repository.root) else {
            return Err(Error::in_file(path, "this is not in the repository's working tree"));
        };
        let mut label = OsString::from(format!("{revision}:"));
        label.push(path);
        let label = PathBuf::from(label);
        match StoredPath::root(repository, commit).find(&inside.join(rest)) {
            Ok(folder) => Ok(Self { label, folder }),
            Err(error) => Err(Error::in_file(&label, error.message())),
        }
    }

    /// The same files that `base::paths::ron_files` would have found then.
    pub fn ron_files(&self) -> Result<Vec<PathBuf>> {
        let Some(top @ StoredPath { is_folder: true, .. }) = &self.folder else { return Ok(Vec::new()) };
        let mut files = Vec::new();
        let mut visits = HashMap::new();
        // Each folder to list, with its name and the places of those above it.
        let mut pending = vec![(top.clone(), PathBuf::new(), Vec::new())];
        while let Some((folder, name, mut above)) = pending.pop() {
            let location = folder.location();
            // A link such as `latest` to another folder here brings no new case.
            let is_alias = location.starts_with(top.location()) && location != top.location().join(&name);
            if is_alias || above.contains(&location) {
                continue;
            }
            let count = visits.entry(location.clone()).or_insert(0);
            *count += 1;
            if *count > MOST_VISITS {
                return Err(Error::in_file(&self.name_of(&name), "too many links lead to this folder"));
            }
            above.push(location);
            for entry in folder.entries()?.values().filter(|entry| !entry.name.as_bytes().starts_with(b".")) {
                let path = name.join(&entry.name);
                match folder.enter(entry, 0) {
                    Ok(Some(inner)) if inner.is_folder => pending.push((inner, path, above.clone())),
                    _ if is_case_file(&path) => files.push(path),
                    // Passed over, the cases in it would look new, and no gate would hold them.
                    Err(error)
                        if entry.mode == EntryMode::Submodule || top.location().join(&path).is_dir() =>
                    {
                        return Err(Error::in_file(&self.name_of(&path), error.message()));
                    }
                    _ => {}
                }
            }
        }
        files.sort();
        Ok(files)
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

    fn stored(&self, file: &Path) -> Result<Option<StoredPath>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        folder.find(file).map_err(|error| Error::in_file(&self.name_of(file), error.message()))
    }

    pub fn has(&self, file: &Path) -> Result<bool> {
        Ok(self.stored(file)?.is_some())
    }

    pub fn read(&self, file: &Path) -> Result<Source> {
        let path = self.name_of(file);
        let Some(stored) = self.stored(file)? else {
            return Err(Error::in_file(&path, "the commit has no such file"));
        };
        if let Some(bytes) = stored.plain_content() {
            return Ok(Source {
                text: decode_text(&path, read_stream(&path, &bytes[..], bytes.len())?)?,
                path,
            });
        }
        let mut child =
            stored.content().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_start)?;
        let stdout = child.stdout.take().expect("it was piped");
        let bytes = read_stream(&path, BufReader::new(stdout), 0);
        let ending = child.wait_with_output().map_err(cannot_start)?;
        let bytes = bytes?;
        checked(ending).map_err(|error| Error::in_file(&path, error.message()))?;
        Ok(Source { text: decode_text(&path, bytes)?, path })
    }
}
