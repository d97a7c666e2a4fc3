//! A child's standard input, with a queue for what its pipe can't take yet.

use std::io::{ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::ChildStdin;

use rustix::io::ioctl_fionread;

pub(super) struct Outbox {
    /// `None` once either end has been closed.
    pipe: Option<ChildStdin>,
    queue: Vec<u8>,
    sent: usize,
    is_closing: bool,
}

impl Outbox {
    /// The pipe must not block.
    pub fn new(pipe: ChildStdin) -> Self {
        Self { pipe: Some(pipe), queue: Vec::new(), sent: 0, is_closing: false }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.pipe.is_some() && !self.is_closing {
            self.queue.extend_from_slice(bytes);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The pipe, if anything waits for room in it.
    pub fn waiting_fd(&self) -> Option<BorrowedFd<'_>> {
        if self.is_empty() { None } else { self.pipe.as_ref().map(AsFd::as_fd) }
    }

    /// How much the child has not read, in the pipe and behind it. `None` if it can be sent no more.
    pub fn unread_bytes(&self) -> Option<usize> {
        let in_the_pipe = ioctl_fionread(self.pipe.as_ref()?).ok()?;
        Some(in_the_pipe as usize + self.queue.len() - self.sent)
    }

    /// Writes as much of the queue as the pipe takes.
    pub fn flush(&mut self) {
        while let Some(pipe) = &mut self.pipe
            && self.sent < self.queue.len()
        {
            match pipe.write(&self.queue[self.sent..]) {
                Ok(count) => self.sent += count,
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    return;
                }
                Err(_) => self.pipe = None,
            }
        }
        self.queue.clear();
        self.sent = 0;
        if self.is_closing {
            self.pipe = None;
        }
    }

    /// The pipe is closed by the first flush that empties the queue.
    pub fn close_when_empty(&mut self) {
        self.is_closing = true;
    }

    pub fn close(&mut self) {
        self.pipe = None;
        self.flush();
    }
}
