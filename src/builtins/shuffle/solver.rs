//! The best solver: five queries settle three values, so ⌈(5n − 7)/3⌉ in all against any jury.
//!
//! Values are handed out from the top. With `m` of them left, the unfilled positions are
//! 1..=m − 2 and two leftovers `x > y`. Position `p` holds at most `p + 2`, so `m` is at `x` or
//! at `z = m − 2`; `w = m − 3` joins the race for `m − 1`, and `u = m − 4` the race for `m − 2`.

use super::rules::{array_from_ranking, greater, ordered};
use crate::problem::{Jury, Stop};

pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    if n == 1 {
        return Ok(vec![1]);
    }
    let mut ranking = Vec::with_capacity(n);
    let (mut x, mut y) = ordered(jury, n, n - 1)?;
    let mut z = n - 2;
    while z >= 3 {
        let [first, second, third, high, low] = rank_five(jury, x, y, z)?;
        ranking.extend([first, second, third]);
        (x, y, z) = (high, low, z - 3);
    }
    for next in (1..=z).rev() {
        let [first, high, low] = insert_into_pair(jury, x, y, next)?;
        ranking.push(first);
        (x, y) = (high, low);
    }
    ranking.extend([x, y]);
    Ok(array_from_ranking(&ranking))
}

/// Sorts the leftovers and the next three positions, greatest first, in five queries.
fn rank_five(jury: &mut Jury, x: usize, y: usize, z: usize) -> Result<[usize; 5], Stop> {
    let (w, u) = (z - 1, z - 2);
    if greater(jury, u, y)? {
        // `u` is third at best, so `y` is out of all three races.
        let (first, loser) = ordered(jury, x, z)?;
        let (second, loser) = ordered(jury, loser, w)?;
        let (third, loser) = ordered(jury, loser, u)?;
        let beat_y_already = loser == x || loser == u;
        let (high, low) = if beat_y_already { (loser, y) } else { ordered(jury, loser, y)? };
        return Ok([first, second, third, high, low]);
    }
    let [first, a, b, c] = if greater(jury, z, y)? {
        let (first, second) = ordered(jury, z, x)?;
        [first, second, y, u]
    } else {
        let (high, low) = ordered(jury, z, u)?;
        [x, y, high, low]
    };
    // `w` can't be first, so a binary search of the other three places it.
    Ok(if greater(jury, w, b)? {
        let (high, low) = ordered(jury, w, a)?;
        [first, high, low, b, c]
    } else {
        let (high, low) = ordered(jury, w, c)?;
        [first, a, b, high, low]
    })
}

fn insert_into_pair(jury: &mut Jury, x: usize, y: usize, next: usize) -> Result<[usize; 3], Stop> {
    if !greater(jury, next, y)? {
        return Ok([x, y, next]);
    }
    let (first, second) = ordered(jury, next, x)?;
    Ok([first, second, y])
}
