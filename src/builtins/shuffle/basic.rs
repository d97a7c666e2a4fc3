//! The textbook solver: 2n − 3 queries.

use super::rules::{array_from_ranking, ordered};
use crate::problem::{Jury, Stop};

/// The greatest value left is at one of two leftover positions or at the next one down.
pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    if n == 1 {
        return Ok(vec![1]);
    }
    let mut ranking = Vec::with_capacity(n);
    let (mut high, mut low) = ordered(jury, n, n - 1)?;
    for next in (1..=n - 2).rev() {
        let (winner, loser) = ordered(jury, high, next)?;
        ranking.push(winner);
        let pair = ordered(jury, loser, low)?;
        if pair == (low, high) {
            return Err(Stop::contradiction());
        }
        (high, low) = pair;
    }
    ranking.extend([high, low]);
    Ok(array_from_ranking(&ranking))
}
