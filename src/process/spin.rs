//! Waiting without sleeping, for as long as that pays.
//!
//! Sleeping and being woken takes longer than most replies do. But beside a process with real work, each
//! yield hands over the core for a whole time slice. So an account is kept, and when it is empty we rest.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest that one wait spins.
const SPIN: Duration = Duration::from_micros(100);
/// A yield that takes this long went to a process with real work to do, and is a loss.
const TIME_SLICE: Duration = Duration::from_micros(500);
/// What any other yield is taken to save.
const SAVING: Duration = Duration::from_micros(50);
const MOST_SAVED: Duration = Duration::from_millis(20);
/// A rest lasts this many times as long as the yield that caused it, which bounds the time lost.
const REST_FACTOR: u32 = 50;
const LONGEST_REST: Duration = Duration::from_millis(500);

thread_local! {
    static RESTS_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
    static SAVED: Cell<Duration> = const { Cell::new(MOST_SAVED) };
}

/// Lets others run once, if a wait that began at `start` should still spin. If not, the caller sleeps.
pub(crate) fn again(start: Instant) -> bool {
    let before = Instant::now();
    if before - start > SPIN || is_resting(before) {
        return false;
    }
    std::thread::yield_now();
    let took = before.elapsed();
    if took < TIME_SLICE {
        SAVED.set(MOST_SAVED.min(SAVED.get() + SAVING));
    } else if let Some(left) = SAVED.get().checked_sub(took) {
        SAVED.set(left);
    } else {
        RESTS_UNTIL.set(Some(before + LONGEST_REST.min(took * REST_FACTOR)));
    }
    true
}

/// Whether the machine has lately been seen busy.
pub(crate) fn is_resting(now: Instant) -> bool {
    RESTS_UNTIL.get().is_some_and(|until| now < until)
}
