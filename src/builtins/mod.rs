//! The registry of built-in problems. A new problem is one folder and one row here.

mod binary_tree;
mod guess_tree;
mod search;
mod shuffle;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use crate::base::text::{same_name, unknown_name};
use crate::problem::{Builtin, Solver};

pub(crate) static ALL: &[&Builtin] = &[&shuffle::BUILTIN, &binary_tree::BUILTIN, &guess_tree::BUILTIN];

/// The seed of the solvers and searches. A small one would replay the draws that made some case.
const OWN_SEED: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) fn find(name: &str) -> Result<&'static Builtin, String> {
    let found = ALL.iter().copied().find(|problem| same_name(problem.name(), name));
    found.ok_or_else(|| unknown_name("problem", name, ALL.iter().map(|problem| problem.name())))
}

pub(crate) fn solvers() -> impl Iterator<Item = (&'static Builtin, &'static Solver)> {
    ALL.iter().flat_map(|&problem| problem.solvers.iter().map(move |solver| (problem, solver)))
}

pub(crate) fn find_solver(name: &str) -> Option<(&'static Builtin, &'static Solver)> {
    solvers().find(|(_, solver)| same_name(solver.name, name))
}

/// Stretches to cut out of `len` items, never all of them: halves, then quarters, down to single items.
fn cuts(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let widths = std::iter::successors(Some(len / 2), |width| Some(width / 2));
    widths
        .take_while(|&width| width > 0)
        .flat_map(move |width| (0..len).step_by(width).map(move |start| start..len.min(start + width)))
}

/// Renames labels to 1, 2, ... and keeps their order.
fn ranks(labels: &[usize]) -> Vec<usize> {
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    labels.iter().map(|label| sorted.partition_point(|other| other <= label)).collect()
}

/// The places of a word's set bits, lowest first.
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
