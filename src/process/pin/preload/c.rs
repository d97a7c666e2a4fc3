//! The little of the C library that is needed, as it is on 64-bit Linux.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub type Pointer = *mut c_void;
pub type Text = *const c_char;

pub const MICROSECOND: i64 = 1000;
pub const MILLISECOND: i64 = 1000 * MICROSECOND;
pub const SECOND: i64 = 1000 * MILLISECOND;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timespec {
    pub seconds: i64,
    pub nanoseconds: i64,
}

impl Timespec {
    pub fn new(nanoseconds: i64) -> Self {
        Self { seconds: nanoseconds / SECOND, nanoseconds: nanoseconds % SECOND }
    }

    pub fn total(self) -> i64 {
        self.seconds.saturating_mul(SECOND).saturating_add(self.nanoseconds)
    }
}

#[repr(C)]
pub struct Timeval {
    pub seconds: i64,
    pub microseconds: i64,
}

#[repr(C)]
struct Usage {
    user: Timeval,
    /// The fields that follow, and the room that musl keeps for more.
    rest: [i64; 32],
}

// Built for musl it names no library, so that it loads into programs of either kind.
#[cfg_attr(target_env = "gnu", link(name = "dl"), link(name = "c"))]
unsafe extern "C" {
    #[cfg(embedded)]
    pub fn abort() -> !;
    pub fn close(file: c_int) -> c_int;
    pub fn dlsym(library: Pointer, name: Text) -> Pointer;
    #[cfg(target_env = "gnu")]
    fn dlvsym(library: Pointer, name: Text, version: Text) -> Pointer;
    pub fn getenv(name: Text) -> Text;
    fn getrusage(who: c_int, usage: *mut Usage) -> c_int;
    pub fn malloc(size: usize) -> Pointer;
    pub fn open(path: Text, flags: c_int, ...) -> c_int;
    pub fn realpath(path: Text, resolved: *mut c_char) -> Text;
    pub fn write(file: c_int, bytes: *const c_void, length: usize) -> isize;
    safe fn __errno_location() -> *mut c_int;
}

/// Processor time outside the kernel, with that of the children that were waited for. A cold start,
/// which reads its files from disk, adds little to it.
pub fn user_time() -> i64 {
    const RUSAGE_SELF: c_int = 0;
    const RUSAGE_CHILDREN: c_int = -1;
    let time_of = |who| {
        let mut usage = Usage { user: Timeval { seconds: 0, microseconds: 0 }, rest: [0; 32] };
        unsafe { getrusage(who, &mut usage) };
        usage.user.seconds * SECOND + usage.user.microseconds * MICROSECOND
    };
    time_of(RUSAGE_SELF) + time_of(RUSAGE_CHILDREN)
}

pub fn errno() -> c_int {
    unsafe { *__errno_location() }
}

pub fn set_errno(value: c_int) {
    unsafe { *__errno_location() = value }
}

/// The next definition of a function after this library's own, looked up on first use.
pub struct Hidden {
    /// Ends in a NUL.
    name: &'static str,
    address: AtomicPtr<c_void>,
}

impl Hidden {
    pub const fn new(name: &'static str) -> Self {
        Self { name, address: AtomicPtr::new(null_mut()) }
    }

    pub fn address(&self) -> Pointer {
        if self.address.load(Relaxed).is_null() {
            self.address.store(self.look_up(), Relaxed);
        }
        self.address.load(Relaxed)
    }

    fn look_up(&self) -> Pointer {
        const RTLD_NEXT: Pointer = usize::MAX as Pointer;
        let name = self.name.as_ptr().cast();
        // Before glibc 2.36, dlsym finds an obsolete version of this one.
        #[cfg(target_env = "gnu")]
        if cfg!(target_arch = "x86_64") && self.name == "pthread_cond_timedwait\0" {
            return unsafe { dlvsym(RTLD_NEXT, name, c"GLIBC_2.3.2".as_ptr()) };
        }
        unsafe { dlsym(RTLD_NEXT, name) }
    }
}
