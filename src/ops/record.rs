//! Decides what `record` runs and where each transcript goes.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::report::Report;
use super::runner::Runner;
use super::save::save;
use crate::base::error::{Error, Result};
use crate::base::output::{Destination, Overwrite};
use crate::base::paths::{PROJECT_FILE, is_ron, portable, ron_files, shown};
use crate::transcript::{CaseFile, CaseSpec, TRANSCRIPT};

pub(crate) const FIXTURES: &str = "fixtures";
pub(crate) const TRANSCRIPTS: &str = "transcripts";

/// A fixture, and the file that its transcript goes to.
pub(crate) struct RecordJob {
    pub fixture: PathBuf,
    pub output: PathBuf,
    /// The folder that was given for it; `None` if the file itself was named.
    pub folder: Option<PathBuf>,
    /// Whether only the fixture's last name chose the output, so that another fixture may lead there too.
    pub is_ambiguous: bool,
}

impl RecordJob {
    /// What the transcript is to say of its fixture, where its own path doesn't tell.
    pub fn origin(&self) -> Option<String> {
        let is_in_a_folder = self.fixture.parent().is_some_and(|folder| folder.file_name().is_some());
        if self.is_ambiguous && is_in_a_folder {
            Some(portable(shown(&self.fixture).trim_start_matches("./")))
        } else {
            None
        }
    }

    pub fn claim(&self, case: &Case, overwrite: Overwrite) -> Result<Destination> {
        if self.is_ambiguous
            && overwrite == Overwrite::OwnOutput
            && let Ok(CaseFile { stored: earlier, .. }) = CaseFile::load(&self.output)
            && earlier.fixture != self.origin()
            && !is_same_case(&earlier.case, &case.spec)
        {
            let cause = "this is the transcript of another fixture, so it is left alone; \
                         give -o another file, or --force to replace it";
            return Err(Error::in_file(&self.output, cause));
        }
        match &self.folder {
            Some(folder) => Destination::claim_in(folder, &self.output, TRANSCRIPT, overwrite),
            None => Destination::claim(&self.output, TRANSCRIPT, overwrite),
        }
    }
}

fn is_same_case(recorded: &CaseSpec, fixture: &CaseSpec) -> bool {
    let (one, other) = (&recorded.instance, &fixture.instance);
    (&recorded.problem, &recorded.input, one.seed) == (&fixture.problem, &fixture.input, other.seed)
        && (other.secret.is_none() || one.secret == other.secret)
}

pub(crate) fn record(
    case: &Case,
    runner: &Runner,
    origin: Option<String>,
    output: &Destination,
) -> Result<Report> {
    let (solver, note) = runner.solver_for(case)?;
    let mut report = runner.play(case, &runner.jury_for(case)?, &solver)?.with_notes(note);
    report.run.transcript.fixture = origin;
    save(Report { input: None, ..report.expecting(case.file.stored.expect) }, output)
}

/// `output` is a file for one fixture, and a folder for several.
pub(crate) fn plan(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<RecordJob>> {
    let mut jobs = Vec::new();
    for path in paths {
        let mut add = |fixture: PathBuf, name: &Path| {
            let is_ambiguous = output.is_none() && mirrored(&fixture).is_none();
            let (folder, name) = match output {
                Some(file) if paths.len() == 1 && !path.is_dir() && !file.is_dir() => {
                    return jobs.push(RecordJob {
                        fixture,
                        output: file.to_owned(),
                        folder: None,
                        is_ambiguous: false,
                    });
                }
                Some(folder) => (folder.to_owned(), name.to_owned()),
                None => mirrored(&fixture).unwrap_or_else(|| (TRANSCRIPTS.into(), name.to_owned())),
            };
            jobs.push(RecordJob {
                fixture,
                output: as_stored(folder.join(name)),
                folder: Some(folder),
                is_ambiguous,
            });
        };
        if path.is_dir() {
            fixtures_in(path)?.iter().for_each(|name| add(path.join(name), name));
        } else {
            add(path.clone(), Path::new(path.file_name().unwrap_or_default()));
        }
    }
    if let Some(file) = output
        && jobs.len() > 1
        && is_ron(file)
        && !file.is_dir()
    {
        return Err(Error::in_file(
            file,
            format!("one file can't hold {} transcripts; give -o a folder", jobs.len()),
        ));
    }
    let mut by_output: Vec<&RecordJob> = jobs.iter().collect();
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
    match suite_above() {
        Some(root) if !Path::new(folder).exists() => {
            Err(Error::new(format!("there is no {folder}/ here; run this in {}", root.display())))
        }
        _ => Ok(()),
    }
}

/// The files of a folder, which must have some.
pub(crate) fn fixtures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = ron_files(folder)?;
    if names.is_empty() { Err(Error::in_file(folder, "the folder has no .ron files")) } else { Ok(names) }
}

/// `a/fixtures/b.ron` is recorded as `b.ron` in the folder `a/transcripts`.
fn mirrored(fixture: &Path) -> Option<(PathBuf, PathBuf)> {
    if let Some(folder) = fixture.ancestors().skip(1).find(|folder| folder.ends_with(FIXTURES)) {
        return Some((folder.with_file_name(TRANSCRIPTS), fixture.strip_prefix(folder).ok()?.to_owned()));
    }
    // It may have been named from inside the fixtures.
    let root = suite_above()?;
    let [fixture, fixtures] = [fixture, &root.join(FIXTURES)].map(|path| path.canonicalize().ok());
    Some((root.join(TRANSCRIPTS), fixture?.strip_prefix(fixtures?).ok()?.to_owned()))
}

/// A transcript that is kept compressed stays so, or the case would have two files.
fn as_stored(transcript: PathBuf) -> PathBuf {
    let compressed = transcript.with_added_extension("gz");
    if compressed.is_file() && !transcript.exists() { compressed } else { transcript }
}

/// The problem's name, made fit to start a file's.
pub(crate) fn name_stem(case: &CaseSpec) -> String {
    case.problem_name().unwrap_or("run").replace(|c: char| !c.is_alphanumeric(), "-")
}

/// A file name that says which case it is: `shuffle-n30000-random-seed1.ron`.
pub(crate) fn default_name(case: &CaseSpec) -> PathBuf {
    let (instance, mut name) = (&case.instance, name_stem(case));
    if let Some(n) = instance.n {
        name += &format!("-n{n}");
    }
    if instance.adaptive {
        name += "-adaptive";
    }
    if let Some(shape) = &instance.shape {
        name += &format!("-{shape}");
    }
    if let Some(seed) = instance.seed {
        name += &format!("-seed{seed}");
    }
    (name + ".ron").into()
}
