//! Guess the Tree: find a tree from the number of components in each prefix of a permutation.

mod basic;
mod cases;
mod climb;
mod clues;
mod deduce;
mod forest;
mod guess;
mod nearby;
mod pairs;
mod partners;
mod question;
mod solver;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::problem::{Builtin, Family, Flaw, Form, Problem, Solver, Subtask, check_distinct};

pub(super) static BUILTIN: Builtin = Builtin {
    rules: &GuessTree,
    summary: "find a tree from the components of a permutation's prefixes",
    budget_formula: "50, or the subtask's",
    size_of: |values| values / 2 + 1,
    check_size: |_| Ok(()),
    shapes: cases::SHAPES,
    subtasks: SUBTASKS,
    solvers: &[
        Solver {
            name: "guess-tree",
            summary: "strike out pairs until only a tree is left",
            solve: solver::solve,
        },
        Solver {
            name: "guess-tree-basic",
            summary: "two queries for each bit of a label",
            solve: basic::solve,
        },
    ],
    tiny: 5,
    all_secrets: cases::all,
    simpler: cases::simpler,
    fit: deduce::fit,
    prove: deduce::prove,
    contrast: deduce::contrast,
    adversary: None,
};

const MAX_N: usize = 2000;

const PATHS: Family =
    Family { shape: "path", has: is_path, fit: deduce::fit_path, prove: deduce::prove_path };

#[rustfmt::skip]
const SUBTASKS: &[Subtask] = &[
    Subtask { points: 12, max_n: 100, only: None, budget: |n| 50.max(n * n), budget_formula: "max(50, n²)" },
    Subtask { points: 13, max_n: 200, only: None, budget: |n| 50.max(12 * n), budget_formula: "max(50, 12n)" },
    Subtask { points: 21, max_n: 500, only: None, budget: |n| 50.max(2 * n + 2), budget_formula: "max(50, 2n + 2)" },
    Subtask { points: 32, max_n: 1000, only: None, budget: |n| 50.max(n), budget_formula: "max(50, n)" },
    Subtask { points: 30, max_n: MAX_N, only: Some(&PATHS), budget: |n| n / 2 + 50, budget_formula: "⌊n/2⌋ + 50" },
    Subtask { points: 52, max_n: MAX_N, only: None, budget: |n| n / 2 + 50, budget_formula: "⌊n/2⌋ + 50" },
    Subtask { points: 90, max_n: MAX_N, only: None, budget: |_| 50, budget_formula: "50" },
];

/// A secret is its edges' ends, one after another. Each edge comes with its smaller end first.
fn edges(secret: &[usize]) -> impl Iterator<Item = (usize, usize)> + Clone {
    secret.chunks_exact(2).map(|ends| (ends[0].min(ends[1]), ends[0].max(ends[1])))
}

/// The secret with these edges, in sorted order.
fn secret_from(edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut edges: Vec<_> = edges.into_iter().map(|(u, v)| [u.min(v), u.max(v)]).collect();
    edges.sort_unstable();
    edges.concat()
}

fn is_path(secret: &[usize]) -> bool {
    neighbours(secret).iter().all(|list| list.len() <= 2)
}

/// Each vertex's neighbours.
fn neighbours(secret: &[usize]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); secret.len() / 2 + 2];
    for (u, v) in edges(secret) {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    neighbours
}

/// Disjoint sets of the vertices `1..=n`.
#[derive(Clone)]
struct Components(Vec<usize>);

impl Components {
    fn new(n: usize) -> Self {
        Self((0..=n).collect())
    }

    fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// False if the two were joined already.
    fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.0[u] = v;
        u != v
    }
}

struct GuessTree;

impl Problem for GuessTree {
    fn name(&self) -> &str {
        "guess-tree"
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        2..=MAX_N
    }

    fn budget(&self, _n: usize) -> usize {
        50
    }

    fn query_form(&self, n: usize) -> Form {
        Form::list("p", n, 1..=n)
    }

    fn reply_form(&self, n: usize) -> Form {
        Form::list("count", n, 1..=n)
    }

    fn answer_form(&self, n: usize) -> Form {
        Form::rows(&["u", "v"], n - 1, 1..=n)
    }

    /// A forest has as many components as vertices less edges.
    fn reply(&self, secret: &[usize], order: &[usize]) -> Vec<usize> {
        let mut place = vec![0; order.len() + 1];
        for (at, &vertex) in order.iter().enumerate() {
            place[vertex] = at;
        }
        let mut counts = vec![0; order.len()];
        for (u, v) in edges(secret) {
            counts[place[u].max(place[v])] += 1;
        }
        let mut components = 0;
        for count in &mut counts {
            components = components + 1 - *count;
            *count = components;
        }
        counts
    }

    fn check_query(&self, _n: usize, order: &[usize]) -> Result<(), Flaw> {
        check_distinct("p", order)
    }

    fn check_secret(&self, n: usize, secret: &[usize]) -> Result<(), Flaw> {
        let mut components = Components::new(n);
        match edges(secret).enumerate().find(|&(_, (u, v))| !components.join(u, v)) {
            Some((at, (u, v))) => Err(Flaw::new(2 * at, format!("edge {u}-{v} closes a cycle"))),
            None => Ok(()),
        }
    }

    fn check_answer(&self, _n: usize, secret: &[usize], answer: &[usize]) -> Result<(), Flaw> {
        let hidden: HashSet<_> = edges(secret).collect();
        match edges(answer).enumerate().find(|(_, edge)| !hidden.contains(edge)) {
            Some((at, (u, v))) => Err(Flaw::new(2 * at, format!("edge {u}-{v} is not in the secret"))),
            None => Ok(()),
        }
    }

    fn refusal(&self) -> Option<&str> {
        Some("-1")
    }
}

/// What a reply says: how many of each vertex's neighbours come before it in `order`.
/// Indexed by vertex; `None` if the counts can't be those of a tree.
fn earlier_neighbours(order: &[usize], components: &[usize]) -> Option<Vec<usize>> {
    let mut earlier = vec![0; order.len() + 1];
    let mut before = 0usize;
    for (&vertex, &after) in order.iter().zip(components) {
        earlier[vertex] = (before + 1).checked_sub(after)?;
        before = after;
    }
    (before == 1).then_some(earlier)
}
