//! Which candidates of a vertex belong to a pair, or a triple, that makes up all its counts.
//!
//! A candidate's *signature* has a bit for each query in which it comes before the vertex. The
//! signatures of the true neighbours add up, bit by bit, to the counts. So all but one of them
//! decide the last, which can be looked up.

use crate::builtins::search::{DeadEnd, Steps};

/// Triples take quadratic time, so they wait until there are no more candidates than this.
const FEW: usize = 48;

/// What one query says of one vertex.
#[derive(Clone, Copy)]
pub(super) struct Clue {
    pub place: u16,
    /// How many neighbours that are not joined yet come before the vertex.
    pub earlier: u16,
}

/// For each of `candidates`, false if it can't be one of the vertex's `to_come` (2 or 3) neighbours.
/// Only the first 64 queries take part, which may keep a candidate but never loses one.
pub(super) fn find(
    own: &[Clue],
    to_come: usize,
    candidates: &[&[Clue]],
    steps: &mut Steps,
) -> Result<Vec<bool>, DeadEnd> {
    let count = candidates.len();
    if to_come == 3 && count > FEW {
        return Ok(vec![true; count]);
    }
    let own = &own[..own.len().min(64)];
    steps.spend(count * (own.len() + 8 + if to_come == 3 { count } else { 0 }))?;
    let counts = Counts {
        low: bits(own.iter().map(|clue| clue.earlier & 1 != 0)),
        high: bits(own.iter().map(|clue| clue.earlier & 2 != 0)),
    };
    let signature =
        |theirs: &[Clue]| bits(own.iter().zip(theirs).map(|(own, their)| their.place < own.place));
    let mut signatures: Vec<(u64, usize)> =
        candidates.iter().map(|theirs| signature(theirs)).zip(0..).collect();
    signatures.sort_unstable();
    let completed = |left: Option<Counts>, taken: [usize; 2]| {
        let Some(Counts { low, high: 0 }) = left else { return false };
        let from = signatures.partition_point(|&(signature, _)| signature < low);
        let mut matches = signatures[from..].iter().take_while(|&&(signature, _)| signature == low);
        matches.any(|(_, index)| !taken.contains(index))
    };
    let mut partnered = vec![false; count];
    for &(signature, first) in &signatures {
        let Some(left) = counts.less(signature) else { continue };
        partnered[first] = match to_come {
            2 => completed(Some(left), [first; 2]),
            _ => signatures
                .iter()
                .any(|&(next, second)| second != first && completed(left.less(next), [first, second])),
        };
    }
    Ok(partnered)
}

fn bits(flags: impl Iterator<Item = bool>) -> u64 {
    flags.fold(0, |word, flag| word << 1 | u64::from(flag))
}

/// A count from 0 to 3 for each query, as its two binary digits.
#[derive(Clone, Copy)]
struct Counts {
    low: u64,
    high: u64,
}

impl Counts {
    /// Takes one from each count that the signature marks, unless that goes below zero.
    fn less(self, signature: u64) -> Option<Self> {
        let borrow = signature & !self.low;
        if borrow & !self.high != 0 {
            return None;
        }
        Some(Self { low: self.low ^ signature, high: self.high ^ borrow })
    }
}
