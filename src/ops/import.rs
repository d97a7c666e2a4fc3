//! Other tools' logs and samples into transcripts, and back.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::save::check_target;
use crate::base::error::{Error, Result};
use crate::base::input::{read_bytes, read_stream};
use crate::project::Project;
use crate::transcript::foreign::{self, Format, Hints, Order};
use crate::transcript::{Events, Kind, Transcript};

pub(crate) struct Request {
    /// `-` is standard input.
    pub input: PathBuf,
    pub output: PathBuf,
    pub format: Option<Format>,
    pub first: Option<Kind>,
    /// The fields that the log itself can't give, such as the problem's name.
    pub header: Transcript,
    pub force: bool,
}

pub(crate) struct Import {
    pub format: Format,
    pub order: Option<Order>,
    pub transcript: Transcript,
    pub output: PathBuf,
}

pub(crate) fn import(request: Request, project: &Project) -> Result<Import> {
    let Request { input, output, format, first, mut header, force } = request;
    if let Some(entry) = header.outside.as_deref().and_then(|name| project.interactor(name)) {
        header.budget = header.budget.or(entry.budget);
        header.query_prefix = header.query_prefix.or(entry.query_prefix.clone());
    }
    let mut case = Case::new(header)?;
    let (name, bytes) = match Path::new("standard input") {
        name if input == Path::new("-") => (name, read_stream(name, std::io::stdin().lock(), 0)?),
        _ => (input.as_path(), read_bytes(&input)?),
    };
    let imported = foreign::read(name, bytes, format, Hints { has_rules: case.builtin.is_some(), first })?;
    check_target(&output, force)?;

    // A log doesn't say how its run ended, so the verdict is left to `check`.
    case.file.queries = Some(case.rules().judge(&imported.events, None, None).queries);
    let transcript = Transcript { events: imported.events, ..case.file };
    transcript.save(&output)?;
    Ok(Import { format: imported.format, order: imported.order, transcript, output })
}

/// The conversation in the file at `path`, as `write` spells it.
pub(crate) fn export(path: &Path, write: fn(&Events) -> Option<Vec<u8>>) -> Result<Vec<u8>> {
    let events = Case::load(path)?.file.events;
    if events.is_empty() {
        return Err(Error::in_file(
            path,
            "the file has no events, so there is nothing to export; record it first",
        ));
    }
    write(&events).ok_or_else(|| {
        let cause = "a sample can't hold this conversation: it has bytes that are not plain text, \
                     or lines that would be read as layout; use --format interaction";
        Error::in_file(path, cause)
    })
}
