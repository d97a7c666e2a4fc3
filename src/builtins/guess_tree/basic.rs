//! The textbook solver: learn the sum of each vertex's neighbours bit by bit, then peel leaves.
//! It asks 2⌈log₂ n⌉ + 1 queries.

use super::rules::earlier_neighbours;
use super::tree::secret_from;
use crate::problem::{Jury, Stop};

pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    let mut degree = Vec::new();
    // Bits are those of `label - 1`, so these sums lack one for each neighbour.
    let mut neighbour_sum = vec![0; n + 1];
    for bit in (0..=(n - 1).ilog2()).map(|power| 1 << power) {
        let has_bit = |vertex: usize| (vertex - 1) & bit != 0;
        let (set, clear): (Vec<usize>, Vec<usize>) = (1..=n).partition(|&v| has_bit(v));
        let mut order = [&set[..], &clear[..]].concat();
        let set_first = ask(jury, &order)?;
        if degree.is_empty() {
            // A neighbour comes earlier in a permutation or in its reverse.
            order.reverse();
            degree = ask(jury, &order)?.iter().zip(&set_first).map(|(a, b)| a + b).collect();
        }
        let clear_first = ask(jury, &[&clear[..], &set[..]].concat())?;
        for vertex in 1..=n {
            // Swapping the halves changes only the count of neighbours in the other half.
            let across = set_first[vertex].abs_diff(clear_first[vertex]);
            let with_bit = if has_bit(vertex) { degree[vertex].saturating_sub(across) } else { across };
            neighbour_sum[vertex] += with_bit * bit;
        }
    }
    peel_leaves(degree, neighbour_sum).ok_or_else(Stop::contradiction)
}

fn ask(jury: &mut Jury, order: &[usize]) -> Result<Vec<usize>, Stop> {
    earlier_neighbours(order, jury.ask(order)?).ok_or_else(Stop::contradiction)
}

/// A leaf's sum is its one neighbour.
fn peel_leaves(mut degree: Vec<usize>, mut neighbour_sum: Vec<usize>) -> Option<Vec<usize>> {
    let n = degree.len() - 1;
    let mut leaves: Vec<usize> = (1..=n).filter(|&v| degree[v] == 1).collect();
    let mut edges = Vec::new();
    while edges.len() < n - 1 {
        let leaf = leaves.pop()?;
        let neighbour = neighbour_sum[leaf] + 1;
        degree[leaf] = 0;
        degree[neighbour] = degree.get(neighbour)?.checked_sub(1)?;
        neighbour_sum[neighbour] = neighbour_sum[neighbour].checked_sub(leaf - 1)?;
        edges.push((leaf, neighbour));
        if degree[neighbour] == 1 {
            leaves.push(neighbour);
        }
    }
    Some(secret_from(edges))
}
