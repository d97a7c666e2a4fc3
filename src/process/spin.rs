//! Waiting without sleeping, for as long as that pays.
//!
//! Sleeping and being woken on another core takes longer than most replies do. But on a busy machine
//! each yield hands the core to someone else for a whole time slice, so there we rest from spinning.

use std::cell::Cell;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::sys;

/// The longest that one wait spins.
const SPIN: Duration = Duration::from_micros(60);
/// A yield that takes this long went to a process with real work to do.
const TIME_SLICE: Duration = Duration::from_micros(500);
/// A rest lasts this many times as long as the yield that caused it, which bounds the time lost.
const REST_FACTOR: u32 = 50;
const LONGEST_REST: Duration = Duration::from_millis(500);
/// Slow yields are forgiven while they take up less than one part in this many of the time.
const TOLERANCE: u32 = 4;

thread_local! {
    static RESTS_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
    static LAST_SLOW_YIELD: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Lets others run once, if a wait that began at `start` should still spin. If not, the caller sleeps.
pub(crate) fn again(start: Instant) -> bool {
    let before = Instant::now();
    if before - start > SPIN || is_resting(before) {
        return false;
    }
    std::thread::yield_now();
    let took = before.elapsed();
    if took > TIME_SLICE
        && let Some(last) = LAST_SLOW_YIELD.replace(Some(before + took))
        && before - last < took * TOLERANCE
    {
        RESTS_UNTIL.set(Some(before + LONGEST_REST.min(took * REST_FACTOR)));
    }
    true
}

/// Whether the machine has lately been seen busy.
pub(crate) fn is_resting(now: Instant) -> bool {
    RESTS_UNTIL.get().is_some_and(|until| now < until)
}

/// Like [`sys::poll`], but it spins first.
pub(super) fn wait_for<const N: usize>(
    wanted: [(Option<BorrowedFd>, PollFlags); N],
    timeout: Duration,
) -> [bool; N] {
    let start = Instant::now();
    while !is_resting(start) {
        let ready = sys::poll(wanted, Duration::ZERO);
        if ready.contains(&true) {
            return ready;
        }
        if !again(start) {
            break;
        }
    }
    sys::poll(wanted, timeout)
}
