//! Finds out by trying whether children answer sooner on our core or on others.
//!
//! Waking another core can cost several times what a turn does, but on some machines it is cheap, and
//! then the overlap is worth more. Which it is also changes with the load.

use std::cell::RefCell;
use std::time::{Duration, Instant};

/// Turns are timed so many at once. Where that takes longer than `SLOW_WINDOW`, placement does not matter.
pub(super) const WINDOW_TURNS: u64 = 512;
const SLOW_WINDOW: Duration = Duration::from_millis(50);
/// The loser is tried less and less often, but at least once in so many windows.
const LONGEST_STAY: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placement {
    Together,
    Apart,
}

impl Placement {
    fn other(self) -> Self {
        if self == Self::Together { Self::Apart } else { Self::Together }
    }
}

struct Tryouts {
    winner: Placement,
    winners_time: Duration,
    /// How many windows the winner has before the next trial, and how many of them are left.
    stay: u32,
    windows_left: u32,
}

impl Tryouts {
    fn new() -> Self {
        Self { winner: Placement::Apart, winners_time: Duration::MAX, stay: 1, windows_left: 1 }
    }

    fn placement(&self) -> Placement {
        if self.windows_left == 0 { self.winner.other() } else { self.winner }
    }

    fn close_window(&mut self, took: Duration) {
        if self.windows_left > 0 {
            self.winners_time = took;
            self.windows_left -= 1;
            return;
        }
        if took < self.winners_time {
            (self.winner, self.stay) = (self.winner.other(), 1);
        } else {
            self.stay = LONGEST_STAY.min(2 * self.stay);
        }
        self.windows_left = self.stay;
    }
}

struct Pace {
    tryouts: Tryouts,
    window_start: Instant,
    turns: u64,
    is_slow: bool,
}

thread_local! {
    /// A thread carries one conversation at a time, and both of its sides go by one choice.
    static PACE: RefCell<Pace> =
        RefCell::new(Pace { tryouts: Tryouts::new(), window_start: Instant::now(), turns: 0, is_slow: true });
}

/// Counts a turn of any child, and says where it should be taken.
pub(super) fn next_turn() -> Placement {
    PACE.with_borrow_mut(|pace| {
        pace.turns += 1;
        if pace.turns == WINDOW_TURNS {
            let took = pace.window_start.elapsed();
            if !pace.is_slow {
                pace.tryouts.close_window(took);
            }
            (pace.window_start, pace.turns, pace.is_slow) = (Instant::now(), 0, took > SLOW_WINDOW);
        }
        if pace.is_slow { Placement::Apart } else { pace.tryouts.placement() }
    })
}

/// Whether the turns have stopped being quick.
pub(super) fn has_slowed() -> bool {
    PACE.with_borrow_mut(|pace| {
        pace.is_slow |= pace.window_start.elapsed() > SLOW_WINDOW;
        pace.is_slow
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quicker_placement_gets_nearly_all_windows_even_after_a_change() {
        let mut tryouts = Tryouts::new();
        for quicker in [Placement::Together, Placement::Apart, Placement::Together] {
            let mut windows_lost = 0;
            for _ in 0..1000 {
                let is_quick = tryouts.placement() == quicker;
                windows_lost += u32::from(!is_quick);
                tryouts.close_window(Duration::from_millis(if is_quick { 5 } else { 9 }));
            }
            assert!(windows_lost < 70, "{windows_lost} windows were lost to {quicker:?}");
        }
    }
}
