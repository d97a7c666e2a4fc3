//! Reads a line of `/proc/PID/syscall`: the call that a thread is blocked in, and its arguments.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::procfs::read;

/// The default is a thread at work, or in a call that we know nothing of.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    /// Data on the pipe would wake it.
    pub on_input: bool,
    /// It waits for room in a pipe.
    pub on_output: bool,
    /// Only a pipe or another thread can wake it: no timer, and nothing outside.
    pub for_ever: bool,
    /// It waits for another thread, for a minute exactly.
    pub for_a_minute: bool,
}

/// More descriptors than any solver waits on at once.
const MOST_FDS: u64 = 1024;

pub(super) fn interpret(thread: Pid, line: &str, pipe: &Path) -> Wait {
    let mut words = line.split_whitespace();
    let Some(call) = words.next().and_then(|number| number.parse::<libc::c_long>().ok()) else {
        return Wait::default();
    };
    let mut argument = || {
        words.next().and_then(|hex| u64::from_str_radix(hex.trim_start_matches("0x"), 16).ok()).unwrap_or(0)
    };
    let [a, b, c, d, e]: [u64; 5] = std::array::from_fn(|_| argument());

    let target = |fd: u64| fs::read_link(format!("/proc/{thread}/fd/{fd}")).unwrap_or_default();
    let on = |fds: Vec<u64>, has_no_timeout: bool| {
        let targets: Vec<PathBuf> = fds.into_iter().map(target).collect();
        let for_ever = has_no_timeout && targets.iter().all(|target| is_internal(target));
        Wait { on_input: targets.iter().any(|target| target == pipe), for_ever, ..Wait::default() }
    };
    let on_another_thread = |for_ever| Wait { for_ever, ..Wait::default() };
    let is_negative = |timeout: u64| (timeout as i32) < 0;
    match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => on(vec![a], true),
        libc::SYS_write | libc::SYS_writev => Wait { on_output: is_internal(&target(a)), ..Wait::default() },
        libc::SYS_epoll_pwait => on(epolled(thread, a), is_negative(d)),
        libc::SYS_epoll_pwait2 => on(epolled(thread, a), d == 0),
        libc::SYS_ppoll => on(polled(thread, a, b), c == 0),
        libc::SYS_pselect6 => on(selected(thread, a, b), e == 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => on(epolled(thread, a), is_negative(d)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => on(polled(thread, a, b), is_negative(c)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => on(selected(thread, a, b), e == 0),
        libc::SYS_futex if d == 0 => on_another_thread(true),
        libc::SYS_futex => {
            let minute = [60i64, 0].map(i64::to_ne_bytes).concat();
            Wait { for_a_minute: memory(thread, d, 16) == minute, ..Wait::default() }
        }
        libc::SYS_rt_sigtimedwait => on_another_thread(c == 0),
        libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => on_another_thread(true),
        _ => Wait::default(),
    }
}

/// Whether only the program itself, or its jury, can make this descriptor ready. A timer, a socket
/// or a named pipe may become so at any time.
fn is_internal(target: &Path) -> bool {
    let name = target.to_string_lossy();
    name.starts_with("pipe:")
        || ["[eventfd]", "[eventpoll]", "[io_uring]", "[pidfd]"].iter().any(|kind| name.ends_with(kind))
}

fn memory(thread: Pid, address: u64, len: u64) -> Vec<u8> {
    let mut bytes = vec![0; len as usize];
    let read =
        File::open(format!("/proc/{thread}/mem")).and_then(|file| file.read_exact_at(&mut bytes, address));
    if read.is_ok() { bytes } else { Vec::new() }
}

fn epolled(thread: Pid, epoll: u64) -> Vec<u64> {
    let info = read(thread, &format!("fdinfo/{epoll}"));
    info.lines()
        .filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok())
        .collect()
}

fn polled(thread: Pid, address: u64, count: u64) -> Vec<u64> {
    let entries = memory(thread, address, 8 * count.min(MOST_FDS));
    entries
        .chunks_exact(8)
        .filter_map(|entry| i32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).try_into().ok())
        .collect()
}

fn selected(thread: Pid, count: u64, address: u64) -> Vec<u64> {
    let bytes = memory(thread, address, 8 * count.min(MOST_FDS).div_ceil(64));
    let words = bytes.as_chunks().0;
    (0..64 * words.len() as u64)
        .filter(|fd| u64::from_ne_bytes(words[*fd as usize / 64]) >> (fd % 64) & 1 == 1)
        .collect()
}
