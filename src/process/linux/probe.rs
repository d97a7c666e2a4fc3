//! Tells a child that waits for input from one that sleeps or computes.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::fd::RawFd;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::syscall::{Wait, interpret};
use super::{family, read, threads};
use crate::process::sys::Pid;

/// Threads of the JVM and of Node that wake on timers whatever the program does.
/// The kernel keeps 15 characters of a name.
#[rustfmt::skip]
const HOUSEKEEPING: &[&str] = &[
    "VM Thread", "VM Periodic", "C1 Compiler", "C2 Compiler", "G1 ", "GC Thread", "Sweeper thread",
    "Service Thread", "Monitor Deflati", "Common-Cleaner", "DelayedTaskSche", "iou-",
];

pub(in crate::process) struct Probe {
    pid: Pid,
    stdin: RawFd,
    /// What links to its stdin read: `pipe:[inode]`.
    pipe: Option<PathBuf>,
    /// The thread last seen reading, and how its system call began. Looking again costs one call.
    reader: Option<(File, Vec<u8>)>,
    misses: u32,
}

impl Probe {
    pub fn new(pid: Pid, stdin: RawFd) -> Self {
        Self { pid, stdin, pipe: None, reader: None, misses: 0 }
    }

    pub fn is_reading(&mut self) -> Option<bool> {
        if let Some((file, start)) = &self.reader {
            let mut line = [0; 256];
            if file.read_at(&mut line, 0).is_ok() && line.starts_with(start) {
                self.misses = 0;
                return Some(true);
            }
            self.misses += 1;
            // Another thread may have taken the reading over, but that is rare and costly to find.
            if line.starts_with(b"running") && !self.misses.is_multiple_of(64) {
                return Some(false);
            }
        }
        Some(self.waits()?.iter().any(|(_, wait)| wait.on_input))
    }

    pub fn is_stalled(&mut self) -> Option<bool> {
        let waits = self.waits()?;
        let is_housekeeping = |thread: Pid| {
            let name = read(format!("/proc/{thread}/comm"));
            HOUSEKEEPING.iter().any(|prefix| name.starts_with(prefix))
        };
        Some(
            waits.iter().any(|(_, wait)| wait.on_input)
                && waits.iter().all(|&(thread, wait)| wait.for_ever || is_housekeeping(thread)),
        )
    }

    /// What each thread of the family is doing; `None` if the system won't say.
    fn waits(&mut self) -> Option<Vec<(Pid, Wait)>> {
        if self.pipe.is_none() {
            self.pipe = Some(fs::read_link(format!("/proc/self/fd/{}", self.stdin)).ok()?);
            fs::metadata("/proc/self/syscall").ok()?;
        }
        let mut waits = Vec::new();
        for thread in family(self.pid).into_iter().flat_map(threads) {
            let path = format!("/proc/{thread}/syscall");
            let line = match fs::read_to_string(&path) {
                Ok(line) => line,
                _ if read(format!("/proc/{thread}/status")).contains("(zombie)") => continue,
                Err(error) if error.kind() == ErrorKind::PermissionDenied && !self.is_ending(thread) => {
                    return None;
                }
                Err(_) => String::new(),
            };
            let wait = interpret(thread, &line, self.pipe.as_ref()?);
            if wait.on_input {
                let start: String = line.split_inclusive(' ').take(2).collect();
                self.reader = File::open(&path).ok().map(|file| (file, start.into_bytes()));
            }
            if !line.starts_with("-1") || !read(format!("/proc/{thread}/status")).contains("(zombie)") {
                waits.push((thread, wait));
            }
        }
        Some(waits)
    }

    /// A thread that has given up its memory is closed to all but root.
    fn is_ending(&self, thread: Pid) -> bool {
        !read(format!("/proc/{thread}/status")).contains("VmRSS")
    }
}
