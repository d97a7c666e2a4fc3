//! Finding files, and naming them in reports and transcripts.

use std::collections::HashMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::error::{Error, Result};
use super::text::visible;

pub(crate) const PROJECT_FILE: &str = "toolkit.ron";
const MOST_WAYS_IN: usize = 256;

pub(crate) fn shown(path: &Path) -> String {
    visible(path.as_os_str().as_bytes()).into_owned()
}

pub(crate) fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.as_os_str().as_bytes().to_ascii_lowercase().ends_with(suffix.as_bytes())
}

/// Each place where a program of this name is looked for, in order.
pub(crate) fn on_path(name: impl AsRef<Path>) -> Vec<PathBuf> {
    let Some(folders) = std::env::var_os("PATH") else { return Vec::new() };
    std::env::split_paths(&folders).map(|folder| folder.join(&name)).collect()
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
    // Each folder to list, with the real paths of those above it.
    let mut pending = vec![(PathBuf::new(), Vec::new())];
    while let Some((relative, mut above)) = pending.pop() {
        let here = if relative.as_os_str().is_empty() { folder.to_owned() } else { folder.join(&relative) };
        let failed = |error| Error::io("read", &here, &error);
        let real = here.canonicalize().map_err(failed)?;
        // Symbolic links may form a loop, or multiply.
        if above.contains(&real) {
            continue;
        }
        if *visits.entry(real.clone()).and_modify(|count| *count += 1).or_insert(1) > MOST_WAYS_IN {
            return Err(Error::in_file(
                &here,
                format!("links lead to this folder in over {MOST_WAYS_IN} ways"),
            ));
        }
        above.push(real);
        let mut names = Vec::new();
        for entry in fs::read_dir(&here).map_err(failed)? {
            names.push(entry.map_err(failed)?.file_name());
        }
        names.sort();
        for name in names.iter().filter(|name| !name.as_bytes().starts_with(b".")) {
            let path = relative.join(name);
            if here.join(name).is_dir() {
                pending.push((path, above.clone()));
            } else if wanted(&path) {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Cuts each absolute path in `text` down to its last name, so that it is the same on every machine.
pub(crate) fn portable(text: &str) -> String {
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
