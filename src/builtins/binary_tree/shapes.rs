//! Secrets of `binary-tree`: named shapes, all of one size, and simpler ones for shrinking.

use std::collections::BTreeSet;

use super::rules::{heap_from_parents, height, parents_from_heap};
use crate::base::rng::Rng;
use crate::builtins::shared::ranks;
use crate::problem::Shape;

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        name: "random",
        summary: "labels in a random order",
        generate: |n, rng| parents_from_heap(&rng.permutation(n)),
    },
    Shape {
        name: "sorted",
        summary: "labels rise level by level from the root",
        generate: |n, _| labelled(n, |slot| slot),
    },
    Shape {
        name: "reversed",
        summary: "labels fall level by level from the root",
        generate: |n, _| labelled(n, |slot| n + 1 - slot),
    },
    Shape {
        name: "in-order",
        summary: "labels rise from left to right, as in a search tree",
        generate: |n, _| {
            labelled(n, |slot| {
                let level = slot.ilog2() as usize;
                (2 * (slot - (1 << level)) + 1) << (height(n) - 1 - level)
            })
        },
    },
];

fn labelled(n: usize, label_of_slot: impl Fn(usize) -> usize) -> Vec<usize> {
    parents_from_heap(&(1..=n).map(label_of_slot).collect::<Vec<_>>())
}

pub(super) fn all(n: usize) -> Vec<Vec<usize>> {
    let orders: usize = (1..=n).product();
    let decode = |mut code: usize| {
        let mut labels: Vec<usize> = (1..=n).collect();
        for slot in 0..n {
            labels.swap(slot, slot + code % (n - slot));
            code /= n - slot;
        }
        parents_from_heap(&labels)
    };
    (0..orders).map(decode).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Every complete tree inside this one, lowest first; then labels moved towards sorted order.
pub(super) fn simpler(secret: &[usize]) -> Box<dyn Iterator<Item = Vec<usize>> + '_> {
    let labels = heap_from_parents(secret);
    let (n, h) = (labels.len(), height(labels.len()));
    let whole = labels.clone();
    let parts = (1..h).flat_map(move |levels| (1..2 << (h - levels)).map(move |top| (levels, top)));
    let inner = parts.map(move |(levels, top)| {
        let slots = (0..levels).flat_map(|level| top << level..(top + 1) << level);
        parents_from_heap(&ranks(&slots.map(|slot| whole[slot - 1]).collect::<Vec<_>>()))
    });
    let tidied = (0..n).filter_map(move |at| {
        let mut tidier = labels.clone();
        tidier.swap(at, labels.iter().position(|&label| label == at + 1)?);
        let parents = parents_from_heap(&tidier);
        if heap_from_parents(&parents) < labels { Some(parents) } else { None }
    });
    Box::new(inner.chain(tidied))
}

/// Swaps two labels.
pub(super) fn changed(secret: &[usize], rng: &mut Rng) -> Vec<usize> {
    let mut labels = heap_from_parents(secret);
    labels.swap(rng.below(secret.len()), rng.below(secret.len()));
    parents_from_heap(&labels)
}
