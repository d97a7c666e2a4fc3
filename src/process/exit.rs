//! How a process ended, and what it used.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// One look at a child and all that it started.
#[derive(Default)]
pub(super) struct Look {
    /// The CPU time of them all, and the highest peak of any one.
    pub usage: Usage,
    /// What several processes hold now, with each shared page counted once.
    pub joint_bytes: u64,
}

const SIGNALS: [(i32, &str); 12] = [
    (libc::SIGSEGV, "SIGSEGV (a bad memory access, or a stack overflow)"),
    (libc::SIGABRT, "SIGABRT (an abort, such as a failed assertion or an uncaught exception)"),
    (libc::SIGFPE, "SIGFPE (an arithmetic fault, such as a division by zero)"),
    (libc::SIGILL, "SIGILL (an illegal instruction)"),
    (libc::SIGBUS, "SIGBUS (a bad memory access)"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGKILL, "SIGKILL"),
    (libc::SIGTERM, "SIGTERM"),
    (libc::SIGINT, "SIGINT"),
    (libc::SIGPIPE, "SIGPIPE"),
    (libc::SIGALRM, "SIGALRM"),
    (libc::SIGXCPU, "SIGXCPU"),
];

impl Exit {
    /// A shell whose command is killed by a signal exits with 128 more than its number.
    pub fn seen_through_a_shell(self) -> Self {
        match self {
            Self::Code(code) if SIGNALS.iter().any(|&(number, _)| code == 128 + number) => {
                Self::Signal(code - 128)
            }
            other => other,
        }
    }
}

/// Reads on from a subject: "the solver exited with code 3".
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(number) => match SIGNALS.iter().find(|known| known.0 == number) {
                Some((_, name)) => write!(f, "was killed by signal {number}, {name}"),
                None => write!(f, "was killed by signal {number}"),
            },
        }
    }
}
