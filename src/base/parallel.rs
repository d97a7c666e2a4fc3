//! Work on all cores, with results that don't depend on how many there are.
//!
//! A search must stop at the failure that one thread would have found first, and take each result in
//! order while later ones are still being made. Work-stealing pools such as rayon do neither.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::interrupt;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN).get()
}

/// Runs the two side by side.
pub(crate) fn both<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

/// `work` of each item, in the items' order. Ctrl-C cuts the list short.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    let take = |result| {
        results.push(result);
        ControlFlow::<()>::Continue(())
    };
    in_order(items.len(), jobs, |index| ControlFlow::Continue(work(&items[index])), take);
    results
}

struct Queue<R, F, B> {
    /// Results that came before their turn.
    early: BTreeMap<usize, R>,
    turn: usize,
    take: F,
    outcome: Option<B>,
}

/// Does `work` for `0..count` and hands the results to `take` in that order, until it breaks.
///
/// `work` itself breaks with a result that is sure to end the search, so that nothing after it is
/// started while the results before it are still awaited. Ctrl-C ends the search with `None`.
pub(crate) fn in_order<R: Send, B: Send>(
    count: usize,
    jobs: usize,
    work: impl Fn(usize) -> ControlFlow<R, R> + Sync,
    take: impl FnMut(R) -> ControlFlow<B> + Send,
) -> Option<B> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let queue = Mutex::new(Queue { early: BTreeMap::new(), turn: 0, take, outcome: None });
    let worker = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) || interrupt::requested() {
                return;
            }
            let result = work(index);
            if result.is_break() {
                end.fetch_min(index, Relaxed);
            }
            let (ControlFlow::Break(result) | ControlFlow::Continue(result)) = result;
            let queue = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.early.insert(index, result);
            while queue.outcome.is_none()
                && !interrupt::requested()
                && let Some(result) = queue.early.remove(&queue.turn)
            {
                queue.turn += 1;
                queue.outcome = (queue.take)(result).break_value();
            }
            if queue.outcome.is_some() {
                end.store(0, Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        // A thread that the system refuses only makes the search slower.
        (1..jobs.min(count)).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, worker)));
        worker();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// One of `count` machines' part of a job: every `count`-th case, from case `number`.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    /// In `1..=count`.
    pub number: usize,
    pub count: usize,
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn the_earliest_find_wins_even_when_it_ends_last() {
        // Item 3 can't end before item 5 has begun, on the thread that has just handed in item 4.
        let meeting = Barrier::new(2);
        let work = |index| {
            if index == 3 || index == 5 {
                meeting.wait();
            }
            ControlFlow::Continue(index)
        };
        let mut taken = Vec::new();
        let take = |index| {
            taken.push(index);
            if index >= 3 { ControlFlow::Break(index) } else { ControlFlow::Continue(()) }
        };
        assert_eq!(in_order(100, 2, work, take), Some(3));
        assert_eq!(taken, [0, 1, 2, 3]);
    }
}
