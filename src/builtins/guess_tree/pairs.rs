//! A set of pairs of vertices, one bit each: half a megabyte at full size.

use crate::builtins::shared::ones;

pub(super) struct Pairs {
    rows: Vec<Vec<u64>>,
    counts: Vec<usize>,
}

impl Pairs {
    /// Every pair of different vertices in `1..=n`.
    pub fn all(n: usize) -> Self {
        let mut full = vec![0; n / 64 + 1];
        (1..=n).for_each(|v| full[v / 64] |= 1 << (v % 64));
        let mut rows = vec![full; n + 1];
        (1..=n).for_each(|v| rows[v][v / 64] ^= 1 << (v % 64));
        Self { rows, counts: vec![n - 1; n + 1] }
    }

    /// Adds a pair that is absent.
    pub fn insert(&mut self, u: usize, v: usize) {
        for (row, column) in [(u, v), (v, u)] {
            self.rows[row][column / 64] |= 1 << (column % 64);
            self.counts[row] += 1;
        }
    }

    /// Removes a pair that is present.
    pub fn remove(&mut self, u: usize, v: usize) {
        assert!(self.contains(u, v));
        self.rows[u][v / 64] &= !(1 << (v % 64));
        self.rows[v][u / 64] &= !(1 << (u % 64));
        self.counts[u] -= 1;
        self.counts[v] -= 1;
    }

    /// The vertices paired with `vertex`, in order.
    pub fn of(&self, vertex: usize) -> Vec<usize> {
        let mut others = Vec::with_capacity(self.counts[vertex]);
        for (at, &word) in self.rows[vertex].iter().enumerate() {
            others.extend(ones(word).map(|bit| 64 * at + bit));
        }
        others
    }

    pub fn contains(&self, u: usize, v: usize) -> bool {
        self.rows[u][v / 64] >> (v % 64) & 1 == 1
    }

    /// Every pair, as `(u, v)` and as `(v, u)`.
    pub fn both_ways(&self) -> impl Iterator<Item = (usize, usize)> {
        (1..self.rows.len()).flat_map(|u| self.of(u).into_iter().map(move |v| (u, v)))
    }

    pub fn count(&self, vertex: usize) -> usize {
        self.counts[vertex]
    }

    pub fn total(&self) -> usize {
        self.counts[1..].iter().sum::<usize>() / 2
    }
}
