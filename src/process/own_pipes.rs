//! This program's own standard input and output, as lines. Writing never keeps it from reading.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::time::Duration;

use libc::{PIPE_BUF, POLLIN, POLLOUT, STDIN_FILENO, STDOUT_FILENO};

use super::{Line, Lines, sys};
use crate::base::interrupt;

/// The standard library's own handles buffer, which would hide input from `poll`.
fn unbuffered(fd: i32) -> ManuallyDrop<File> {
    // SAFETY: the standard descriptors stay open, and `ManuallyDrop` never closes them.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd) })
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
            self.pump(true);
        }
        self.lines.next()
    }

    pub fn flush(&mut self) {
        while !self.outbox.is_empty() && !interrupt::requested() {
            self.pump(false);
        }
    }

    pub fn has_unread(&self) -> bool {
        !self.lines.unread().is_empty()
    }

    /// It sets no timer, so that whoever runs this program can see when it waits.
    fn pump(&mut self, wants_input: bool) {
        let wanted = [
            (wants_input.then_some(STDIN_FILENO), POLLIN),
            ((!self.outbox.is_empty()).then_some(STDOUT_FILENO), POLLOUT),
        ];
        let [can_read, can_write] = sys::poll(wanted, Duration::MAX);
        if can_write {
            // A pipe that is ready takes this much without blocking.
            let chunk = &self.outbox[self.sent..self.outbox.len().min(self.sent + PIPE_BUF)];
            match unbuffered(STDOUT_FILENO).write(chunk) {
                Ok(count) => self.sent += count,
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(_) => self.sent = self.outbox.len(),
            }
            if self.sent == self.outbox.len() {
                self.outbox.clear();
                self.sent = 0;
            }
        }
        if can_read {
            self.lines.fill(&mut *unbuffered(STDIN_FILENO));
        }
    }
}
