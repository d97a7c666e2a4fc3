//! What in CMS is one FIFO between the manager and a solver. Here it is two, and we carry the bytes over.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rustix::event::PollFlags;

use super::fifo::Fifo;

/// The most that waits here for a reader; then the writer must wait too.
const ROOM: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    Manager,
    Solver,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Manager, Self::Solver];

    pub fn other(self) -> Self {
        if self == Self::Manager { Self::Solver } else { Self::Manager }
    }
}

pub(super) struct Link {
    /// By [`End`].
    fifos: [Fifo; 2],
    /// Whoever writes first. Some tasks use the two FIFOs the other way round, so it is not assumed.
    source: Option<End>,
    queue: VecDeque<u8>,
    has_carried: bool,
    /// The source has closed it.
    is_closed: bool,
    /// By [`End`]: its process has exited.
    has_gone: [bool; 2],
    is_solver_recorded: bool,
}

impl Link {
    pub fn create(folder: &Path, name: &str) -> io::Result<Self> {
        let fifo = |end: &str| Fifo::create(folder, &format!("{name}.{end}"));
        let fifos = [fifo("manager")?, fifo("solver")?];
        Ok(Self {
            fifos,
            source: None,
            queue: VecDeque::new(),
            has_carried: false,
            is_closed: false,
            has_gone: [false; 2],
            is_solver_recorded: false,
        })
    }

    pub fn path(&self, end: End) -> &Path {
        &self.fifos[end as usize].path
    }

    /// `end` has shown itself to be the writer.
    pub fn flows_from(&mut self, end: End) {
        if self.source.is_none() {
            self.source = Some(end);
            self.fifos[end as usize].writer = None;
        }
    }

    pub fn source(&self) -> Option<End> {
        self.source
    }

    /// The solver is a recording, which needs no reply. So what the manager writes is only passed to the log.
    pub fn play_a_recording(&mut self) {
        self.has_gone[End::Solver as usize] = true;
        self.is_solver_recorded = true;
    }

    /// Writes as that solver, and says how many of the bytes were taken.
    pub fn say(&mut self, bytes: &[u8]) -> usize {
        self.flows_from(End::Solver);
        self.fifos[End::Solver as usize].write(bytes)
    }

    /// The process at `end` has exited.
    pub fn lose(&mut self, end: End) {
        self.find_the_source();
        self.has_gone[end as usize] = true;
        self.fifos[end as usize].writer = None;
        // If nothing has flowed yet, the other may still write, or may wait for an end of file.
        self.flows_from(end.other());
    }

    fn find_the_source(&mut self) {
        for end in End::BOTH {
            if self.source.is_none() && self.fifos[end as usize].holds_bytes() {
                self.flows_from(end);
            }
        }
    }

    /// Moves what can be moved now. Gives the bytes that it took in, and who wrote them.
    pub fn carry<'a>(&mut self, buffer: &'a mut [u8]) -> Option<(End, &'a [u8])> {
        self.find_the_source();
        let source = self.source?;
        let mut count = 0;
        if self.queue.len() < ROOM {
            let read = self.fifos[source as usize].read(buffer);
            count = read.unwrap_or(0);
            self.is_closed = read == Some(0);
            self.has_carried |= count > 0;
            self.queue.extend(&buffer[..count]);
        }
        // In CMS, a manager that writes to a solver which has left gets SIGPIPE.
        let has_solver_left = self.has_gone[End::Solver as usize] && !self.is_solver_recorded;
        if source == End::Manager && has_solver_left && self.has_carried {
            self.fifos[source as usize].reader = None;
        }
        let sink = &mut self.fifos[source.other() as usize];
        if self.has_gone[source.other() as usize] {
            self.queue.clear();
        } else if !self.queue.is_empty() {
            let written = sink.write(self.queue.as_slices().0);
            self.queue.drain(..written);
        }
        if self.is_closed && self.queue.is_empty() {
            sink.writer = None;
        }
        if count == 0 { None } else { Some((source, &buffer[..count])) }
    }

    /// To open a FIFO, a reader needs a writer, even one that has nothing more to write.
    pub fn release_a_late_reader(&self) {
        for end in End::BOTH {
            let fifo = &self.fifos[end as usize];
            let may_be_unopened =
                fifo.holds_bytes() || !self.has_carried || self.has_gone[end.other() as usize];
            if fifo.writer.is_none() && may_be_unopened {
                fifo.release_a_late_reader();
            }
        }
    }

    /// What must become ready for [`Self::carry`] to have work.
    pub fn awaited(&self) -> Vec<(BorrowedFd<'_>, PollFlags)> {
        let Some(source) = self.source else {
            let readers = self.fifos.iter().flat_map(|fifo| &fifo.reader);
            return readers.map(|reader| (reader.as_fd(), PollFlags::IN)).collect();
        };
        let mut awaited = Vec::new();
        if let Some(reader) = &self.fifos[source as usize].reader
            && self.queue.len() < ROOM
            && !self.is_closed
        {
            awaited.push((reader.as_fd(), PollFlags::IN));
        }
        if let Some(writer) = &self.fifos[source.other() as usize].writer
            && !self.queue.is_empty()
        {
            awaited.push((writer.as_fd(), PollFlags::OUT));
        }
        awaited
    }
}
