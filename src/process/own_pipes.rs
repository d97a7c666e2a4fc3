//! This program's own standard input and output, as lines. Writing never keeps it from reading.

use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::stdio::{stdin, stdout};

use super::lines::{Line, Lines};
use super::sys;
use crate::base::interrupt;

/// The standard library's own handle buffers, which would hide input from `poll`.
struct UnbufferedStdin;

impl Read for UnbufferedStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(rustix::io::read(stdin(), buffer)?)
    }
}

#[derive(Default)]
pub(crate) struct OwnPipes {
    lines: Lines,
    outbox: Vec<u8>,
    sent: usize,
}

impl OwnPipes {
    /// Queues a line. It goes out during the next [`Self::read`] or [`Self::flush`].
    pub fn send(&mut self, line: &[u8]) {
        self.outbox.extend_from_slice(line);
        self.outbox.push(b'\n');
    }

    /// Waits for a line; `None` at the end of the input, or on Ctrl-C.
    pub fn read(&mut self) -> Option<Line<'_>> {
        while !self.lines.has_next() && !self.lines.is_closed() && !interrupt::requested() {
            self.pump(Some(stdin()));
        }
        self.lines.next()
    }

    pub fn flush(&mut self) {
        while !self.outbox.is_empty() && !interrupt::requested() {
            self.pump(None);
        }
    }

    pub fn has_unread(&self) -> bool {
        !self.lines.unread().is_empty()
    }

    /// It sets no timer, so that whoever runs this program can see when it waits.
    fn pump(&mut self, input: Option<BorrowedFd>) {
        let output = if self.outbox.is_empty() { None } else { Some(stdout()) };
        let [can_read, can_write] =
            sys::poll([(input, PollFlags::IN), (output, PollFlags::OUT)], Duration::MAX);
        if can_write {
            // A pipe that is ready takes this much without blocking.
            let chunk = &self.outbox[self.sent..self.outbox.len().min(self.sent + libc::PIPE_BUF)];
            match rustix::io::write(stdout(), chunk) {
                Ok(count) => self.sent += count,
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(_) => self.sent = self.outbox.len(),
            }
            if self.sent == self.outbox.len() {
                self.outbox.clear();
                self.sent = 0;
            }
        }
        if can_read {
            self.lines.fill(&mut UnbufferedStdin);
        }
    }
}
