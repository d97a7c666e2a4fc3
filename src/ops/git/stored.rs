//! Walks a commit as one would walk its checkout: through symbolic links, and into submodules.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use super::answer;
use super::repository::Repository;
use crate::base::error::{Error, Result};
use crate::base::text::shown;

const MOST_LINKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum EntryMode {
    File,
    Folder,
    Link,
    Submodule,
}

/// A line of `git ls-tree`.
pub(super) struct TreeEntry {
    pub mode: EntryMode,
    pub name: OsString,
    object: String,
}

impl TreeEntry {
    /// Reads `MODE TYPE OBJECT<tab>PATH`.
    fn parse(line: &[u8]) -> Option<Self> {
        let (facts, path) = line.split_at(memchr::memchr(b'\t', line)?);
        let mut facts = str::from_utf8(facts).ok()?.split(' ');
        let mode = match facts.next()? {
            "040000" => EntryMode::Folder,
            "120000" => EntryMode::Link,
            "160000" => EntryMode::Submodule,
            _ => EntryMode::File,
        };
        let name = Path::new(OsStr::from_bytes(&path[1..])).file_name()?.to_owned();
        Some(Self { mode, name, object: facts.next_back()?.to_owned() })
    }
}

type Listing = Arc<BTreeMap<OsString, TreeEntry>>;

/// A file or a folder in a commit.
#[derive(Clone)]
pub(super) struct StoredPath {
    repository: Repository,
    commit: String,
    /// From the repository's root, with no link in it.
    path: PathBuf,
    pub is_folder: bool,
    object: String,
    parent: Option<Arc<StoredPath>>,
    /// The folders of the commit that have been listed.
    listings: Arc<Mutex<HashMap<PathBuf, Listing>>>,
}

impl StoredPath {
    pub fn root(repository: Repository, commit: String) -> Self {
        let (path, object) = (PathBuf::new(), commit.clone());
        Self { repository, commit, path, is_folder: true, object, parent: None, listings: Arc::default() }
    }

    /// Where a checkout would put it.
    pub fn location(&self) -> PathBuf {
        self.repository.root.join(&self.path)
    }

    pub fn entries(&self) -> Result<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_folder && !listings.contains_key(&self.path) {
            let mut command = self.repository.git(["ls-tree", "-z", &self.commit, "--"]);
            command.arg(Path::new(".").join(&self.path).join(""));
            let lines = answer(command)?;
            let entries = lines.split(|&byte| byte == 0).filter_map(TreeEntry::parse);
            listings.insert(
                self.path.clone(),
                Arc::new(entries.map(|entry| (entry.name.clone(), entry)).collect()),
            );
        }
        Ok(listings.get(&self.path).cloned().unwrap_or_default())
    }

    /// The file's bytes, unless it takes [`Self::content`] to get them.
    pub fn plain_content(&self) -> Option<Vec<u8>> {
        if self.is_folder { None } else { self.repository.plain_blob(&self.object, &self.path) }
    }

    /// A command that prints the file as a checkout would have it, such as what a Git LFS pointer stands for.
    pub fn content(&self) -> Command {
        let mut object = OsString::from(format!("{}:", self.commit));
        object.push(&self.path);
        self.repository.git([OsStr::new("cat-file"), OsStr::new("--filters"), &object])
    }

    /// What was at `path` from this folder, if anything.
    pub fn find(&self, path: &Path) -> Result<Option<Self>> {
        self.walk(path, 0)
    }

    fn walk(&self, path: &Path, links: usize) -> Result<Option<Self>> {
        let mut here = self.clone();
        for component in path.components() {
            here = match (component, &here.parent) {
                (Component::CurDir, _) => continue,
                (Component::ParentDir, Some(parent)) => Self::clone(parent),
                (Component::Normal(name), _) => {
                    let entries = here.entries()?;
                    let Some(entry) = entries.get(name) else { return Ok(None) };
                    let Some(inner) = here.enter(entry, links)? else { return Ok(None) };
                    inner
                }
                _ => return Err(Error::new("a symbolic link leads out of the repository")),
            };
        }
        Ok(Some(here))
    }

    /// What an entry of this folder leads to, after `links` links so far; `None` for a broken link.
    pub fn enter(&self, entry: &TreeEntry, links: usize) -> Result<Option<Self>> {
        let inner = Self {
            path: self.path.join(&entry.name),
            is_folder: entry.mode != EntryMode::File,
            object: entry.object.clone(),
            parent: Some(Arc::new(self.clone())),
            ..self.clone()
        };
        match entry.mode {
            EntryMode::File | EntryMode::Folder => Ok(Some(inner)),
            EntryMode::Link if links == MOST_LINKS => {
                Err(Error::new("its symbolic links go round in a loop"))
            }
            EntryMode::Link => {
                let target = answer(self.repository.git(["cat-file", "blob", &entry.object]))?;
                self.walk(Path::new(OsStr::from_bytes(&target)), links + 1)
            }
            EntryMode::Submodule => {
                if let Ok(repository) = Repository::around(&inner.location())
                    && let Some(commit) = repository.commit(&entry.object)
                {
                    return Ok(Some(Self { parent: inner.parent, ..Self::root(repository, commit) }));
                }
                Err(Error::new(format!(
                    "the submodule {} is not checked out, or lacks its commit {:.12}; fetch it first",
                    shown(&inner.path),
                    entry.object
                )))
            }
        }
    }
}
