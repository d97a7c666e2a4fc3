//! What comparisons say about the array. Both questions have exact answers in linear time.

use super::rules::{GREATER, RULES, array_from_ranking};
use crate::base::text::counted;
use crate::builtins::search::{DeadEnd, fit_with, proof_from};
use crate::problem::{Fit, History, Proof};

/// Two positions, the one with the greater value first.
type HighLow = (usize, usize);

pub(super) fn fit(history: History) -> Fit {
    fit_with(&RULES, history, usize::MAX, |history, _| {
        hand_out(history.n, comparisons(history)).ok_or(DeadEnd::Contradiction)
    })
}

pub(super) fn prove(history: History, array: &[usize]) -> Proof {
    proof_from(rival(array, comparisons(history)).ok_or(DeadEnd::Contradiction))
}

fn comparisons(history: History) -> impl Iterator<Item = HighLow> {
    history.iter().map(|(at, reply)| if reply[0] == GREATER { (at[0], at[1]) } else { (at[1], at[0]) })
}

/// An array that fits, if any does.
///
/// Values go out from the top, each to a position that may hold it and that waits for no greater
/// one. No choice can be regretted: a position that may hold a value may hold any smaller one.
pub(super) fn hand_out(n: usize, comparisons: impl Iterator<Item = HighLow>) -> Option<Vec<usize>> {
    let mut smaller = vec![Vec::new(); n + 1];
    let mut waits_for = vec![0usize; n + 1];
    for (high, low) in comparisons {
        smaller[high].push(low);
        waits_for[low] += 1;
    }
    let mut positions = (1..=n).rev();
    let mut in_reach: Vec<usize> = positions.by_ref().take(2).collect();
    let mut ranking = Vec::with_capacity(n);
    while ranking.len() < n {
        if let Some(position) = positions.next() {
            in_reach.push(position);
        }
        let position = in_reach.remove(in_reach.iter().position(|&p| waits_for[p] == 0)?);
        smaller[position].iter().for_each(|&low| waits_for[low] -= 1);
        ranking.push(position);
    }
    Some(array_from_ranking(&ranking))
}

/// A second array that fits, if any does.
///
/// There is one exactly when [`hand_out`] has a choice at some value, and then the values
/// `v` and `v + 1` can trade places for some `v`. Only comparing them directly rules that out.
pub(super) fn rival(array: &[usize], comparisons: impl Iterator<Item = HighLow>) -> Option<Vec<usize>> {
    let n = array.len();
    let mut compared_with_next = vec![false; n + 1];
    for (high, low) in comparisons {
        compared_with_next[array[low - 1]] |= array[high - 1] == array[low - 1] + 1;
    }
    let (_, &value) = (1..).zip(array).find(|&(p, &v)| v < n && v < p + 2 && !compared_with_next[v])?;
    let traded = |&v: &usize| if v == value || v == value + 1 { 2 * value + 1 - v } else { v };
    Some(array.iter().map(traded).collect())
}

pub(super) fn contrast(array: &[usize], other: &[usize]) -> String {
    let differing: Vec<usize> = (0..array.len()).filter(|&at| array[at] != other[at]).collect();
    let entry = |at: usize| format!("a_{} = {}", at + 1, array[at]);
    match differing[..] {
        [] => "nothing differs".to_owned(),
        [i, j] => format!("{} and {} could be swapped", entry(i), entry(j)),
        [i, ref rest @ ..] => {
            format!("{} could be {}, with {}", entry(i), other[i], counted(rest.len(), "more change"))
        }
    }
}
