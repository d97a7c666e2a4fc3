//! Choosing a permutation that tells a lot.
//!
//! A vertex learns most when half of its candidates come before it, and nothing when all do.
//! Starting from a random order, each vertex in turn moves to the place that is best for the
//! balance of itself and its candidates.

use super::clues::Clues;
use crate::base::rng::Rng;

/// With more candidate pairs than this, a random order is nearly as good and far quicker.
const MOST_PAIRS: usize = 150_000;
const ROUNDS: usize = 3;

pub(super) fn choose(clues: &Clues, rng: &mut Rng) -> Vec<usize> {
    let mut order = rng.permutation(clues.n);
    if clues.candidates.total() > MOST_PAIRS {
        return order;
    }
    let others = (0..=clues.n).map(|v| if v == 0 { Vec::new() } else { clues.candidates.of(v) }).collect();
    let mut line = Lineup::new(&order, others);
    for _ in 0..ROUNDS {
        order.iter().for_each(|&vertex| line.move_to_best_place(vertex, rng));
    }
    order.sort_by_key(|&vertex| line.key[vertex]);
    order
}

/// Vertices on a line, far enough apart that one can move in between two others.
struct Lineup {
    /// Each vertex's coordinate, with its label to break ties.
    key: Vec<(usize, usize)>,
    others: Vec<Vec<usize>>,
    /// How many of each vertex's candidates come before it.
    before: Vec<usize>,
    /// One over the square of each vertex's number of candidates, in fixed point.
    weight: Vec<i64>,
}

const SPACING: usize = 1 << 20;

impl Lineup {
    fn new(order: &[usize], others: Vec<Vec<usize>>) -> Self {
        let mut key = vec![(0, 0); order.len() + 1];
        (1..).zip(order).for_each(|(place, &vertex)| key[vertex] = (place * SPACING, vertex));
        let before = (0..key.len()).map(|v| others[v].iter().filter(|&&u| key[u] < key[v]).count()).collect();
        let weight = others.iter().map(|list| (1 << 40) / list.len().max(1).pow(2) as i64).collect();
        Self { key, others, before, weight }
    }

    /// The chance that of two random candidates of a vertex, the first is before it and the second after.
    fn balance(&self, vertex: usize, before: usize) -> i64 {
        (before * (self.others[vertex].len() - before)) as i64 * self.weight[vertex]
    }

    fn move_to_best_place(&mut self, vertex: usize, rng: &mut Rng) {
        let mut others = self.others[vertex].clone();
        if others.is_empty() {
            return;
        }
        others.sort_unstable_by_key(|&other| self.key[other]);
        // Lift the vertex out. Then try it behind all its candidates, and let it pass them one by one.
        others[self.before[vertex]..].iter().for_each(|&other| self.before[other] -= 1);
        let (mut gain, mut best) = (0, (0, others.len()));
        for (gap, &other) in others.iter().enumerate().rev() {
            gain += self.balance(other, self.before[other] + 1) - self.balance(other, self.before[other]);
            best = best.max((gain + self.balance(vertex, gap), gap));
        }
        let (_, gap) = best;
        let from = if gap == 0 { 0 } else { self.key[others[gap - 1]].0 };
        let to = if gap == others.len() { self.key.len() * SPACING } else { self.key[others[gap]].0 };
        self.key[vertex].0 = from + rng.below(to - from);
        self.before[vertex] = others.partition_point(|&other| self.key[other] < self.key[vertex]);
        others[self.before[vertex]..].iter().for_each(|&other| self.before[other] += 1);
    }
}
