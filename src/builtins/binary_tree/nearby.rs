//! A quick look for a second tree that fits, one swap away from the first.

use super::placement::measurements;
use super::rules::{heap_from_parents, parents_from_heap};
use super::slots::distance;
use crate::builtins::search::Steps;
use crate::problem::History;

/// Tries every swap of two labels, and of two subtrees of equal height. A step checks one reply.
pub(super) fn rival(history: History, parents: &[usize], mut steps: Steps) -> Option<Vec<usize>> {
    let (n, measured) = (history.n, measurements(history));
    let mut labels = heap_from_parents(parents);
    let mut slot_of = vec![0; n + 1];
    for (slot, &label) in (1..).zip(&labels) {
        slot_of[label] = slot;
    }
    let pairs = (1..=n).rev().flat_map(|b| (1..b).rev().map(move |a| (a, b)));
    let of_labels = pairs.clone().map(|(a, b)| Swap { a, b, levels: 1 });
    let of_subtrees = pairs.filter(|&(a, b)| a.ilog2() == b.ilog2() && 2 * b < n).map(|(a, b)| Swap {
        a,
        b,
        levels: n.ilog2() - b.ilog2() + 1,
    });
    for swap in of_labels.chain(of_subtrees).filter(|swap| !swap.is_symmetry(n)) {
        let mut checked = 1;
        let fits = swap.pairs().flat_map(|(a, b)| [(a, b), (b, a)]).all(|(from, to)| {
            measured[labels[from - 1]].iter().all(|&(other, length)| {
                checked += 1;
                distance(to, swap.apply(slot_of[other])) == length
            })
        });
        if fits {
            swap.pairs().for_each(|(a, b)| labels.swap(a - 1, b - 1));
            return Some(parents_from_heap(&labels));
        }
        steps.spend(checked).ok()?;
    }
    None
}

/// Slots `a` and `b` trade labels, and so do their descendants, to this many levels in all.
#[derive(Clone, Copy)]
struct Swap {
    a: usize,
    b: usize,
    levels: u32,
}

impl Swap {
    /// Whole subtrees of siblings trade places and leave the same tree.
    fn is_symmetry(self, n: usize) -> bool {
        self.a ^ self.b == 1 && self.a << self.levels > n
    }

    fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.levels).flat_map(move |down| (self.a << down..(self.a + 1) << down).zip(self.b << down..))
    }

    fn apply(self, slot: usize) -> usize {
        for (from, to) in [(self.a, self.b), (self.b, self.a)] {
            let down = slot.ilog2().saturating_sub(from.ilog2());
            if down < self.levels && slot >> down == from {
                return slot - (from << down) + (to << down);
            }
        }
        slot
    }
}
