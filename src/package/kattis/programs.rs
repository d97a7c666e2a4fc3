//! Where a package keeps its validator and its grader.

use std::path::{Path, PathBuf};

use super::data_folder::has_allowed_name;
use crate::base::error::{Error, Result};
use crate::base::paths::{files_under, has_suffix, shown};
use crate::package::constants::Constants;
use crate::package::model::InputValidator;
use crate::package::source::{ProgramSource, is_script};
use crate::project::build::Language;

pub(super) fn validator(package: &Path, constants: &Constants) -> Result<ProgramSource> {
    let folders = ["output_validator", "output_validators"].map(|name| package.join(name));
    let Some(folder) = folders.iter().find(|folder| folder.exists()) else {
        return Err(Error::in_file(
            package,
            "the package has no output_validator or output_validators folder",
        ));
    };
    only_program(package, folder, "validator", constants)
}

/// Each file or folder under `input_validators/` is one, but for a header that the others include.
pub(super) fn input_validators(package: &Path, constants: &Constants) -> Result<Vec<InputValidator>> {
    let mut validators = Vec::new();
    for folder in ["input_validators", "input_format_validators"].map(|name| package.join(name)) {
        if !folder.is_dir() {
            continue;
        }
        let is_no_program =
            |file: &Path| [".h", ".hpp", ".md", ".txt", ".pyc"].iter().any(|it| has_suffix(file, it));
        let files = files_under(&folder, &|file| has_allowed_name(file) && !is_no_program(file))?;
        let mut names: Vec<_> = files.iter().filter_map(|file| file.iter().next()).collect();
        names.dedup();
        for name in names {
            let mut source = ProgramSource::at(package, &folder.join(name))?;
            source.constants = constants.clone();
            validators.push(InputValidator { source, good_exit: Some(42) });
        }
    }
    Ok(validators)
}

pub(super) fn grader(package: &Path, constants: &Constants) -> Result<ProgramSource> {
    let folder = package.join("graders");
    if !folder.exists() {
        return Err(Error::in_file(package, "a group has `grading: custom`, but there is no graders folder"));
    }
    only_program(package, &folder, "grader", constants)
}

fn only_program(package: &Path, folder: &Path, role: &str, constants: &Constants) -> Result<ProgramSource> {
    let mut source = ProgramSource::at(package, &innermost(folder, role)?)?;
    source.constants = constants.clone();
    Ok(source)
}

/// Goes down through folders that hold nothing but one program's folder.
fn innermost(folder: &Path, role: &str) -> Result<PathBuf> {
    let is_code = |path: &Path| {
        Language::of(path).is_some() || is_script(path.file_name().unwrap_or_default().as_ref())
    };
    let mut code = files_under(folder, &is_code)?;
    if code.is_empty() {
        // The project may have a command for its language.
        code = files_under(folder, &|_| true)?;
    }
    let Some(top) = code.iter().filter_map(|file| file.parent()).min_by_key(|it| it.components().count())
    else {
        let cause = format!("no {role} is here: no `run` or `build` script, and no known source file");
        return Err(Error::in_file(folder, cause));
    };
    if let Some(other) = code.iter().find(|file| !file.starts_with(top)) {
        let (one, other) = (shown(top), shown(other.parent().unwrap_or(other)));
        return Err(Error::in_file(
            folder,
            format!("a problem has one {role}, but here are {one} and {other}"),
        ));
    }
    Ok(folder.components().chain(top.components()).collect())
}
