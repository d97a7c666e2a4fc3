//! The local files that a source pulls in. One too many costs a rebuild; one too few runs stale code.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Language;

/// `source` and every local file that it reaches. `search` has the folders of the compiler's `-I`.
pub(super) fn closure(source: &Path, search: &[PathBuf]) -> Vec<PathBuf> {
    let language = Language::of(source);
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    let mut pending = vec![source.to_owned()];
    while let Some(file) = pending.pop() {
        if !file.is_file() || !file.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let bytes = fs::read(&file).unwrap_or_default();
        let beside = file.with_file_name("");
        for name in mentioned(language, &String::from_utf8_lossy(&bytes)) {
            pending.extend([&beside].into_iter().chain(search).map(|folder| folder.join(&name)));
            if language == Some(Language::Rust) {
                pending.push(file.with_extension("").join(name));
            }
        }
        files.push(file);
    }
    files
}

fn mentioned(language: Option<Language>, text: &str) -> Vec<String> {
    let named_after = |keyword: &'static str| {
        text.match_indices(keyword).filter_map(move |(at, _)| {
            let line = text[at..].lines().next()?;
            line.split(['"', '<', '>']).nth(1).map(str::to_owned)
        })
    };
    let words = || text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    match language {
        Some(Language::Python | Language::JavaScript) => Vec::new(),
        Some(Language::Java) => {
            let classes = words().filter(|word| word.starts_with(char::is_uppercase));
            let mut files: Vec<_> = classes.map(|class| format!("{class}.java")).collect();
            files.sort();
            files.dedup();
            files
        }
        Some(Language::Rust) => {
            let modules = words().zip(words().skip(1)).filter(|&(before, _)| before == "mod");
            let files = modules.flat_map(|(_, name)| [format!("{name}.rs"), format!("{name}/mod.rs")]);
            files.chain(named_after("include")).chain(named_after("#[path")).collect()
        }
        _ => named_after("include").collect(),
    }
}

/// The folders that a compiler's arguments add to its search for headers.
pub(super) fn search_folders(command: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (index, word) in command.iter().enumerate() {
        match ["-I", "-iquote", "-isystem", "-idirafter"].iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => folders.extend(command.get(index + 1).map(|next| folder.join(next))),
            Some(attached) => folders.push(folder.join(attached)),
            None => {}
        }
    }
    folders
}
