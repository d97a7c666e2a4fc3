//! Shrinks a case of an outside problem. Only its generator knows which inputs are valid, so this
//! generates more of them and keeps the smallest that fails.

use super::best::{Best, Shrunk};
use crate::base::error::Result;
use crate::base::{interrupt, parallel};
use crate::model::Effort;
use crate::ops::search::{Cases, SearchSpace};

/// Inputs of the same length are told apart by this much of their start.
const PREFIX: usize = 256;

/// Shorter first, then in byte order, which puts smaller numbers first.
fn rank(input: Option<&[u8]>) -> (usize, Vec<u8>) {
    let input = input.unwrap_or_default();
    (input.len(), input[..input.len().min(PREFIX)].to_vec())
}

pub(super) fn shrink(mut best: Best, space: &SearchSpace) -> Result<Shrunk> {
    let start = rank(best.report.run.case().input.as_deref());
    // The seeds of the search that led here are spent.
    let space = SearchSpace { runs: None, seed: !space.seed, ..space.clone() };
    let cases = Cases::new(&space)?;
    let case = |&index: &usize| cases.case(&cases.plan.instance(index));

    let indices: Vec<usize> = (0..cases.plan.len()).collect();
    let ranked = parallel::map(&indices, best.tester.jobs, |index| {
        Ok((rank(case(index)?.spec.input.as_deref()), *index))
    });
    if !interrupt::requested() {
        let mut smaller = ranked.into_iter().collect::<Result<Vec<_>>>()?;
        smaller.retain(|(rank, _)| *rank < start);
        smaller.sort();
        smaller.dedup_by(|(later, _), (earlier, _)| later == earlier && later.0 <= PREFIX);
        best.try_all(&smaller, |(_, index)| case(index))?;
    }
    best.finish(Some(start.0), Effort::Enough)
}
