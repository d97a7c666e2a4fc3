//! Clocks that start at a time which follows from the seed.
//!
//! A clock's first readings, which is where seeds come from, are scripted: each is a microsecond
//! after the last, plus whatever the program has slept. From then on it runs at the real rate,
//! so that timed loops end. It starts in the past: a deadline that reaches the kernel without
//! passing through `waits` comes early rather than never.

use core::ffi::c_int;
use core::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::c::{MICROSECOND, MILLISECOND, Pointer, SECOND, Timespec, Timeval, user_time};
use super::entropy::constant;

/// Python alone reads the steady clock hundreds of times before a solver's first line.
const SCRIPTED_READINGS: i64 = 4096;
/// A loop with slow turns would take long to use up the script, so a clock also leaves it early. Each
/// row is a number of readings, and the processor time that then ends it. Real time has no say, since
/// a busy machine or a suspended job would then change what a program reads.
const EARLY_ENDS: [(i64, i64); 2] = [(4, SECOND), (64, 500 * MILLISECOND)];

/// September 2001. The wall clock starts within `WALL_SPAN` seconds after it.
const WALL_EPOCH: i64 = 1_000_000_000;
const WALL_SPAN: i64 = 600_000_000;

/// The values are the kernel's ids.
#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Wall = 0,
    Steady = 1,
    Cpu = 2,
}

struct State {
    readings: AtomicI64,
    /// The real time at first use.
    origin: AtomicI64,
    /// The processor time at the first reading.
    work_before: AtomicI64,
    slept: AtomicI64,
}

static STATES: [State; 3] = [const {
    State {
        readings: AtomicI64::new(0),
        origin: AtomicI64::new(0),
        work_before: AtomicI64::new(0),
        slept: AtomicI64::new(0),
    }
}; 3];

impl Clock {
    /// The coarse, raw and boot-time clocks count as their plain kind.
    fn with_id(id: c_int) -> Option<Self> {
        match id {
            0 | 5 => Some(Self::Wall),
            1 | 4 | 6 | 7 => Some(Self::Steady),
            2 => Some(Self::Cpu),
            _ => None,
        }
    }

    fn state(self) -> &'static State {
        &STATES[self as usize]
    }

    fn start(self) -> i64 {
        // Early in its second and its millisecond, so that coarse readings don't depend on
        // how many came before.
        let fraction = constant(b'm', 100) * MILLISECOND + constant(b'n', MILLISECOND / 2);
        match self {
            Self::Wall => (WALL_EPOCH + constant(b'w', WALL_SPAN)) * SECOND + fraction,
            Self::Steady => (1 + constant(b's', 16)) * SECOND + fraction,
            Self::Cpu => constant(b'c', 2 * MILLISECOND),
        }
    }

    fn real(self) -> i64 {
        let mut now = Timespec::new(0);
        unsafe { hidden!(clock_gettime: fn(c_int, *mut Timespec) -> c_int)(self as c_int, &mut now) };
        now.total()
    }

    fn really_elapsed(self) -> i64 {
        let (now, origin) = (self.real(), &self.state().origin);
        if origin.load(Relaxed) == 0 {
            let _ = origin.compare_exchange(0, now, Relaxed, Relaxed);
        }
        now - origin.load(Relaxed)
    }

    /// The time, without using up a reading.
    fn peek(self) -> i64 {
        let (readings, slept) = (self.state().readings.load(Relaxed), self.state().slept.load(Relaxed));
        let elapsed = if readings < SCRIPTED_READINGS { slept } else { self.really_elapsed().max(slept) };
        self.start() + elapsed + readings.min(SCRIPTED_READINGS) * MICROSECOND
    }

    fn read(self) -> i64 {
        let State { readings, work_before, .. } = self.state();
        if readings.load(Relaxed) < SCRIPTED_READINGS {
            let (earlier, work) = (readings.fetch_add(1, Relaxed), user_time());
            if earlier == 0 {
                work_before.store(work, Relaxed);
                self.state().origin.store(self.real(), Relaxed);
            }
            let work = work - work_before.load(Relaxed);
            if EARLY_ENDS.iter().any(|&(count, most_work)| earlier >= count && work > most_work) {
                readings.store(SCRIPTED_READINGS, Relaxed);
            }
        }
        self.peek()
    }
}

/// A wait that has begun. If it runs its full length, the scripted clocks move on by as much.
pub struct Wait([(Clock, i64); 2]);

impl Wait {
    pub fn lasting(length: i64) -> Self {
        let end = |clock: Clock| (clock, clock.state().slept.load(Relaxed).saturating_add(length));
        Self([end(Clock::Wall), end(Clock::Steady)])
    }

    /// Also gives the deadline by the real clock. Its size tells which clock it was read from,
    /// which a condition variable would not reveal.
    pub fn until(deadline: Timespec) -> (Self, Timespec) {
        let clock = if deadline.seconds < WALL_EPOCH / 2 { Clock::Steady } else { Clock::Wall };
        // Later than any pinned time: it stands for "never", or was not read from these clocks.
        let foreign = deadline.seconds > WALL_EPOCH + WALL_SPAN + WALL_SPAN / 10;
        if foreign || !(0..SECOND).contains(&deadline.nanoseconds) {
            return (Self::lasting(0), deadline);
        }
        let length = deadline.total().saturating_sub(clock.peek()).max(0);
        (Self::lasting(length), Timespec::new(clock.real() + length))
    }

    pub fn run_out(self) {
        // Once a clock runs at the real rate, it has seen the wait go by.
        for (clock, slept) in self.0 {
            if clock.state().readings.load(Relaxed) < SCRIPTED_READINGS {
                clock.state().slept.fetch_max(slept, Relaxed);
            }
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clock_gettime(id: c_int, now: *mut Timespec) -> c_int {
    match (Clock::with_id(id), unsafe { now.as_mut() }) {
        (Some(clock), Some(now)) => *now = Timespec::new(clock.read()),
        _ => return unsafe { hidden!(clock_gettime: fn(c_int, *mut Timespec) -> c_int)(id, now) },
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gettimeofday(now: *mut Timeval, zone: *mut [c_int; 2]) -> c_int {
    if let Some(now) = unsafe { now.as_mut() } {
        let Timespec { seconds, nanoseconds } = Timespec::new(Clock::Wall.read());
        *now = Timeval { seconds, microseconds: nanoseconds / MICROSECOND };
    }
    if let Some(zone) = unsafe { zone.as_mut() } {
        *zone = [0, 0];
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn time(copy: *mut i64) -> i64 {
    let seconds = Clock::Wall.read() / SECOND;
    if let Some(copy) = unsafe { copy.as_mut() } {
        *copy = seconds;
    }
    seconds
}

#[unsafe(no_mangle)]
unsafe extern "C" fn timespec_get(now: Pointer, base: c_int) -> c_int {
    const TIME_UTC: c_int = 1;
    if base == TIME_UTC && unsafe { clock_gettime(Clock::Wall as c_int, now.cast()) } == 0 { base } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn clock() -> i64 {
    Clock::Cpu.read() / MICROSECOND
}
