//! What a debugger needs of the system.

use std::os::fd::RawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{PTracer, Pid, set_ptracer};

use super::procfs::{field, read};

/// Many systems let a debugger attach only to its own children, unless the process allows more.
pub(in crate::process) fn allow_tracing(command: &mut Command) {
    let parent = rustix::process::getpid();
    // SAFETY: the closure makes one system call.
    unsafe {
        command.pre_exec(move || {
            // That covers our descendants, and so the debugger.
            let _ = set_ptracer(PTracer::ProcessID(parent));
            Ok(())
        });
    }
}

pub(in crate::process) fn is_traced(pid: Pid) -> bool {
    field(&read(pid, "status"), "TracerPid:").is_some_and(|tracer| tracer != "0")
}

/// Has each write to the pipe that we read send SIGINT to `target`, or to nobody.
pub(in crate::process) fn interrupt_on_write(pipe: RawFd, target: Option<Pid>) {
    const F_SETSIG: libc::c_int = 10;
    let asynchronous = if target.is_some() { libc::O_ASYNC } else { 0 };
    // SAFETY: the calls take plain numbers, and change only how the descriptor signals.
    unsafe {
        libc::fcntl(pipe, libc::F_SETOWN, Pid::as_raw(target));
        libc::fcntl(pipe, F_SETSIG, libc::SIGINT);
        libc::fcntl(pipe, libc::F_SETFL, libc::O_NONBLOCK | asynchronous);
    }
}
