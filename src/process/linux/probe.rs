//! Tells a child that waits for input from one that sleeps or computes.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::process::Pid;

use super::procfs::{family, field, read, threads};
use super::syscall::{Wait, interpret};

/// Threads of the JVM and of Node that wake on timers whatever the program does.
/// The kernel keeps 15 characters of a name.
#[rustfmt::skip]
const HOUSEKEEPING: &[&str] = &[
    "VM Thread", "VM Periodic", "C1 Compiler", "C2 Compiler", "G1 ", "GC Thread", "Sweeper thread",
    "Service Thread", "Monitor Deflati", "Common-Cleaner", "DelayedTaskSche", "iou-",
];

const RUNNING: &str = "running";

pub(in crate::process) struct Probe {
    pid: Pid,
    stdin: RawFd,
    /// What links to its stdin read: `pipe:[inode]`.
    pipe: Option<PathBuf>,
    /// Open files for the threads seen at the last full look, so that looking again costs one call each.
    watch: Option<Watch>,
    looks: u32,
    misses: u32,
    is_blind: bool,
}

struct Watch {
    reader: File,
    /// How the reader's line began: its system call and descriptor.
    reading: Vec<u8>,
    others: Vec<File>,
}

impl Watch {
    /// `None` if no thread reads.
    fn of(threads: &[Thread]) -> Option<Self> {
        let open = |thread: &Thread| File::open(format!("/proc/{}/syscall", thread.id)).ok();
        let reader = threads.iter().find(|thread| thread.wait.on_input)?;
        let others = threads.iter().filter(|other| other.id != reader.id && !is_housekeeping(other.id));
        let reading = reader.line.split_inclusive(' ').take(2).collect::<String>().into_bytes();
        Some(Self { reader: open(reader)?, reading, others: others.map(open).collect::<Option<_>>()? })
    }

    /// `None` if the threads have changed.
    fn is_reading(&self) -> Option<bool> {
        let mut line = [0; 32];
        self.reader.read_at(&mut line, 0).ok()?;
        if !line.starts_with(&self.reading) {
            return if line.starts_with(RUNNING.as_bytes()) { Some(false) } else { None };
        }
        // Twice, since work may pass to a thread that has just been looked at.
        for file in self.others.iter().chain(&self.others) {
            file.read_at(&mut line, 0).ok()?;
            if line.starts_with(RUNNING.as_bytes()) {
                return Some(false);
            }
        }
        Some(true)
    }
}

impl Probe {
    pub fn new(pid: Pid, stdin: BorrowedFd) -> Self {
        Self { pid, stdin: stdin.as_raw_fd(), pipe: None, watch: None, looks: 0, misses: 0, is_blind: false }
    }

    /// Whether the system refused the last look.
    pub fn is_blind(&self) -> bool {
        self.is_blind
    }

    /// One thread waits for input, and none is still at work on what it read.
    pub fn is_reading(&mut self) -> Option<bool> {
        // Threads come and go rarely, and mostly at the start.
        let is_due = self.misses % 64 == 63 || self.looks.is_power_of_two();
        if self.is_blind && self.misses % 1024 != 1023 {
            self.misses += 1;
            return None;
        }
        let mut is_reading = match &self.watch {
            Some(watch) if !is_due => watch.is_reading(),
            _ => None,
        };
        if is_reading.is_none() {
            let Some(threads) = self.threads() else {
                (self.watch, self.misses) = (None, 0);
                return None;
            };
            self.watch = Watch::of(&threads);
            is_reading = self.watch.as_ref().and_then(Watch::is_reading);
        }
        if is_reading != Some(true) {
            self.misses += 1;
            return Some(false);
        }
        (self.looks, self.misses) = (self.looks + 1, 0);
        Some(true)
    }

    pub fn is_stalled(&mut self) -> Option<bool> {
        let threads = self.threads()?;
        let is_at_rest = |thread: &Thread| thread.wait.for_ever || thread.keeps_house();
        let is_reading = threads.iter().any(|thread| thread.wait.on_input);
        Some(
            is_reading
                && threads.iter().all(is_at_rest)
                && !family(self.pid).into_iter().any(may_get_an_alarm),
        )
    }

    /// One thread waits for room in a pipe, and nothing is left that could read its input.
    pub fn is_stuck_writing(&mut self) -> Option<bool> {
        let threads = self.threads()?;
        let is_at_rest = |thread: &Thread| {
            thread.wait.on_output || thread.wait.for_ever && !thread.wait.on_input || thread.keeps_house()
        };
        let is_writing = threads.iter().any(|thread| thread.wait.on_output);
        Some(
            is_writing
                && threads.iter().all(is_at_rest)
                && !family(self.pid).into_iter().any(may_get_an_alarm),
        )
    }

    /// What each thread of the family is doing; `None` if the system won't say.
    fn threads(&mut self) -> Option<Vec<Thread>> {
        let threads = self.read_threads();
        self.is_blind = threads.is_none();
        threads
    }

    fn read_threads(&mut self) -> Option<Vec<Thread>> {
        if self.pipe.is_none() {
            fs::metadata("/proc/self/syscall").ok()?;
            self.pipe = Some(fs::read_link(format!("/proc/self/fd/{}", self.stdin)).ok()?);
        }
        let mut found = Vec::new();
        for id in family(self.pid).into_iter().flat_map(threads) {
            let status_has = |word| read(id, "status").contains(word);
            let line = match fs::read_to_string(format!("/proc/{id}/syscall")) {
                Ok(line) if !line.starts_with("-1") => line,
                _ if status_has("(zombie)") => continue,
                // A thread that is ending has given up its memory, and is closed to all but root.
                Err(error) if !is_gone(&error) && status_has("VmRSS") => return None,
                _ => String::new(),
            };
            found.push(Thread { id, wait: interpret(id, &line, self.pipe.as_ref()?), line });
        }
        Some(found)
    }
}

struct Thread {
    id: Pid,
    line: String,
    wait: Wait,
}

impl Thread {
    fn keeps_house(&self) -> bool {
        // Go's monitor has no name of its own. It sleeps for a minute only when no goroutine has a timer.
        is_housekeeping(self.id) || self.wait.for_a_minute && catches_all_signals(self.id)
    }
}

fn is_gone(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ESRCH))
}

fn catches(pid: Pid, signal: i32) -> bool {
    let status = read(pid, "status");
    let caught = u64::from_str_radix(field(&status, "SigCgt:").unwrap_or_default(), 16).unwrap_or(0);
    caught >> (signal - 1) & 1 == 1
}

/// Go's runtime does, and so does a shell with a trap on its exit, whatever they plan.
fn catches_all_signals(pid: Pid) -> bool {
    catches(pid, libc::SIGVTALRM) && catches(pid, libc::SIGXCPU)
}

/// The system shows a pending `timer_create`, but of `alarm` only that the signal is caught.
fn may_get_an_alarm(pid: Pid) -> bool {
    catches(pid, libc::SIGALRM) && !catches_all_signals(pid) || !read(pid, "timers").is_empty()
}

fn is_housekeeping(thread: Pid) -> bool {
    let name = read(thread, "comm");
    HOUSEKEEPING.iter().any(|prefix| name.starts_with(prefix))
}
