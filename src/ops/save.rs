//! Writes transcripts without ever losing something that can't be made again.

use std::path::{Path, PathBuf};

use super::report::Report;
use crate::base::error::{Error, Result};
use crate::base::output::{check_writable, is_stream};
use crate::base::paths::{has_suffix, without_gz};
use crate::transcript::{Source, is_recorded};

const UNFINISHED: &str = ".unfinished.ron";

/// Fails before the run if its transcript could not go to `path`.
pub(crate) fn check_target(path: &Path, force: bool) -> Result<()> {
    check_writable(path)?;
    if force || is_stream(path) || !path.exists() {
        return Ok(());
    }
    match Source::read(path) {
        Ok(old) if old.text.trim().is_empty() || is_recorded(&old.text) => Ok(()),
        _ => Err(Error::in_file(
            path,
            "this file was not written by toolkit, so it is left alone; --force replaces it",
        )),
    }
}

/// An interrupted run goes beside a finished transcript, not over it.
pub(crate) fn save(report: Report, path: &Path) -> Result<Report> {
    let transcript = &report.run.transcript;
    let has_content = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    let path =
        if transcript.result.unfinished && has_content { unfinished_name(path) } else { path.to_owned() };
    transcript.save(&path)?;
    Ok(Report { output: Some(path), ..report })
}

fn unfinished_name(path: &Path) -> PathBuf {
    without_gz(path).with_extension(&UNFINISHED[1..])
}

pub(crate) fn is_unfinished_name(path: &Path) -> bool {
    has_suffix(path, UNFINISHED)
}
