//! Runs a program that talks to nobody, such as a compiler, within bounds.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::exit::Exit;
use super::stopwatch::{Stopwatch, TICK};
use super::watchdog::{self, Watched};
use super::{os, sys};
use crate::base::interrupt::{self, InterruptGuard};

/// Gives how it ended, or `None` if it ran out of time or Ctrl-C came. Then all that it started is killed.
pub(crate) fn run_within(mut command: Command, limit: Duration) -> io::Result<Option<Exit>> {
    let _guard = InterruptGuard::new();
    watchdog::prepare();
    let mut process = command.process_group(0).spawn()?;
    let pid = Pid::from_child(&process);
    let watched = Watched::new(pid);
    let exit_notice = os::exit_notice(pid);
    let mut stopwatch = Stopwatch::start(pid);
    while stopwatch.read() <= limit && !interrupt::requested() {
        sys::poll([(exit_notice.as_ref().map(AsFd::as_fd), PollFlags::IN)], TICK);
        if let Some(exit) = sys::peek_exit(pid) {
            drop(watched);
            process.wait()?;
            return Ok(Some(exit));
        }
    }
    for descendant in os::descendants(pid) {
        let _ = kill_process(descendant, Signal::KILL);
    }
    let _ = kill_process_group(pid, Signal::KILL);
    drop(watched);
    process.kill()?;
    process.wait()?;
    Ok(None)
}
