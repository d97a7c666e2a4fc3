//! A foreign file as lines with places, and the bounds on what is taken from it.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::input::{decode_text, to_utf8};
use crate::base::limits::{CONVERSATION_BYTES, CONVERSATION_LINES, MIB, WIRE_LINE_BYTES};
use crate::base::place::Place;
use crate::base::text::first_mark;
use crate::transcript::{Event, Events, Kind};

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct FileLine<'a> {
    /// Where it starts in the file.
    pub offset: usize,
    /// Without its line ending.
    pub bytes: &'a [u8],
}

impl<'a> FileLine<'a> {
    /// Empty if the line is not UTF-8.
    pub fn text(self) -> &'a str {
        str::from_utf8(self.bytes).unwrap_or_default()
    }

    pub fn is_blank(self) -> bool {
        first_mark(self.bytes).is_none() || str::from_utf8(self.bytes).is_ok_and(|it| it.trim().is_empty())
    }
}

impl<'a> Document<'a> {
    pub fn new(path: &'a Path, bytes: Vec<u8>) -> Result<Self> {
        let mut bytes = to_utf8(path, bytes)?;
        // DOS ends a file with Ctrl-Z, and the old Mac ends a line with CR.
        if bytes.ends_with(b"\n\x1a") {
            bytes.pop();
        }
        if !bytes.contains(&b'\n') {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        let mut document = Self { path, bytes };
        document.take_off_the_fence();
        if document.lines().all(FileLine::is_blank) {
            return Err(Error::in_file(path, "the file is empty"));
        }
        // The first marker alone could be a jury that says "<<<<<<".
        let mut from_marker = document.lines().skip_while(|line| !line.bytes.starts_with(b"<<<<<<<"));
        if let Some(marker) = from_marker.next()
            && from_marker.any(|line| line.bytes.trim_ascii() == b"=======")
        {
            return Err(document.error(marker.offset, "a merge conflict marker; resolve the conflict first"));
        }
        drop(from_marker);
        Ok(document)
    }

    /// Drops a Markdown code fence that stands around the whole text. Lines keep their numbers.
    fn take_off_the_fence(&mut self) {
        let is_fence = |line: &FileLine| ["```", "~~~"].iter().any(|fence| line.text().starts_with(fence));
        let filled = || self.lines().filter(|line| !line.is_blank());
        let (Some(first), Some(last)) = (filled().next(), filled().last()) else { return };
        if is_fence(&first) && is_fence(&last) && filled().filter(is_fence).count() == 2 {
            let (opening, end) = (first.offset..first.offset + first.bytes.len(), last.offset);
            self.bytes.truncate(end);
            self.bytes.drain(opening);
        }
    }

    /// The text without the invisible characters that come along from a web page or a PDF.
    pub fn into_prose(self) -> Result<Self> {
        let mut text = decode_text(self.path, self.bytes)?;
        if !text.is_ascii() {
            let plain = |c: char| match c {
                '\u{200b}' | '\u{feff}' => None,
                _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
                _ => Some(c),
            };
            text = text.chars().filter_map(plain).collect();
        }
        Ok(Self { path: self.path, bytes: text.into_bytes() })
    }

    pub fn lines(&self) -> impl Iterator<Item = FileLine<'_>> + Clone {
        self.bytes.split_inclusive(|&byte| byte == b'\n').scan(0, |next, whole| {
            let offset = std::mem::replace(next, *next + whole.len());
            let bytes = whole.strip_suffix(b"\n").unwrap_or(whole);
            Some(FileLine { offset, bytes: bytes.strip_suffix(b"\r").unwrap_or(bytes) })
        })
    }

    /// An error that marks the rest of the line from `offset`.
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        let start = String::from_utf8_lossy(&self.bytes[..offset]).len();
        let text = String::from_utf8_lossy(&self.bytes);
        Error::at(Place::new(self.path, &text, start..text.len()), message)
    }
}

/// Events that are known to fit in a transcript that can be read back.
#[derive(Default)]
pub(super) struct Collector {
    pub events: Events,
    stored_size: usize,
}

impl Collector {
    pub fn push(&mut self, kind: Kind, line: &[u8]) -> Result<(), String> {
        check_count(self.events.len())?;
        if line.len() > WIRE_LINE_BYTES {
            return Err(format!("a line is longer than the limit of {} MiB", WIRE_LINE_BYTES / MIB));
        }
        self.stored_size += Event { kind, line }.stored_size();
        if self.stored_size > CONVERSATION_BYTES {
            return Err(format!(
                "the conversation is larger than the limit of {} MiB",
                CONVERSATION_BYTES / MIB
            ));
        }
        self.events.push(kind, line);
        Ok(())
    }
}

/// Refuses one more line after `count` of them.
pub(super) fn check_count(count: usize) -> Result<(), String> {
    if count >= CONVERSATION_LINES {
        return Err(format!("the conversation has more lines than the limit of {CONVERSATION_LINES}"));
    }
    Ok(())
}
