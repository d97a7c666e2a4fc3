//! Tells `toolkit` how far the pin reached, in the file that `TOOLKIT_PIN_NOTES` names.
//!
//! A note is a letter, a path and a NUL: `L` for a program that loaded this library, `S` for one
//! that did but is a sanitizer build, and `X` for one that is about to be started.

use core::ffi::{CStr, c_int};
use core::ptr::null_mut;

use super::c::{self, Pointer, Text};

const PATH_MAX: usize = 4096;

/// Allocates nothing, since it may run between `vfork` and `exec`.
unsafe fn note(letter: u8, path: Text) {
    const WRONLY_APPEND_CLOEXEC: c_int = 0o1 | 0o2000 | 0o2_000_000;
    let mut record = [0; 1 + PATH_MAX];
    record[0] = letter;
    unsafe {
        let notes = c::getenv(c"TOOLKIT_PIN_NOTES".as_ptr());
        if notes.is_null() || path.is_null() {
            return;
        }
        // A bare name stays as it is, to be looked for in PATH.
        let name = CStr::from_ptr(path).to_bytes();
        if !name.contains(&b'/') && name.len() < PATH_MAX {
            record[1..=name.len()].copy_from_slice(name);
        } else if c::realpath(path, record[1..].as_mut_ptr().cast()).is_null() {
            return;
        }
        let length = match record.iter().position(|&byte| byte == 0) {
            Some(end) => end + 1,
            None => 0,
        };
        let file = c::open(notes, WRONLY_APPEND_CLOEXEC);
        if file >= 0 {
            c::write(file, record.as_ptr().cast(), length);
            c::close(file);
        }
    }
}

pub fn announce() {
    let defined = |name: &&CStr| !unsafe { c::dlsym(null_mut(), name.as_ptr()) }.is_null();
    let sanitized = [c"__asan_init", c"__tsan_init", c"__msan_init"].iter().any(defined);
    unsafe { note(if sanitized { b'S' } else { b'L' }, c"/proc/self/exe".as_ptr()) };
}

/// A wrapper such as `sh -c` may start a static binary, which would leave no note of its own.
macro_rules! starts_program {
    ($($name:ident($($argument:ident: $kind:ty),*) => $path:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind),*) -> c_int {
            unsafe {
                note(b'X', $path);
                hidden!($name: fn($($kind),*) -> c_int)($($argument),*)
            }
        }
    )*};
}

starts_program! {
    execv(path: Text, argv: Pointer) => path;
    execvp(path: Text, argv: Pointer) => path;
    execve(path: Text, argv: Pointer, env: Pointer) => path;
    posix_spawn(id: Pointer, path: Text, actions: Pointer, options: Pointer, argv: Pointer, env: Pointer) => path;
    posix_spawnp(id: Pointer, path: Text, actions: Pointer, options: Pointer, argv: Pointer, env: Pointer) => path;
}
