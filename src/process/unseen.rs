//! The one note for a system that does not show when a child waits for input.

use std::sync::atomic::{AtomicBool, Ordering};

use super::os;

static HAS_MATTERED: AtomicBool = AtomicBool::new(false);

/// A run may have gone otherwise than it would if the wait could be seen.
pub(crate) fn has_mattered() {
    HAS_MATTERED.store(true, Ordering::Relaxed);
}

pub(crate) fn note() -> Option<String> {
    if !HAS_MATTERED.load(Ordering::Relaxed) {
        return None;
    }
    Some(format!(
        "a wait for input can't be seen {}, so a stall is time-limit instead of deadlock, \
         and the order of an interactor's lines, and so who ended first, is judged by timing",
        os::WHERE_UNSEEN
    ))
}
