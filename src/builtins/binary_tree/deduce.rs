//! What distances say about the tree. The answers are never wrong, but may be "unknown".

use super::rules::RULES;
use super::{nearby, placement};
use crate::base::text::counted;
use crate::builtins::search::{Steps, fit_with, proof_from};
use crate::problem::{Fit, History, Proof};

const SEARCH_STEPS: usize = 12_000_000;
const SWAP_STEPS: usize = 20_000_000;

pub(super) fn fit(history: History) -> Fit {
    fit_with(&RULES, history, SEARCH_STEPS, |history, steps| placement::find(history, None, steps))
}

pub(super) fn prove(history: History, parents: &[usize]) -> Proof {
    match nearby::rival(history, parents, Steps::new(SWAP_STEPS)) {
        Some(rival) => Proof::Refuted(rival),
        None => proof_from(placement::find(history, Some(parents), Steps::new(SEARCH_STEPS))),
    }
}

pub(super) fn contrast(parents: &[usize], other: &[usize]) -> String {
    let moved: Vec<usize> = (1..=parents.len()).filter(|&v| parents[v - 1] != other[v - 1]).collect();
    let Some(&first) = moved.first() else {
        return "nothing differs".to_owned();
    };
    // A swap of two labels moves both, unless they are siblings; then it moves only their children.
    let suspects = moved.iter().flat_map(|&v| [v, parents[v - 1]]).filter(|&v| v != 0).take(12);
    let mut pairs = suspects.clone().flat_map(|a| suspects.clone().map(move |b| (a, b)));
    if let Some((a, b)) = pairs.find(|&(a, b)| a < b && differ_by_swap(parents, other, a, b)) {
        return format!("labels {a} and {b} could be swapped");
    }
    if let [a, b] = moved[..] {
        return format!("the subtrees of {a} and {b} could be swapped");
    }
    let more = counted(moved.len() - 1, "more change");
    format!("p_{first} = {} could be {}, with {more}", parents[first - 1], other[first - 1])
}

fn differ_by_swap(parents: &[usize], other: &[usize], a: usize, b: usize) -> bool {
    let swapped = |v: usize| if v == a || v == b { a + b - v } else { v };
    (1..).zip(parents).all(|(v, &parent)| other[swapped(v) - 1] == swapped(parent))
}
