//! What `problem.yaml` says of the kind of problem and of its time limit.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::text::{quoted, same_name};
use crate::package::model::{PackageFormat, SECONDS};
use crate::package::timing::TimeRule;
use crate::package::yaml::{Yaml, read_settings};
use crate::transcript::Objective;

const NEWEST_VERSION: &str = "2025-09";
const SOME_SECONDS: &str = "a number of seconds above 0";

/// The words of `type` and `validation`.
pub(super) struct Kinds(Vec<String>);

impl Kinds {
    pub fn of(settings: &Yaml) -> Result<Self> {
        let nodes: Vec<_> = ["validation", "type"].iter().filter_map(|key| settings.get(key)).collect();
        let mut kinds = Self(Vec::new());
        for node in &nodes {
            let words = settings.words(node)?;
            if words.iter().any(|word| word.contains(['“', '”', '‘', '’'])) {
                return Err(settings.error(node, "curly quotes; use straight ones, or none"));
            }
            kinds.0.extend(words.iter().flat_map(|word| word.split([',', ' '])).map(str::to_owned));
        }
        if kinds.has("interactive") || kinds.has("multi-pass") {
            return Ok(kinds);
        }
        let message = "this problem is not interactive: expected `type: interactive`, `type: multi-pass` or `validation: custom interactive`";
        match nodes.first() {
            Some(node) => Err(settings.error(node, message)),
            None => Err(Error::in_file(settings.path(), message)),
        }
    }

    pub fn has(&self, kind: &str) -> bool {
        self.0.iter().any(|word| same_name(word, kind))
    }
}

/// A package that names no version is legacy, unless it gives its kind in the newer way.
pub(super) fn format(settings: &Yaml) -> Result<PackageFormat> {
    let Some(node) = settings.get("problem_format_version") else {
        return Ok(if settings.get("validation").is_some() {
            PackageFormat::KattisLegacy
        } else {
            PackageFormat::Kattis2025
        });
    };
    let version = node.text().unwrap_or_default();
    if !version.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(if version == "draft" { PackageFormat::Kattis2025 } else { PackageFormat::KattisLegacy });
    }
    // Versions are named by year and month, and so sort as text.
    if version.get(..7).is_some_and(|date| date > NEWEST_VERSION) {
        let message = format!("this version is newer than {NEWEST_VERSION}, the newest that toolkit reads");
        return Err(settings.error(node, message));
    }
    Ok(PackageFormat::Kattis2025)
}

pub(super) fn objective(settings: &Yaml) -> Option<Objective> {
    match settings.get("grading").or(settings.get("scoring"))?.get("objective")?.text()? {
        "min" => Some(Objective::Min),
        _ => None,
    }
}

pub(super) fn time_rule(settings: &Yaml, format: PackageFormat) -> Result<TimeRule> {
    const FACTOR: &str = "a number from 1 up";
    let multipliers = settings.get("limits").and_then(|limits| limits.get("time_multipliers"));
    let factor = |key, legacy_key| match multipliers.and_then(|all| all.get(key)) {
        Some(node) => settings.number_at(Some(node), key, 1.0..=1e6, FACTOR),
        None => settings.limit(legacy_key, 1.0..=1e6, FACTOR),
    };
    let (headroom, margin) = if format == PackageFormat::KattisLegacy { (5.0, 2.0) } else { (2.0, 1.5) };
    Ok(TimeRule {
        headroom: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(headroom),
        margin: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(margin),
        binds_a_given_limit: format == PackageFormat::Kattis2025
            && settings.limit("time_limit", SECONDS, SOME_SECONDS)?.is_some(),
        resolution: settings.limit("time_resolution", SECONDS, SOME_SECONDS)?.unwrap_or(1.0),
    })
}

pub(super) fn time_limit(folder: &Path, settings: &Yaml) -> Result<Option<f64>> {
    match settings.limit("time_limit", SECONDS, SOME_SECONDS)? {
        None => domjudge_time_limit(folder),
        given => Ok(given),
    }
}

pub(super) fn validation_time(settings: &Yaml) -> Result<Option<f64>> {
    settings.limit("validation_time", SECONDS, SOME_SECONDS)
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
