//! The statement of `binary-tree`, and the two ways to write a tree down.

use std::ops::RangeInclusive;

use crate::problem::{Flaw, Form, Problem};

/// The number of levels, `h`.
pub(super) fn height(n: usize) -> usize {
    (n + 1).ilog2() as usize
}

pub(super) fn check_size(n: usize) -> Result<(), String> {
    if (n + 1).is_power_of_two() {
        return Ok(());
    }
    let below = (1 << height(n)) - 1;
    Err(format!("n = {n} is not 2^h − 1; the nearest sizes are {below} and {}", 2 * below + 1))
}

/// `vertex`, its parent, and so on up to the root. It never ends if the parents form a cycle.
fn ancestors(parents: &[usize], vertex: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(vertex), |&v| match parents[v - 1] {
        0 => None,
        parent => Some(parent),
    })
}

pub(super) static RULES: BinaryTree = BinaryTree { name: "binary-tree" };

pub(super) struct BinaryTree {
    name: &'static str,
}

impl Problem for BinaryTree {
    fn name(&self) -> &str {
        self.name
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=1023
    }

    fn budget(&self, n: usize) -> usize {
        5 * height(n) * n / 2
    }

    fn query_form(&self, n: usize) -> Form {
        Form::named(&["x", "y"], 1..=n)
    }

    fn reply_form(&self, n: usize) -> Form {
        Form::named(&["the distance"], 0..=2 * (height(n) - 1))
    }

    fn answer_form(&self, n: usize) -> Form {
        Form::list("p", n, 0..=n)
    }

    fn reply(&self, parents: &[usize], query: &[usize]) -> Vec<usize> {
        let mut ends = [query[0], query[1]].map(|v| (ancestors(parents, v).count(), v));
        let mut distance = 0;
        while ends[0] != ends[1] {
            let (depth, vertex) = if ends[1].0 > ends[0].0 { &mut ends[1] } else { &mut ends[0] };
            (*depth, *vertex) = (*depth - 1, parents[*vertex - 1]);
            distance += 1;
        }
        vec![distance]
    }

    /// One root, at most two children each and at most `h` levels leave only the complete tree.
    fn check_secret(&self, n: usize, parents: &[usize]) -> Result<(), Flaw> {
        check_size(n).map_err(|message| Flaw::new(0, message))?;
        let mut children = vec![0; n + 1];
        for (at, &parent) in parents.iter().enumerate() {
            children[parent] += 1;
            let extra = match (parent, children[parent]) {
                (0, 2) => "makes a second root".to_owned(),
                (_, 3) => format!("gives vertex {parent} a third child"),
                _ => continue,
            };
            return Err(Flaw::new(at, format!("p_{} = {parent} {extra}", at + 1)));
        }
        let h = height(n);
        match (1..=n).find(|&vertex| ancestors(parents, vertex).nth(h).is_some()) {
            Some(vertex) => Err(Flaw::new(
                vertex - 1,
                format!("vertex {vertex} is not within the {h} levels of a complete tree under one root"),
            )),
            None => Ok(()),
        }
    }
}

/// Each label's parent, given the labels in heap order: slot `s` has children `2s` and `2s + 1`,
/// and its label is `labels[s - 1]`.
pub(super) fn parents_from_heap(labels: &[usize]) -> Vec<usize> {
    let mut parents = vec![0; labels.len()];
    for slot in 2..=labels.len() {
        parents[labels[slot - 1] - 1] = labels[slot / 2 - 1];
    }
    parents
}

/// The labels in heap order, with the smaller of two siblings on the left.
pub(super) fn heap_from_parents(parents: &[usize]) -> Vec<usize> {
    let mut children = vec![Vec::new(); parents.len() + 1];
    for (vertex, &parent) in (1..).zip(parents) {
        children[parent].push(vertex);
    }
    let mut labels = children[0].clone();
    for slot in 0..parents.len() / 2 {
        labels.extend(&children[labels[slot]]);
    }
    labels
}
