//! `.interaction` files: `<` starts a line of the jury's, and `>` a line of the solver's.

use super::document::{Collector, Document, FileLine};
use super::marks::NEXT_PASS;
use crate::base::error::Result;
use crate::transcript::{Events, Kind};

/// DMOJ's samples start the solver's lines with this, and leave the jury's bare.
const ARROWS: &[u8] = b">>> ";

pub(super) fn is_in_dmoj_style(document: &Document) -> bool {
    let marked = || document.lines().filter(|line| line.bytes.starts_with(b">"));
    let has_bare_line = document.lines().any(|line| !line.is_blank() && split(line).is_none());
    has_bare_line && marked().next().is_some() && marked().all(|line| line.bytes.starts_with(ARROWS))
}

fn read_dmoj_style(document: &Document) -> Result<Events> {
    let mut collector = Collector::default();
    for line in document.lines().filter(|line| !line.is_blank()) {
        let (kind, text) = match line.bytes.strip_prefix(ARROWS) {
            Some(text) => (Kind::Solver, text),
            None => (Kind::Jury, line.bytes),
        };
        collector.push(kind, text.trim_ascii()).map_err(|cause| document.error(line.offset, cause))?;
    }
    Ok(collector.events)
}

pub(super) fn read(document: &Document) -> Result<Events> {
    if is_in_dmoj_style(document) {
        return read_dmoj_style(document);
    }
    let lines = || document.lines().filter(|line| !line.is_blank());
    // Spaces that all of a side's lines have after the prefix are layout. A solver must not be sent them.
    let margin = |side| {
        let said = lines().filter_map(split).filter(|&(kind, text)| kind == side && !text.is_empty());
        said.map(|(_, text)| text.len() - text.trim_ascii_start().len()).min().unwrap_or(0)
    };
    let (jury_margin, solver_margin) = (margin(Kind::Jury), margin(Kind::Solver));

    let mut collector = Collector::default();
    for line in lines() {
        let Some((kind, text)) = split(line) else {
            let is_last = line.offset + line.bytes.len() == document.bytes.len();
            let message = match line.bytes.trim_ascii() {
                b"-" | b"--" if is_last => "the file is cut off in the middle of `---`",
                _ => "a line starts with < (the jury) or > (the solver), or is --- between passes",
            };
            return Err(document.error(line.offset, message));
        };
        let margin = if kind == Kind::Jury { jury_margin } else { solver_margin };
        let text = text.get(margin..).unwrap_or_default();
        collector.push(kind, text).map_err(|cause| document.error(line.offset, cause))?;
    }
    Ok(collector.events)
}

fn split(line: FileLine<'_>) -> Option<(Kind, &[u8])> {
    let trimmed = match str::from_utf8(line.bytes) {
        Ok(text) => text.trim().as_bytes(),
        Err(_) => line.bytes.trim_ascii(),
    };
    match trimmed {
        [b'<', text @ ..] => Some((Kind::Jury, text)),
        [b'>', text @ ..] => Some((Kind::Solver, text)),
        _ if trimmed == NEXT_PASS.as_bytes() => Some((Kind::NextPass, b"")),
        _ => None,
    }
}

pub(super) fn write(events: &Events) -> Vec<u8> {
    let mut out = Vec::new();
    for event in events.iter() {
        let prefix = match event.kind {
            Kind::Jury => "<",
            Kind::Solver | Kind::Endless => ">",
            Kind::NextPass => NEXT_PASS,
        };
        out.extend_from_slice(prefix.as_bytes());
        out.extend_from_slice(event.line.strip_suffix(b"\r").unwrap_or(event.line));
        out.push(b'\n');
    }
    out
}
