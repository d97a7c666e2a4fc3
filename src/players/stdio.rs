//! This program's own standard input and output, as one side of a conversation.

use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::time::Duration;

use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::verdict::Outcome;
use crate::problem::{Stop, Wire};
use crate::process::{Line, Lines, is_readable};
use crate::session::{Session, SolverPlayer, Until};
use crate::transcript::Kind;

/// The standard library's own handles buffer, which would hide input from `poll`.
fn unbuffered(fd: i32) -> ManuallyDrop<File> {
    // SAFETY: the standard descriptors stay open, and `ManuallyDrop` never closes them.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd) })
}

/// Lines of standard input.
#[derive(Default)]
pub(super) struct Input {
    lines: Lines,
    line: Vec<u8>,
}

impl Input {
    /// Waits for a line; `None` at the end of the input, or on Ctrl-C.
    pub fn read(&mut self) -> Option<(Kind, &[u8])> {
        loop {
            let is_closed = self.lines.is_closed();
            let (kind, line) = match self.lines.next() {
                Some(Line::Whole(line)) => (Kind::Solver, line),
                Some(Line::Endless(sample)) => (Kind::Endless, sample),
                None if is_closed || interrupt::requested() => return None,
                None => {
                    if is_readable(0, Duration::from_millis(50)) {
                        self.lines.fill(&mut *unbuffered(0));
                    }
                    continue;
                }
            };
            line.clone_into(&mut self.line);
            return Some((kind, &self.line));
        }
    }

    pub fn has_unread(&self) -> bool {
        !self.lines.unread().is_empty()
    }
}

/// For `toolkit solve`: the jury is at the other end.
#[derive(Default)]
pub(crate) struct StdioWire(Input);

impl Wire for StdioWire {
    fn send(&mut self, message: &[u8]) -> Result<(), Stop> {
        unbuffered(1)
            .write_all(&[message, b"\n"].concat())
            .map_err(|_| Stop::new("the jury no longer listens"))
    }

    fn receive(&mut self) -> Result<&[u8], Stop> {
        self.0.read().map(|(_, line)| line).ok_or_else(|| Stop::new("the input ended while a reply was due"))
    }
}

/// For `toolkit jury`: the solver is at the other end.
pub(crate) struct StdioSolver;

impl SolverPlayer for StdioSolver {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        // A thread does the writing, so that a solver that doesn't read can't block the jury.
        let (replies, queue) = std::sync::mpsc::channel::<Vec<u8>>();
        let writer = std::thread::spawn(move || {
            queue.into_iter().try_for_each(|bytes| unbuffered(1).write_all(&bytes))
        });
        take_turns(session, |line| drop(replies.send([line, b"\n"].concat())), || {});
        drop(replies);
        while !writer.is_finished() && !interrupt::requested() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(None)
    }
}

/// Gives the jury's lines to `tell`, and standard input's to the jury, until one side is done.
pub(super) fn take_turns(session: &mut Session, mut tell: impl FnMut(&[u8]), prompt: impl Fn()) {
    let mut input = Input::default();
    loop {
        session.wait(Until::Reading);
        while let Some(line) = session.next_reply() {
            tell(line);
        }
        if session.is_over() || session.jury_is_done() && !input.has_unread() {
            return;
        }
        prompt();
        let Some((kind, line)) = input.read() else { return };
        session.say(kind, line);
    }
}
