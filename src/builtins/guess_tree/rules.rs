//! The statement of `guess-tree`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::tree::{Components, edges};
use crate::problem::{Flaw, Form, Problem, check_distinct};

pub(super) const MAX_N: usize = 2000;

pub(super) static RULES: GuessTree = GuessTree { name: "guess-tree" };

pub(super) struct GuessTree {
    name: &'static str,
}

impl Problem for GuessTree {
    fn name(&self) -> &str {
        self.name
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
pub(super) fn earlier_neighbours(order: &[usize], components: &[usize]) -> Option<Vec<usize>> {
    let mut earlier = vec![0; order.len() + 1];
    let mut before = 0usize;
    for (&vertex, &after) in order.iter().zip(components) {
        earlier[vertex] = (before + 1).checked_sub(after)?;
        before = after;
    }
    if before == 1 { Some(earlier) } else { None }
}
