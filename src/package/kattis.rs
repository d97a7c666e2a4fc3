//! Reads a package's `problem.yaml`.
//!
//! Real packages mix the two layouts, so each name is accepted whichever version the package claims.

use std::path::{Path, PathBuf};

use super::cases::{self, TestCase};
use super::constants::Constants;
use super::yaml::{Yaml, read_settings};
use crate::base::error::{Error, Result};
use crate::base::text::{quoted, same_name};

const NEWEST_VERSION: &str = "2025-09";
const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=1e6;

pub(crate) struct Package {
    /// The folder's name, which is the problem's short name.
    pub name: String,
    pub cases: Vec<TestCase>,
    /// Samples that are only shown in the statement, and have no input to run.
    pub without_input: Vec<String>,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In MiB.
    pub memory_limit: Option<u64>,
    /// How many passes a case may take.
    pub passes: usize,
    pub(super) folder: PathBuf,
    pub(super) constants: Constants,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self> {
        let real = folder.canonicalize().map_err(|error| Error::io("read", folder, &error))?;
        if !real.is_dir() {
            return Err(Error::in_file(
                folder,
                "a package is a folder that holds problem.yaml; unpack an archive first",
            ));
        }
        let path = folder.join("problem.yaml");
        if !path.exists() {
            return Err(Error::in_file(folder, "this is no problem package: it has no problem.yaml"));
        }
        let settings = Yaml::read(&path)?;
        if settings.is_empty() {
            return Err(Error::in_file(&path, "the file is empty"));
        }
        check_version(&settings)?;
        let is_multi_pass = kinds(&path, &settings)?.iter().any(|kind| same_name(kind, "multi-pass"));
        let passes = settings.limit("validation_passes", 1..=1000, "a whole number from 1 to 1000")?;
        let time_limit = settings.limit("time_limit", SECONDS, "a number of seconds above 0")?;
        let constants = Constants::of(&settings);
        let (cases, without_input) = cases::find(folder, &settings, &constants)?;
        Ok(Self {
            name: real.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            cases,
            without_input,
            time_limit: if time_limit.is_some() { time_limit } else { domjudge_time_limit(folder)? },
            memory_limit: settings.limit("memory", 1..=1 << 24, "a whole number of MiB above 0")?,
            passes: passes.unwrap_or(if is_multi_pass { 2 } else { 1 }),
            folder: folder.to_owned(),
            constants,
        })
    }
}

/// The words of `type` and `validation`, which must include `interactive`.
fn kinds(path: &Path, settings: &Yaml) -> Result<Vec<String>> {
    let nodes: Vec<_> = ["validation", "type"].iter().filter_map(|key| settings.get(key)).collect();
    let mut kinds = Vec::new();
    for node in &nodes {
        let words = settings.words(node)?;
        if words.iter().any(|word| word.contains(['“', '”', '‘', '’'])) {
            return Err(settings.error(node, "curly quotes; use straight ones, or none"));
        }
        kinds.extend(words.iter().flat_map(|word| word.split([',', ' '])).map(str::to_owned));
    }
    if kinds.iter().any(|kind| same_name(kind, "interactive")) {
        return Ok(kinds);
    }
    let message =
        "this problem is not interactive: expected `type: interactive` or `validation: custom interactive`";
    match nodes.first() {
        Some(node) => Err(settings.error(node, message)),
        None => Err(Error::in_file(path, message)),
    }
}

/// The legacy layout has no time limit, so contests keep one in a file of DOMjudge's.
fn domjudge_time_limit(folder: &Path) -> Result<Option<f64>> {
    let [plain, ini] = [".timelimit", "domjudge-problem.ini"].map(|name| folder.join(name));
    if let Ok(text) = read_settings(&plain) {
        return Ok(Some(seconds_in(&plain, &text)?));
    }
    for line in read_settings(&ini).unwrap_or_default().lines() {
        if let Some((key, value)) = line.split_once('=')
            && same_name(key, "timelimit")
        {
            return Ok(Some(seconds_in(&ini, &value.replace(['\'', '"'], ""))?));
        }
    }
    Ok(None)
}

fn seconds_in(path: &Path, text: &str) -> Result<f64> {
    match text.trim().parse() {
        Ok(seconds) if SECONDS.contains(&seconds) => Ok(seconds),
        _ => Err(Error::in_file(
            path,
            format!("the time limit {} is no number of seconds above 0", quoted(text)),
        )),
    }
}

/// Versions are named by year and month, and so sort as text.
fn check_version(settings: &Yaml) -> Result<()> {
    let Some(node) = settings.get("problem_format_version") else { return Ok(()) };
    let Some(date) = node.text().unwrap_or_default().get(..7) else { return Ok(()) };
    if date.starts_with(|c: char| c.is_ascii_digit()) && date > NEWEST_VERSION {
        let message = format!("this version is newer than {NEWEST_VERSION}, the newest that toolkit reads");
        return Err(settings.error(node, message));
    }
    Ok(())
}
