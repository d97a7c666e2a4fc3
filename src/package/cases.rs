//! A package's test cases, each with the arguments that its group gives the validator.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::constants::Constants;
use super::yaml::{Yaml, read_settings};
use crate::base::error::{Error, Result};
use crate::base::paths::{files_under, has_suffix};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const ARGUMENT_KEYS: [&str; 3] = ["output_validator_args", "output_validator_flags", "validator_flags"];

pub(crate) struct TestCase {
    /// Its path under `data/`, with no extension, such as `secret/small/01`.
    pub name: PathBuf,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// What the validator gets after the feedback folder.
    pub arguments: Vec<String>,
}

/// The cases in order, and the names of those that have no input.
pub(super) fn find(
    package: &Path,
    settings: &Yaml,
    constants: &Constants,
) -> Result<(Vec<TestCase>, Vec<String>)> {
    let data = package.join("data");
    let for_all = arguments_in(settings)?.unwrap_or_default();
    let is_case_file = |path: &Path| {
        [".in", ".ans", ".interaction"].iter().any(|suffix| has_suffix(path, suffix))
            && !path.ancestors().any(|folder| has_suffix(folder, ".files"))
    };
    let (mut cases, mut without_input) = (Vec::new(), BTreeSet::new());
    for group in ["sample", "secret"].map(Path::new) {
        if !data.join(group).exists() {
            continue;
        }
        for file in files_under(&data.join(group), &is_case_file)? {
            let file = group.join(file);
            let (name, path) = (file.with_extension(""), data.join(&file));
            if !has_suffix(&file, ".in") {
                without_input.insert(name);
                continue;
            }
            let answer = path.with_extension("ans");
            let answer = if answer.is_symlink() || answer.exists() { Some(answer) } else { None };
            // A link that leads nowhere is better found now than after the other cases have run.
            for needed in answer.iter().chain([&path]) {
                needed.metadata().map_err(|error| Error::io("read", needed, &error))?;
            }
            let arguments = [for_all.clone(), nearest_arguments(&data, &file, constants)?].concat();
            cases.push(TestCase { name, input: path, answer, arguments });
        }
    }
    if cases.is_empty() {
        return Err(Error::in_file(package, "the package has no .in file under data/sample or data/secret"));
    }
    for case in &cases {
        without_input.remove(&case.name);
    }
    Ok((cases, without_input.iter().map(|name| name.to_string_lossy().into_owned()).collect()))
}

/// The arguments in the case's own settings, else in those of the nearest group that has any.
fn nearest_arguments(data: &Path, input: &Path, constants: &Constants) -> Result<Vec<String>> {
    let groups = input.ancestors().skip(1).flat_map(|group| GROUP_FILES.map(|name| group.join(name)));
    for path in [input.with_extension("yaml")].into_iter().chain(groups).map(|file| data.join(file)) {
        if !path.is_file() {
            continue;
        }
        let settings = Yaml::parse(&path, &constants.fill(&read_settings(&path)?))?;
        if let Some(arguments) = arguments_in(&settings)? {
            return Ok(arguments);
        }
    }
    Ok(Vec::new())
}

fn arguments_in(settings: &Yaml) -> Result<Option<Vec<String>>> {
    match ARGUMENT_KEYS.iter().find_map(|key| settings.get(key)) {
        Some(node) => Ok(Some(settings.words(node)?)),
        None => Ok(None),
    }
}
