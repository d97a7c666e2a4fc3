//! Tells a program that can neither use a second core nor count the cores.
//!
//! One that is linked to the C library names each function that it calls, so its file shows that.

use std::fs;

use rustix::process::Pid;

use super::procfs::{read, threads};
use crate::base::limits::MIB;

/// A larger program is not worth the search.
const LARGEST_FILE: u64 = 4 * MIB as u64;
const C_LIBRARY: &str = "libc.so";
/// These start no thread and count no cores unless the program asks them to.
const PASSIVE_LIBRARIES: [&str; 6] = [C_LIBRARY, "ld-linux", "libm.so", "libgcc_s.", "libstdc++.", "libc++"];

/// A NUL ends a name, so that `system` is not found in `system_error`.
#[rustfmt::skip]
const WAYS_TO_OTHER_CORES: &[&str] = &[
    // Threads. The last is `std::thread` in a mangled name.
    "pthread_create", "thrd_create", "timer_create", "aio_", "lio_", "getaddrinfo_a", "mq_notify", "6thread",
    // Processes and other code.
    "fork\0", "Fork\0", "clone\0", "spawn", "system\0", "popen\0", "daemon\0", "forkpty", "wordexp",
    "execl", "execv", "dlopen", "dlsym",
    // The count itself.
    "affinity", "get_nprocs", "sysconf\0", "syscall\0", "/proc",
];

/// An interpreter or a static binary does not show what it calls, and so never qualifies.
pub(super) fn needs_one_core(pid: Pid) -> bool {
    threads(pid).len() == 1 && has_only_passive_libraries(pid) && names_no_way_to_other_cores(pid)
}

fn has_only_passive_libraries(pid: Pid) -> bool {
    let Ok(program) = fs::read_link(format!("/proc/{pid}/exe")) else { return false };
    let mut has_the_c_library = false;
    for line in read(pid, "maps").lines() {
        let is_code = line.split(' ').nth(1).is_some_and(|permissions| permissions.contains('x'));
        let Some((_, name)) = line.rsplit_once('/') else { continue };
        if !is_code || line.ends_with(&*program.to_string_lossy()) {
            continue;
        }
        if !PASSIVE_LIBRARIES.iter().any(|library| name.starts_with(library)) {
            return false;
        }
        has_the_c_library |= name.starts_with(C_LIBRARY);
    }
    has_the_c_library
}

fn names_no_way_to_other_cores(pid: Pid) -> bool {
    let path = format!("/proc/{pid}/exe");
    if !fs::metadata(&path).is_ok_and(|file| file.len() <= LARGEST_FILE) {
        return false;
    }
    let Ok(program) = fs::read(&path) else { return false };
    WAYS_TO_OTHER_CORES.iter().all(|name| memchr::memmem::find(&program, name.as_bytes()).is_none())
}
