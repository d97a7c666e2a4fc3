//! The lines of a conversation, packed into one buffer so that millions stay cheap.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use crate::base::limits::EVENTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Jury,
    Solver,
    /// The start of a solver's line that passed the length limit.
    Endless,
    /// Both programs start again.
    NextPass,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jury => "Jury",
            Self::Solver => "Solver",
            Self::Endless => "Endless",
            Self::NextPass => "NextPass",
        }
    }
}

/// One line of the wire, without its newline. It may hold any other bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event<'a> {
    pub kind: Kind,
    pub line: &'a [u8],
}

/// What happened between two events. All but the last are about pipes, which only an outside jury has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// The line before had no newline, and the other side got it as it was.
    NoNewline,
    /// The line before had no newline, and its writer ended. That is common and harmless, so it is not stored.
    LastLine,
    /// A side closed its output, and stayed.
    JuryCloses,
    SolverCloses,
    /// A model has ended a test that no form ends, as when a game is won.
    TestEnds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Events {
    text: Vec<u8>,
    /// The size limits keep every offset well inside 32 bits.
    ends: Vec<(u32, Kind)>,
    /// Each with the number of events before it.
    marks: Vec<(usize, Mark)>,
}

impl Events {
    /// With room for the events of a file of this size, so that reading it copies nothing twice.
    pub(super) fn for_file_of(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), ends: Vec::with_capacity(bytes / 18), marks: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, kind: Kind, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.ends.push((self.text.len() as u32, kind));
    }

    /// Adds one event for each line of `text`. A newline at its end starts no further line.
    pub fn push_lines(&mut self, kind: Kind, text: &[u8]) {
        for line in text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n') {
            self.push(kind, line);
        }
    }

    pub fn extend<'a>(&mut self, events: impl Iterator<Item = Event<'a>>) {
        events.for_each(|event| self.push(event.kind, event.line));
    }

    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.len(), mark));
    }

    pub fn has_marks_of_pipes(&self) -> bool {
        self.marks.iter().any(|&(_, mark)| mark != Mark::TestEnds)
    }

    /// The marks that follow the first `count` events.
    pub fn marks_after(&self, count: usize) -> impl Iterator<Item = Mark> {
        let first = self.marks.partition_point(|&(at, _)| at < count);
        self.marks[first..].iter().take_while(move |&&(at, _)| at == count).map(|&(_, mark)| mark)
    }

    pub fn has_mark(&self, count: usize, mark: Mark) -> bool {
        self.marks_after(count).any(|found| found == mark)
    }

    pub fn forget(&mut self, mark: Mark) {
        self.marks.retain(|&(_, kept)| kept != mark);
    }

    /// What followed this event's line on the wire.
    pub fn ending(&self, index: usize) -> &'static [u8] {
        match self.marks_after(index + 1).next() {
            Some(Mark::NoNewline | Mark::LastLine) => b"",
            _ => b"\n",
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Event<'_> {
        let start = if index == 0 { 0 } else { self.ends[index - 1].0 };
        let (end, kind) = self.ends[index];
        Event { kind, line: &self.text[start as usize..end as usize] }
    }

    pub fn range(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Event<'_>> + Clone {
        range.map(|index| self.get(index))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Event<'_>> + Clone {
        self.range(0..self.len())
    }

    /// Hashes all that a file stores of them. Stored digests rest on these very bytes.
    pub(super) fn add_to_digest(&self, digest: &mut Xxh3) {
        digest.update(&self.text);
        let mut bytes = Vec::new();
        for block in self.ends.chunks(4096) {
            bytes.clear();
            for &(end, kind) in block {
                bytes.extend_from_slice(&(u64::from(end) << 8 | kind as u64).to_le_bytes());
            }
            digest.update(&bytes);
        }
        for (at, mark) in self.marks.iter().filter(|(_, mark)| *mark != Mark::LastLine) {
            digest.update(format!("{at} {}\n", *mark as u8).as_bytes());
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.marks.retain(|&(at, _)| at <= len);
        self.text.truncate(self.ends.last().map_or(0, |last| last.0 as usize));
    }
}

/// Holds what has been read so far to the most that a file may have.
pub(super) fn check_count(count: usize) -> Result<(), String> {
    if count > EVENTS {
        return Err(format!("more than the limit of {EVENTS} events or values"));
    }
    Ok(())
}
