//! Sleeps and timed waits. They take their real time, and the pinned clocks see it pass.

use core::ffi::{c_int, c_long, c_uint};

use super::c::{self, MICROSECOND, MILLISECOND, Pointer, SECOND, Timespec, Timeval};
use super::clocks::{Wait, clock_gettime};
use super::entropy::getrandom;

const ETIMEDOUT: c_int = 110;

fn timed_out(result: c_int) -> bool {
    result == ETIMEDOUT || (result == -1 && c::errno() == ETIMEDOUT)
}

unsafe fn length_of(span: *const Timespec) -> i64 {
    match unsafe { span.as_ref() } {
        Some(span) => span.total(),
        None => 0,
    }
}

unsafe fn length_of_timeval(span: *const Timeval) -> i64 {
    let Some(span) = (unsafe { span.as_ref() }) else { return 0 };
    Timespec { seconds: span.seconds, nanoseconds: span.microseconds.saturating_mul(MICROSECOND) }.total()
}

/// Makes a call with `deadline` moved to the real clock.
unsafe fn wait_until(
    deadline: *const Timespec,
    ran_out: fn(c_int) -> bool,
    call: impl FnOnce(*const Timespec) -> c_int,
) -> c_int {
    let Some(&pinned) = (unsafe { deadline.as_ref() }) else { return call(deadline) };
    let (wait, real) = Wait::until(pinned);
    let result = call(&real);
    if ran_out(result) {
        wait.run_out();
    }
    result
}

/// Functions that return 0 when they have waited for the given length.
macro_rules! waits_for {
    ($($name:ident($($argument:ident: $kind:ty),*) => $length:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind),*) -> c_int {
            unsafe {
                let wait = Wait::lasting($length);
                let result = hidden!($name: fn($($kind),*) -> c_int)($($argument),*);
                if result == 0 {
                    wait.run_out();
                }
                result
            }
        }
    )*};
}

waits_for! {
    sleep(seconds: c_uint) => i64::from(seconds) * SECOND;
    usleep(microseconds: c_uint) => i64::from(microseconds) * MICROSECOND;
    nanosleep(span: *const Timespec, left: Pointer) => length_of(span);
    poll(files: Pointer, count: usize, timeout: c_int) => i64::from(timeout) * MILLISECOND;
    epoll_wait(file: c_int, events: Pointer, count: c_int, timeout: c_int) => i64::from(timeout) * MILLISECOND;
    epoll_pwait(file: c_int, events: Pointer, count: c_int, timeout: c_int, mask: Pointer) =>
        i64::from(timeout) * MILLISECOND;
    ppoll(files: Pointer, count: usize, span: *const Timespec, mask: Pointer) => length_of(span);
    pselect(count: c_int, read: Pointer, write: Pointer, other: Pointer, span: *const Timespec, mask: Pointer) =>
        length_of(span);
    select(count: c_int, read: Pointer, write: Pointer, other: Pointer, timeout: *mut Timeval) =>
        length_of_timeval(timeout);
}

/// Functions whose last argument, after those listed, is a deadline.
macro_rules! waits_until {
    ($($name:ident($($argument:ident: $kind:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind,)* deadline: *const Timespec) -> c_int {
            unsafe {
                let hidden = hidden!($name: fn($($kind,)* *const Timespec) -> c_int);
                wait_until(deadline, timed_out, |real| hidden($($argument,)* real))
            }
        }
    )*};
}

waits_until! {
    pthread_cond_timedwait(condition: Pointer, mutex: Pointer);
    pthread_cond_clockwait(condition: Pointer, mutex: Pointer, clock: c_int);
    pthread_mutex_timedlock(mutex: Pointer);
    pthread_mutex_clocklock(mutex: Pointer, clock: c_int);
    sem_timedwait(semaphore: Pointer);
    sem_clockwait(semaphore: Pointer, clock: c_int);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_nanosleep(
    clock: c_int,
    flags: c_int,
    time: *const Timespec,
    left: Pointer,
) -> c_int {
    const TIMER_ABSTIME: c_int = 1;
    unsafe {
        let hidden = hidden!(clock_nanosleep: fn(c_int, c_int, *const Timespec, Pointer) -> c_int);
        if flags & TIMER_ABSTIME != 0 {
            return wait_until(time, |result| result == 0, |real| hidden(clock, flags, real, left));
        }
        let wait = Wait::lasting(length_of(time));
        let result = hidden(clock, flags, time, left);
        if result == 0 {
            wait.run_out();
        }
        result
    }
}

/// Rust's and C++'s timed waits, and some runtimes' entropy, go through here. It is variadic in C;
/// on these processors that passes integers just as a plain call does.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(
    number: c_long,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
) -> c_long {
    const X86: bool = cfg!(target_arch = "x86_64");
    const FUTEX: c_long = if X86 { 202 } else { 98 };
    const CLOCK_GETTIME: c_long = if X86 { 228 } else { 113 };
    const GETRANDOM: c_long = if X86 { 318 } else { 278 };
    const FUTEX_COMMAND: usize = 0x7f;
    const FUTEX_WAIT_BITSET: usize = 9;
    unsafe {
        let hidden = hidden!(syscall: fn(c_long, usize, usize, usize, usize, usize, usize) -> c_long);
        match number {
            GETRANDOM => getrandom(a as *mut u8, b, 0) as c_long,
            CLOCK_GETTIME => clock_gettime(a as c_int, b as *mut Timespec).into(),
            FUTEX if b & FUTEX_COMMAND == FUTEX_WAIT_BITSET => {
                let call = |real| hidden(number, a, b, c, real as usize, e, f) as c_int;
                wait_until(d as *const Timespec, timed_out, call).into()
            }
            _ => hidden(number, a, b, c, d, e, f),
        }
    }
}
