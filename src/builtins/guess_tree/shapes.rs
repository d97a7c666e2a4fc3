//! Secrets of `guess-tree`: named shapes, all of one size, and simpler ones for shrinking.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::tree::{Components, edges, secret_from};
use crate::base::rng::Rng;
use crate::builtins::shared::{cuts, ranks};
use crate::problem::Shape;

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        name: "uniform",
        summary: "every labelled tree is as likely",
        generate: |n, rng| from_pruefer(&(2..n).map(|_| 1 + rng.below(n)).collect::<Vec<_>>()),
    },
    Shape { name: "path", summary: "one line", generate: |n, rng| grown(n, rng, |v, _| v - 1) },
    Shape { name: "star", summary: "one centre, and leaves", generate: |n, rng| grown(n, rng, |_, _| 0) },
    Shape {
        name: "caterpillar",
        summary: "a path of half the vertices, with leaves along it",
        generate: |n, rng| grown(n, rng, |v, rng| if v < n / 2 { v - 1 } else { rng.below(n / 2) }),
    },
    Shape {
        name: "broom",
        summary: "a path of half the vertices, with a star at one end",
        generate: |n, rng| grown(n, rng, |v, _| v.min(n / 2) - 1),
    },
    Shape {
        name: "spider",
        summary: "√n paths from one centre",
        generate: |n, rng| grown(n, rng, |v, _| v.saturating_sub(n.isqrt())),
    },
    Shape {
        name: "binary",
        summary: "a balanced binary tree",
        generate: |n, rng| grown(n, rng, |v, _| (v - 1) / 2),
    },
    Shape {
        name: "random",
        summary: "each vertex hangs from a random earlier one",
        generate: |n, rng| grown(n, rng, |v, rng| rng.below(v)),
    },
];

/// Hangs each vertex in `1..n` from an earlier one, then labels them all at random.
fn grown(n: usize, rng: &mut Rng, parent: impl Fn(usize, &mut Rng) -> usize) -> Vec<usize> {
    let labels = rng.permutation(n);
    secret_from((1..n).map(|vertex| (labels[vertex], labels[parent(vertex, rng)])))
}

/// Each list of n − 2 labels stands for exactly one tree.
fn from_pruefer(code: &[usize]) -> Vec<usize> {
    let n = code.len() + 2;
    let mut uses = vec![0; n + 1];
    code.iter().for_each(|&vertex| uses[vertex] += 1);
    let mut leaves: BinaryHeap<_> = (1..=n).filter(|&v| uses[v] == 0).map(Reverse).collect();
    secret_from(code.iter().chain([&n]).filter_map(|&vertex| {
        let Reverse(leaf) = leaves.pop()?;
        uses[vertex] -= 1;
        if uses[vertex] == 0 {
            leaves.push(Reverse(vertex));
        }
        Some((leaf, vertex))
    }))
}

pub(super) fn all(n: usize) -> Vec<Vec<usize>> {
    let places = n as u32 - 2;
    let digits = |code: usize| (0..places).map(move |place| 1 + code / n.pow(place) % n);
    (0..n.pow(places)).map(|code| from_pruefer(&digits(code).collect::<Vec<_>>())).collect()
}

/// Contracting edges leaves a tree, and keeps a path a path.
pub(super) fn simpler(secret: &[usize]) -> Box<dyn Iterator<Item = Vec<usize>> + '_> {
    // The first end of each edge that is cut out merges into the second, once `turn` has ordered them.
    let contract = move |cut: &Range<usize>, turn: fn((usize, usize)) -> (usize, usize)| {
        let mut merged = Components::new(secret.len() / 2 + 1);
        for (lost, kept) in edges(&secret[2 * cut.start..2 * cut.end]).map(turn) {
            merged.join(lost, kept);
        }
        let kept = secret[..2 * cut.start].iter().chain(&secret[2 * cut.end..]);
        secret_from(edges(&ranks(&kept.map(|&end| merged.find(end)).collect::<Vec<_>>())))
    };
    let both_ways = move |cut| [contract(&cut, |(u, v)| (v, u)), contract(&cut, |edge| edge)];
    Box::new(cuts(secret.len() / 2).flat_map(both_ways))
}

/// Swaps two labels, or cuts an edge and joins the two parts elsewhere.
pub(super) fn changed(secret: &[usize], rng: &mut Rng) -> Vec<usize> {
    let mut all: Vec<(usize, usize)> = edges(secret).collect();
    let n = all.len() + 1;
    let (one, other) = (1 + rng.below(n), 1 + rng.below(n));
    if rng.below(2) == 0 {
        let swapped = |end| {
            if end == one {
                other
            } else if end == other {
                one
            } else {
                end
            }
        };
        return secret_from(all.into_iter().map(|(u, v)| (swapped(u), swapped(v))));
    }
    let (u, v) = all.swap_remove(rng.below(n - 1));
    let mut parts = Components::new(n);
    all.iter().for_each(|&(u, v)| _ = parts.join(u, v));
    all.push(if parts.find(one) == parts.find(u) { (one, v) } else { (u, one) });
    secret_from(all)
}
