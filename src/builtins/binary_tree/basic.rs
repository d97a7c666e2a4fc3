//! The textbook solver: find the root, get the depths, and split each subtree. About n·h queries.

use super::rules::{RULES, check_size, height};
use crate::problem::{Jury, Problem, Stop};

pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    check_size(n).map_err(Stop::new)?;
    let root = find_root(jury)?;
    let depth = distances_from(jury, root)?;
    let mut parents = vec![0; n];
    let mut subtrees = vec![(root, (1..=n).filter(|&v| v != root).collect::<Vec<_>>())];
    while let Some((top, below)) = subtrees.pop() {
        if below.is_empty() {
            continue;
        }
        let (children, deeper): (Vec<_>, Vec<_>) = below.iter().partition(|&&v| depth[v] == depth[top] + 1);
        let [left, right] = children[..] else {
            return Err(Stop::contradiction());
        };
        (parents[left - 1], parents[right - 1]) = (top, top);
        let (mut under_left, mut under_right) = (Vec::new(), Vec::new());
        for vertex in deeper {
            let straight_down = jury.ask(&[left, vertex])?[0] + depth[left] == depth[vertex];
            if straight_down { under_left.push(vertex) } else { under_right.push(vertex) }
        }
        subtrees.extend([(right, under_right), (left, under_left)]);
    }
    RULES.check_secret(n, &parents).map_err(|_| Stop::contradiction())?;
    Ok(parents)
}

/// The root is the middle of a longest path.
fn find_root(jury: &mut Jury) -> Result<usize, Stop> {
    let n = jury.n();
    let farthest = |distance: &[usize]| (1..=n).max_by_key(|&v| distance[v]).unwrap_or(1);
    let leaf = farthest(&distances_from(jury, 1)?);
    let from_leaf = distances_from(jury, leaf)?;
    let opposite = farthest(&from_leaf);
    let radius = height(n) - 1;
    for vertex in (1..=n).filter(|&v| from_leaf[v] == radius) {
        if n == 1 || jury.ask(&[opposite, vertex])?[0] == radius {
            return Ok(vertex);
        }
    }
    Err(Stop::contradiction())
}

/// Indexed by label.
fn distances_from(jury: &mut Jury, source: usize) -> Result<Vec<usize>, Stop> {
    let mut distance = vec![0; jury.n() + 1];
    for vertex in (1..=jury.n()).filter(|&v| v != source) {
        distance[vertex] = jury.ask(&[source, vertex])?[0];
    }
    Ok(distance)
}
