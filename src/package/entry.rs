//! Which of a folder's files make up its program, and which of them starts it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::Project;
use crate::project::build::Language;

/// In a folder with several languages, the first of these is the program and the rest are helpers.
const LANGUAGES: [Language; 8] = [
    Language::Cpp,
    Language::C,
    Language::Rust,
    Language::Go,
    Language::Kotlin,
    Language::Java,
    Language::Python,
    Language::JavaScript,
];
/// How the name of a main file starts: by the format's rule, and by habit.
const MAIN_NAMES: [&str; 2] = ["__main__.", "main."];
const LIKELY_NAMES: [&str; 4] = ["interact", "output_validat", "validator", "validate"];
const MAIN_MARKS: [&str; 3] = ["__main__", "void main", "fn main"];

pub(super) fn language_of(files: &[PathBuf]) -> Option<Language> {
    LANGUAGES.into_iter().find(|&language| files.iter().any(|file| Language::of(file) == Some(language)))
}

/// A program's main file, and the others that its compiler must be given.
pub(super) fn sources(
    project: &Project,
    folder: &Path,
    files: &[PathBuf],
    entry: Option<&Path>,
) -> Result<(PathBuf, Vec<PathBuf>), String> {
    let language = match entry {
        Some(entry) => Language::of(entry),
        None => language_of(files),
    };
    let is_linked = matches!(language, Some(Language::Cpp | Language::C));
    let belongs = |file: &&PathBuf| match Language::of(file) {
        Some(Language::C) => is_linked,
        found => found == language && project.is_source(file),
    };
    let mut all: Vec<PathBuf> = files.iter().filter(belongs).map(|file| folder.join(file)).collect();
    let index = match (all.len(), entry) {
        (0, _) => return Err("no source file of a known language is here".to_owned()),
        (1, _) => Some(0),
        (_, Some(entry)) => all.iter().position(|file| *file == folder.join(entry)),
        _ if is_linked => all.iter().position(|file| Language::of(file) == language),
        _ => likeliest_main(&all),
    };
    let main = all.remove(index.ok_or("can't tell which source file starts the program; name it `main`")?);
    if !is_linked && !matches!(language, Some(Language::Java | Language::Kotlin | Language::Go)) {
        all.clear();
    }
    Ok((main, all))
}

/// The file that has a main file's name, by the format's rule.
pub(super) fn named_main(files: &[PathBuf]) -> Option<&PathBuf> {
    Some(&files[first_named(files, &MAIN_NAMES)?])
}

fn likeliest_main(files: &[PathBuf]) -> Option<usize> {
    if let Some(index) = first_named(files, &MAIN_NAMES) {
        return Some(index);
    }
    let texts: Vec<String> = files.iter().map(|file| text(file)).collect();
    if let [only] = unused(files, &texts)[..] {
        return Some(only);
    }
    if let Some(index) = first_named(files, &LIKELY_NAMES) {
        return Some(index);
    }
    // This comes last, since a helper may have a `main` too, to test itself.
    texts.iter().position(|text| MAIN_MARKS.iter().any(|mark| text.contains(mark)))
}

fn first_named(files: &[PathBuf], starts: &[&str]) -> Option<usize> {
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    starts.iter().find_map(|start| files.iter().position(|file| name(file).starts_with(start)))
}

fn text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// The files that no other imports or names.
fn unused(files: &[PathBuf], texts: &[String]) -> Vec<usize> {
    let is_used = |index: usize| {
        let stem = files[index].file_stem().unwrap_or_default();
        let names_it =
            |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| stem == word);
        texts.iter().enumerate().any(|(other, text)| other != index && names_it(text))
    };
    (0..files.len()).filter(|&index| !is_used(index)).collect()
}
