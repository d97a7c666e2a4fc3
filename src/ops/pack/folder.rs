//! Brings a folder up to date with a package's files, and leaves alone what a person has added or edited.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

use xxhash_rust::xxh3::xxh3_64;

use super::files::PackedFiles;
use crate::base::error::{Error, Result};
use crate::base::input::read_text;
use crate::base::output::is_same_file;

/// A line for each file that was packed: the digest of what was written, and its path. Judges ignore it.
/// problemtools refuses a name that starts with a dot.
const LEDGER: &str = "packed.sums";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileFate {
    Added,
    Replaced,
    Removed,
    /// A person's file stays, though packing would now give another, or none.
    Kept,
}

pub(crate) struct FileChange {
    pub path: String,
    pub fate: FileFate,
}

/// A checkout may have changed the ends of its lines, which is no edit.
fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(&Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'))))
}

fn read_ledger(folder: &Path) -> Result<BTreeMap<String, String>> {
    let path = folder.join(LEDGER);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let entry = |(number, line): (usize, &str)| match line.trim().split_once(' ') {
        Some((digest, name))
            if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) =>
        {
            Ok((name.to_owned(), digest.to_owned()))
        }
        _ => Err(Error::in_file(&path, format!("line {number} is no digest with a path in the package"))),
    };
    (1..).zip(read_text(&path)?.lines()).filter(|(_, line)| !line.trim().is_empty()).map(entry).collect()
}

/// `sources` are the solvers' own files. One that lies in the package is no copy, so it is never ours to remove.
pub(super) fn update(folder: &Path, files: &PackedFiles, sources: &[&Path]) -> Result<Vec<FileChange>> {
    let is_a_source = |name: &str| sources.iter().any(|source| is_same_file(source, &folder.join(name)));
    let mut ledger = read_ledger(folder)?;
    ledger.retain(|name, _| !is_a_source(name));
    let present = |name: &str| match fs::read(folder.join(name)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", &folder.join(name), &error)),
    };
    let mut changes = Vec::new();
    let mut note = |name: &str, fate| changes.push(FileChange { path: name.to_owned(), fate });

    let stale = BTreeSet::from_iter(ledger.keys().filter(|name| !files.contains_key(*name)).cloned());
    // A test's input comes before its answer, which stays if the input does.
    for name in stale.iter().rev() {
        let (written, path) = (ledger.remove(name), folder.join(name));
        let has_input = name.ends_with(".ans") && path.with_extension("in").exists();
        match present(name)? {
            None => {}
            Some(found) if Some(digest(&found)) != written => note(name, FileFate::Kept),
            _ if has_input => {}
            _ => {
                fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))?;
                note(name, FileFate::Removed);
            }
        }
    }
    for (name, bytes) in files {
        let fresh = digest(bytes);
        let written = if is_a_source(name) { None } else { ledger.insert(name.clone(), fresh.clone()) };
        let fate = match present(name)? {
            None => FileFate::Added,
            Some(found) if found == *bytes => continue,
            Some(found) if [Some(fresh), written].contains(&Some(digest(&found))) => FileFate::Replaced,
            _ => FileFate::Kept,
        };
        if fate != FileFate::Kept {
            write(&folder.join(name), bytes)?;
        }
        note(name, fate);
    }
    let lines: String = ledger.iter().map(|(name, digest)| format!("{digest} {name}\n")).collect();
    write(&folder.join(LEDGER), lines.as_bytes())?;
    Ok(changes)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let whole_or_not_at_all = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mode = if bytes.starts_with(b"#!") { 0o777 } else { 0o666 };
        let mut file =
            tempfile::Builder::new().permissions(fs::Permissions::from_mode(mode)).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    whole_or_not_at_all().map_err(|error| Error::io("write", path, &error))
}
