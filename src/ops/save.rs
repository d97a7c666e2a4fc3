//! Writes a run's transcript.

use std::path::Path;

use super::report::Report;
use crate::base::error::Result;
use crate::base::output::Destination;
use crate::base::paths::{has_suffix, without_gz};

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

pub(crate) fn is_unfinished_name(path: &Path) -> bool {
    has_suffix(path, UNFINISHED)
}
