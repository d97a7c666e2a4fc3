//! DOMjudge's `runpipe` logs: counted chunks of bytes, where `>` is the jury and `<` the solver.

use super::document::{Collector, Document, check_count};
use crate::base::error::Result;
use crate::transcript::{Events, Kind};

const CUT_OFF: &str = "the file is cut off in the middle of this record";

/// Whether the file starts like `[  0.007s/`.
pub(super) fn starts(document: &Document) -> bool {
    let mut header = Cursor(document.bytes.trim_ascii_start());
    header.time().is_some()
}

/// How a log ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LogEnd {
    Whole,
    /// DOMjudge kept only so many bytes of it, and said so on a last line.
    Truncated,
}

/// Takes the line `[output storage truncated after N B]` off the end, with the line break before it.
pub(super) fn take_ending(document: &mut Document) -> LogEnd {
    let Some(last) = document.lines().filter(|line| !line.is_blank()).last() else { return LogEnd::Whole };
    let text = last.text().trim();
    if !text.starts_with("[output storage truncated after ") || !text.ends_with(" B]") {
        return LogEnd::Whole;
    }
    let before = &document.bytes[..last.offset];
    let kept = before.strip_suffix(b"\r\n").or(before.strip_suffix(b"\n")).unwrap_or(before);
    document.bytes.truncate(kept.len());
    LogEnd::Truncated
}

pub(super) fn read(document: &Document, end: LogEnd) -> Result<Events> {
    // The counts don't allow for what an editor or git adds to each line: a CR, or spaces too.
    let repaired = |trim: fn(&[u8]) -> &[u8]| {
        let mut bytes = Vec::with_capacity(document.bytes.len());
        for line in document.lines() {
            bytes.extend_from_slice(trim(line.bytes));
            bytes.push(b'\n');
        }
        if !document.bytes.ends_with(b"\n") {
            bytes.pop();
        }
        read_records(&Document { path: document.path, bytes }, Gaps::Allowed, end)
    };
    if let Ok(events) = read_records(document, Gaps::Refused, end) {
        return Ok(events);
    }
    match repaired(|line| line) {
        Ok(events) => Ok(events),
        Err(error) => repaired(<[u8]>::trim_ascii_end).or(Err(error)),
    }
}

/// Whether white space may stand between records.
#[derive(PartialEq)]
enum Gaps {
    Allowed,
    Refused,
}

fn read_records(document: &Document, gaps: Gaps, end: LogEnd) -> Result<Events> {
    let mut collector = Collector::default();
    let mut pass = PassLines::default();
    let mut rest = &document.bytes[..];
    let (mut last_record, mut is_mid_line) = (0, false);
    loop {
        // A gap in the middle of a line means that a count has swallowed the wrong bytes.
        if gaps == Gaps::Allowed && (!is_mid_line || rest.trim_ascii_start().is_empty()) {
            rest = rest.trim_ascii_start();
        }
        if rest.is_empty() {
            break;
        }
        last_record = document.bytes.len() - rest.len();
        let at = |cause: String| document.error(last_record, cause);
        let (side, chunk) = match record(&mut rest) {
            Ok(record) => record,
            Err(cause) if cause == CUT_OFF && end == LogEnd::Truncated => break,
            Err(cause) => return Err(at(cause)),
        };
        is_mid_line = chunk.is_some_and(|chunk| !chunk.ends_with(b"\n"));
        // Logs of several passes, joined: a side speaks again after its end of file.
        if pass.ended[side] && chunk.is_some() {
            std::mem::take(&mut pass).finish(&mut collector).map_err(at)?;
            collector.push(Kind::NextPass, b"").map_err(at)?;
        }
        match chunk {
            Some(chunk) => pass.add(side, chunk).map_err(at)?,
            None => pass.ended[side] = true,
        }
    }
    if end == LogEnd::Truncated {
        pass.drop_unended_line();
    }
    pass.finish(&mut collector).map_err(|cause| document.error(last_record, cause))?;
    Ok(collector.events)
}

const SIDES: [Kind; 2] = [Kind::Jury, Kind::Solver];

/// Takes one record off `rest`: an index into [`SIDES`], and a chunk or `None` for end of file.
fn record<'a>(rest: &mut &'a [u8]) -> Result<(usize, Option<&'a [u8]>), String> {
    let mut cursor = Cursor(rest);
    let Some((size, mark)) = cursor.header() else {
        let is_cut_off = cursor.0.trim_ascii().is_empty();
        return Err(
            if is_cut_off { CUT_OFF } else { "expected a header such as `[  0.007s/6]<: `" }.to_owned()
        );
    };
    let side = usize::from(matches!(mark, b'<' | b'['));
    if matches!(mark, b'[' | b']') {
        *rest = cursor.0;
        return Ok((side, None));
    }
    let (chunk, after) = cursor.0.split_at_checked(size).ok_or(CUT_OFF)?;
    *rest = match after {
        [] => after,
        [b'\n', after @ ..] => after,
        // An editor has dropped the empty line that ends the record.
        [b'[', ..] if chunk.ends_with(b"\n") => after,
        _ => return Err(format!("this record does not end after its {size} bytes; was the log edited?")),
    };
    Ok((side, Some(chunk)))
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first()?;
        if !bytes.contains(&first) {
            return None;
        }
        self.0 = rest;
        Some(first)
    }

    fn number(&mut self) -> Option<usize> {
        let (digits, rest) = self.0.split_at(self.0.iter().take_while(|it| it.is_ascii_digit()).count());
        let number = str::from_utf8(digits).ok()?.parse().ok()?;
        self.0 = rest;
        Some(number)
    }

    fn time(&mut self) -> Option<()> {
        self.one_of(b"[")?;
        self.0 = self.0.trim_ascii_start();
        self.number()?;
        self.one_of(b".")?;
        self.number()?;
        self.one_of(b"sS").map(drop)
    }

    /// The size, and the mark that says who spoke or who ended.
    fn header(&mut self) -> Option<(usize, u8)> {
        self.time()?;
        self.one_of(b"/")?;
        let size = self.number()?;
        self.one_of(b"]")?;
        let mark = self.one_of(b"<>[]")?;
        if matches!(mark, b'<' | b'>') {
            self.one_of(b":")?;
            self.one_of(b" \t")?;
        }
        Some((size, mark))
    }
}

/// Chunks joined into lines. A line takes its turn where it starts, since the other side may
/// reply before the newline is sent.
#[derive(Default)]
struct PassLines {
    said: [Vec<u8>; 2],
    ended: [bool; 2],
    /// The side of each line.
    turns: Vec<u8>,
}

impl PassLines {
    fn add(&mut self, side: usize, chunk: &[u8]) -> Result<(), String> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            if self.said[side].last().is_none_or(|&last| last == b'\n') {
                check_count(self.turns.len())?;
                self.turns.push(side as u8);
            }
            self.said[side].extend_from_slice(piece);
        }
        Ok(())
    }

    /// The rest of the last line may lie beyond a cut, and half a query would read as another.
    fn drop_unended_line(&mut self) {
        let Some(&side) = self.turns.last() else { return };
        if !self.said[usize::from(side)].ends_with(b"\n") && !self.ended[usize::from(side)] {
            self.turns.pop();
        }
    }

    fn finish(self, collector: &mut Collector) -> Result<(), String> {
        let mut lines = self.said.each_ref().map(|said| said.split(|&byte| byte == b'\n'));
        for side in self.turns.into_iter().map(usize::from) {
            collector.push(SIDES[side], lines[side].next().unwrap_or_default())?;
        }
        Ok(())
    }
}
