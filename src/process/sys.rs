//! The Unix calls that the standard library lacks, each behind a safe function.

use std::mem::zeroed;
use std::os::fd::RawFd;
use std::time::Duration;

use super::{Exit, Usage};

pub(super) type Pid = libc::pid_t;

pub(super) fn set_nonblocking(fd: RawFd) {
    // SAFETY: it only changes a descriptor's flags.
    unsafe { libc::fcntl(fd, libc::F_SETFL, libc::O_NONBLOCK) };
}

/// Waits for the descriptors to be ready for the given events, and says which are.
/// `Duration::MAX` waits for ever, or until a signal comes.
pub(super) fn poll<const N: usize>(wanted: [(Option<RawFd>, i16); N], timeout: Duration) -> [bool; N] {
    let mut fds = wanted.map(|(fd, events)| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 });
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(-1);
    // SAFETY: the pointer and the length describe `fds`.
    unsafe { libc::poll(fds.as_mut_ptr(), N as _, millis) };
    fds.map(|fd| fd.revents != 0)
}

/// A negative `target` is a process group.
pub(super) fn signal(target: Pid, signal: i32) {
    // SAFETY: callers name only children that have not been reaped, and their descendants.
    unsafe { libc::kill(target, signal) };
}

/// How a child ended, if it has. It is not reaped, so its id can't pass to another process.
pub(super) fn peek_exit(pid: Pid) -> Option<Exit> {
    // SAFETY: `info` is plain data, and is read only as `waitid` documents.
    unsafe {
        let mut info: libc::siginfo_t = zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        if libc::waitid(libc::P_PID, pid as _, &mut info, options) != 0 || info.si_pid() == 0 {
            return None;
        }
        Some(if info.si_code == libc::CLD_EXITED {
            Exit::Code(info.si_status())
        } else {
            Exit::Signal(info.si_status())
        })
    }
}

/// Reaps a child, or one of a group's, that has ended.
pub(super) fn reap(target: Pid) -> Option<Usage> {
    // SAFETY: both pointers are to locals of plain data.
    unsafe {
        let (mut status, mut usage) = (0, zeroed());
        (libc::wait4(target, &mut status, libc::WNOHANG, &mut usage) > 0).then(|| usage_from(&usage))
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
