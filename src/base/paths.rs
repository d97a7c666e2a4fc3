//! Finding files, and naming them in reports and transcripts.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::{Error, Result};
pub(crate) use super::text::shown;

pub(crate) const PROJECT_FILE: &str = "toolkit.ron";
const MOST_WAYS_IN: usize = 256;

pub(crate) fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.as_os_str().as_bytes().to_ascii_lowercase().ends_with(suffix.as_bytes())
}

pub(crate) fn is_ron(path: &Path) -> bool {
    has_suffix(path, ".ron") || has_suffix(path, ".ron.gz")
}

/// Whether this is a `.ron` or `.ron.gz` file other than the project file.
pub(crate) fn is_case_file(path: &Path) -> bool {
    is_ron(path) && !path.ends_with(PROJECT_FILE)
}

pub(crate) fn without_gz(path: &Path) -> PathBuf {
    if has_suffix(path, ".gz") { path.with_extension("") } else { path.to_owned() }
}

/// The `.ron` and `.ron.gz` files under `folder` but for the project file, as sorted relative paths.
pub(crate) fn ron_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder, &is_case_file)?;
    // A link such as `latest` to another folder here brings no new case.
    let root = folder.canonicalize().map_err(|error| Error::io("read", folder, &error))?;
    files.retain(|file| {
        let seen_as = root.join(file).with_file_name("");
        !seen_as.canonicalize().is_ok_and(|real| real != seen_as && real.starts_with(&root))
    });
    Ok(files)
}

/// The wanted files under `folder`, as sorted relative paths. Hidden names are passed over.
pub(crate) fn files_under(folder: &Path, wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut visits = HashMap::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for step in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        let path = match step {
            Ok(entry) if entry.file_type().is_dir() => {
                // Links may multiply without forming a loop.
                let count = visits.entry(entry.path().canonicalize().unwrap_or_default()).or_insert(0);
                *count += 1;
                if *count > MOST_WAYS_IN {
                    let cause = format!("links lead to this folder in over {MOST_WAYS_IN} ways");
                    return Err(Error::in_file(entry.path(), cause));
                }
                continue;
            }
            Ok(entry) if entry.depth() == 0 => return Err(Error::in_file(folder, "this is not a folder")),
            Ok(entry) => entry.into_path(),
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // With no cause it is a loop of links.
                let Some(cause) = error.io_error() else { continue };
                if path == folder || path.is_dir() {
                    return Err(Error::io("read", path, cause));
                }
                // A broken link is listed, so that whoever reads it says what is wrong.
                path.to_owned()
            }
        };
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        if !is_hidden(relative) && wanted(relative) {
            found.push(relative.to_owned());
        }
    }
    found.sort();
    Ok(found)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_bytes().starts_with(b".")
}

/// Cuts each absolute path in `text` down to its last name, so that it is the same on every machine.
pub(crate) fn portable(text: &str) -> String {
    // The home folder may have a space in it, which would end the word.
    let text = &match std::env::var("HOME") {
        Ok(home) if home.contains(' ') => text.replace(&format!("{home}/"), "/tmp/"),
        _ => text.to_owned(),
    };
    // A panic in Rust names its thread's id.
    let text = &match text.split_once(") panicked at ") {
        Some((before, after)) if let Some((thread, _id)) = before.rsplit_once("' (") => {
            format!("{thread}' panicked at {after}")
        }
        _ => text.clone(),
    };
    let ends_word = |c: char| c.is_whitespace() || "\"'=:;,|&<>()".contains(c);
    // A jury's "/a/b" may be no path at all, so its first folder must exist.
    let is_path = |word: &str| {
        let top = word.strip_prefix('/').and_then(|rest| rest.split_once('/')).map(|(top, _)| top);
        top.is_some_and(|top| !top.is_empty() && Path::new("/").join(top).is_dir())
    };
    let shorten = |word| if is_path(word) { str::rsplit(word, '/').next().unwrap_or(word) } else { word };
    text.split_inclusive(ends_word).map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::portable;

    #[test]
    fn only_absolute_paths_are_cut() {
        assert_eq!(portable("/usr/bin/python3 ./a/b.py --in=/tmp/me/x.txt"), "python3 ./a/b.py --in=x.txt");
        assert_eq!(portable("3/4 of 1 / 2 /4/5"), "3/4 of 1 / 2 /4/5");
    }
}
