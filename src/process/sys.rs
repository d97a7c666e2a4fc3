//! Waiting for descriptors and for children.

use std::mem::zeroed;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::exit::{Exit, Usage};

/// Waits for the descriptors to be ready for the given events, and says which are.
/// `Duration::MAX` waits for ever, or until a signal comes.
pub(super) fn poll<const N: usize>(
    wanted: [(Option<BorrowedFd>, PollFlags); N],
    timeout: Duration,
) -> [bool; N] {
    let open = wanted.iter().filter_map(|&(fd, events)| Some(PollFd::from_borrowed_fd(fd?, events)));
    let mut polled: Vec<PollFd> = open.collect();
    // A signal leaves them all unready, and every caller loops.
    let _ = rustix::event::poll(&mut polled, Timespec::try_from(timeout).ok().as_ref());
    let mut results = polled.iter().map(|fd| !fd.revents().is_empty());
    wanted.map(|(fd, _)| fd.is_some() && results.next() == Some(true))
}

/// How a child ended, if it has. It is not reaped, so its id can't pass to another process.
pub(super) fn peek_exit(pid: Pid) -> Option<Exit> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(pid), options).ok()??;
    match status.exit_status() {
        Some(code) => Some(Exit::Code(code)),
        None => status.terminating_signal().map(Exit::Signal),
    }
}

/// Reaps a child that has been killed, and gives what it used. One that the kernel holds up is left.
pub(super) fn reap(pid: Pid) -> Usage {
    let start = Instant::now();
    // SAFETY: both pointers are to locals of plain data.
    unsafe {
        let (mut status, mut usage) = (0, zeroed());
        while libc::wait4(pid.as_raw_pid(), &mut status, libc::WNOHANG, &mut usage) == 0
            && start.elapsed() < Duration::from_secs(2)
        {
            std::thread::sleep(Duration::from_micros(200));
        }
        usage_from(&usage)
    }
}

pub(super) fn own_usage() -> Usage {
    // SAFETY: the pointer is to a local of plain data.
    unsafe {
        let mut usage = zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage_from(&usage)
    }
}

fn usage_from(usage: &libc::rusage) -> Usage {
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Usage { cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_bytes: usage.ru_maxrss as u64 * unit }
}
