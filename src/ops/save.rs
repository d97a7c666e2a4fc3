//! Writes a run's transcript.

use std::path::{Path, PathBuf};

use super::report::Report;
use crate::base::error::Result;
use crate::base::output::{Destination, Overwrite, require_writable};
use crate::base::paths::{has_suffix, without_gz};
use crate::transcript::{CaseFile, TRANSCRIPT, Transcript};

const MOST_EARLIER: usize = 100;
const UNFINISHED: &str = ".unfinished.ron";

/// An interrupted run goes beside a finished transcript, not over it.
pub(crate) fn save(report: Report, destination: &Destination) -> Result<Report> {
    let (transcript, path) = (&report.run.transcript, destination.path());
    let has_content = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    let destination = if transcript.result.unfinished && has_content {
        destination.beside(&without_gz(path).with_extension(&UNFINISHED[1..]))?
    } else {
        destination.clone()
    };
    transcript.save(&destination)?;
    Ok(Report { output: Some(destination.path().to_owned()), ..report })
}

/// Writes a failure under the name that is `wanted`, or a numbered one if an earlier failure has that.
pub(crate) fn keep(
    transcript: &Transcript,
    folder: &Path,
    wanted: &Path,
    overwrite: Overwrite,
) -> Result<PathBuf> {
    let mut path = wanted.to_owned();
    let mut number = 1;
    while overwrite == Overwrite::OwnOutput && path.symlink_metadata().is_ok() {
        if path.is_file() && CaseFile::load(&path).is_ok_and(|earlier| earlier.stored == *transcript) {
            return Ok(path);
        }
        number += 1;
        path = numbered(wanted, number);
    }
    transcript.save(&Destination::claim_in(folder, &path, TRANSCRIPT, overwrite)?)?;
    Ok(path)
}

/// `a.ron` is the first, and `a-2.ron` the second.
fn numbered(first: &Path, number: usize) -> PathBuf {
    let stem = first.file_stem().unwrap_or_default().to_string_lossy();
    if number == 1 { first.to_owned() } else { first.with_file_name(format!("{stem}-{number}.ron")) }
}

/// Where a search puts the failure that it finds.
pub(crate) enum FailureFile {
    Named(Destination),
    Default(PathBuf, Overwrite),
}

impl FailureFile {
    /// Fails now, and not after the search, if nothing can be written there.
    pub fn claim(named: Option<&Path>, default: PathBuf, overwrite: Overwrite) -> Result<Self> {
        match named {
            Some(path) => Ok(Self::Named(Destination::claim(path, TRANSCRIPT, overwrite)?)),
            None => require_writable(&default).map(|()| Self::Default(default, overwrite)),
        }
    }

    /// The files that earlier searches may have left there, newest first.
    pub fn earlier(&self) -> Vec<PathBuf> {
        let names: Vec<PathBuf> = match self {
            Self::Named(destination) => vec![destination.path().to_owned()],
            Self::Default(first, _) => {
                (1..=MOST_EARLIER).rev().map(|number| numbered(first, number)).collect()
            }
        };
        names.into_iter().filter(|path| path.is_file()).collect()
    }

    pub fn save(&self, report: Report) -> Result<Report> {
        match self {
            Self::Named(destination) => save(report, destination),
            Self::Default(path, overwrite) => {
                let output = keep(&report.run.transcript, &path.with_file_name("."), path, *overwrite)?;
                Ok(Report { output: Some(output), ..report })
            }
        }
    }
}

pub(crate) fn is_unfinished_name(path: &Path) -> bool {
    has_suffix(path, UNFINISHED)
}
