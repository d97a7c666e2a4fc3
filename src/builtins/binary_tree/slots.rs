//! The tree as a heap array: slot `s` has children `2s` and `2s + 1`, and labels go into slots.

use std::ops::BitAnd;

use crate::builtins::shared::ones;

/// The number of edges between two slots. A slot's bits spell the way to it from the root.
pub(super) fn distance(a: usize, b: usize) -> usize {
    let (upper, lower) = (a.min(b), a.max(b));
    let climb = lower.ilog2() - upper.ilog2();
    let to_common_ancestor = usize::BITS - (upper ^ lower >> climb).leading_zeros();
    (climb + 2 * to_common_ancestor) as usize
}

/// A set of slots.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slots([u64; 16]);

impl Slots {
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).flat_map(move |at| ones(self.0[at]).map(move |bit| 64 * at + bit))
    }
}

impl BitAnd for Slots {
    type Output = Self;

    fn bitand(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= other);
        self
    }
}

impl FromIterator<usize> for Slots {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| set.insert(slot));
        set
    }
}

/// The free slots that are worth telling apart.
///
/// Swapping two sibling subtrees gives the same tree. While both are empty, it doesn't matter which
/// of them a label enters, so the left is always entered first, and that opens the right one.
/// Each tree then has exactly one way to be laid out, for any order of its labels.
#[derive(Clone, Copy)]
pub(super) struct Vacancies {
    n: usize,
    pub open: Slots,
    /// The slots with a label at or below them.
    entered: Slots,
}

impl Vacancies {
    pub fn new(n: usize) -> Self {
        Self { n, open: left_edge(1, n).collect(), entered: Slots::default() }
    }

    /// Fills an open slot.
    pub fn fill(&mut self, slot: usize) {
        self.open.remove(slot);
        for above in (0..slot.ilog2()).map(|levels| slot >> levels) {
            if above % 2 == 0 && !self.entered.contains(above) {
                left_edge(above + 1, self.n).for_each(|slot| self.open.insert(slot));
            }
            self.entered.insert(above);
        }
    }
}

/// `top`, its left child, and so on down.
fn left_edge(top: usize, n: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(top), |slot| Some(2 * slot)).take_while(move |&slot| slot <= n)
}
