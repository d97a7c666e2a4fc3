//! Decides what `record` runs and where each transcript goes.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::report::Report;
use super::run::Runner;
use super::save::{check_target, save};
use crate::base::error::{Error, Result};
use crate::base::paths::{PROJECT_FILE, is_ron, ron_files};
use crate::builtins;
use crate::problem::Builtin;
use crate::transcript::Transcript;

pub(crate) const FIXTURES: &str = "fixtures";
pub(crate) const TRANSCRIPTS: &str = "transcripts";

/// A fixture, and the file that its transcript goes to.
pub(crate) struct Job {
    pub fixture: PathBuf,
    pub output: PathBuf,
}

pub(crate) fn record(case: &Case, runner: &Runner, output: &Path, force: bool) -> Result<Report> {
    check_target(output, force)?;
    let mut report = runner.run(case)?;
    report.expected = case.file.expect;
    report.input = None;
    save(&mut report, output)?;
    Ok(report)
}

/// `output` is a file for one fixture, and a folder for several.
pub(crate) fn plan(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for path in paths {
        let mut add = |fixture: PathBuf, name: &Path| {
            let output = match output {
                Some(file) if paths.len() == 1 && !path.is_dir() && !file.is_dir() => file.to_owned(),
                Some(folder) => as_stored(folder.join(name)),
                None => as_stored(mirrored(&fixture).unwrap_or_else(|| Path::new(TRANSCRIPTS).join(name))),
            };
            jobs.push(Job { fixture, output });
        };
        if path.is_dir() {
            fixtures_in(path)?.iter().for_each(|name| add(path.join(name), name));
        } else {
            add(path.clone(), Path::new(path.file_name().unwrap_or_default()));
        }
    }
    if let Some(file) = output.filter(|&output| jobs.len() > 1 && is_ron(output) && !output.is_dir()) {
        return Err(Error::in_file(
            file,
            format!("one file can't hold {} transcripts; give -o a folder", jobs.len()),
        ));
    }
    let mut by_output: Vec<&Job> = jobs.iter().collect();
    by_output.sort_by_key(|job| &job.output);
    match by_output
        .windows(2)
        .find(|pair| pair[0].output == pair[1].output && pair[0].fixture != pair[1].fixture)
    {
        Some(pair) => Err(Error::in_file(
            &pair[0].output,
            "two fixtures would both be recorded here; record them one by one",
        )),
        None => Ok(jobs),
    }
}

/// The way up to the nearest folder above this one that holds a suite.
pub(crate) fn suite_above() -> Option<PathBuf> {
    let is_suite = |folder: &Path| {
        folder.join(FIXTURES).is_dir()
            && [TRANSCRIPTS, PROJECT_FILE].iter().any(|it| folder.join(it).exists())
    };
    let levels = 1 + std::env::current_dir().ok()?.ancestors().skip(1).position(is_suite)?;
    Some(std::iter::repeat_n("..", levels).collect())
}

/// Fails if `folder` is not here but above, where the command was meant to be run.
pub(crate) fn require_here(folder: &str) -> Result<()> {
    match suite_above().filter(|_| !Path::new(folder).exists()) {
        Some(root) => Err(Error::new(format!("there is no {folder}/ here; run this in {}", root.display()))),
        None => Ok(()),
    }
}

/// The files of a folder, which must have some.
pub(crate) fn fixtures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = ron_files(folder)?;
    if names.is_empty() { Err(Error::in_file(folder, "the folder has no .ron files")) } else { Ok(names) }
}

/// `a/fixtures/b.ron` is recorded as `a/transcripts/b.ron`.
fn mirrored(fixture: &Path) -> Option<PathBuf> {
    if let Some(folder) = fixture.ancestors().skip(1).find(|folder| folder.ends_with(FIXTURES)) {
        return Some(folder.with_file_name(TRANSCRIPTS).join(fixture.strip_prefix(folder).ok()?));
    }
    // It may have been named from inside the fixtures.
    let root = suite_above()?;
    let [fixture, fixtures] = [fixture, &root.join(FIXTURES)].map(|path| path.canonicalize().ok());
    Some(root.join(TRANSCRIPTS).join(fixture?.strip_prefix(fixtures?).ok()?))
}

/// A transcript that is kept compressed stays so, or the case would have two files.
fn as_stored(transcript: PathBuf) -> PathBuf {
    let compressed = transcript.with_added_extension("gz");
    if compressed.is_file() && !transcript.exists() { compressed } else { transcript }
}

/// A size whose transcript can be read on one screen or two.
pub(crate) fn small_size(builtin: &Builtin) -> usize {
    (1..=10).rev().find(|&n| builtin.validate_size(n).is_ok()).unwrap_or(*builtin.rules.sizes().start())
}

/// What bare `record` runs where there is no fixtures folder, with each one's file name.
pub(crate) fn embedded_cases() -> impl Iterator<Item = (Transcript, PathBuf)> {
    builtins::ALL.iter().map(|builtin| {
        let (problem, n) = (Some(builtin.name().to_owned()), Some(small_size(builtin)));
        (
            Transcript { problem, n, seed: Some(1), ..Transcript::default() },
            Path::new(builtin.name()).join("small.ron"),
        )
    })
}

/// The problem's name, made fit to start a file's.
pub(crate) fn name_stem(file: &Transcript) -> String {
    file.problem_name().unwrap_or("run").replace(|c: char| !c.is_alphanumeric(), "-")
}

/// A file name that says which case it is: `shuffle-n30000-random-seed1.ron`.
pub(crate) fn default_name(file: &Transcript) -> PathBuf {
    let parts = [
        Some(name_stem(file)),
        file.n.map(|n| format!("n{n}")),
        file.adaptive.then(|| "adaptive".to_owned()),
        file.shape.clone(),
        file.seed.map(|seed| format!("seed{seed}")),
    ];
    (parts.into_iter().flatten().collect::<Vec<_>>().join("-") + ".ron").into()
}
