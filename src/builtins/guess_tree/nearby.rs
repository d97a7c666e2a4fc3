//! A quick look for a second tree that fits, a small change away from the first.

use std::ops::Range;

use super::clues::Clues;

use super::tree::{Among, edges, neighbours, secret_from};
use crate::builtins::search::{DeadEnd, Steps};

type Edge = (usize, usize);

/// Tries moving one end of an edge, exchanging the ends of two edges, and swapping two labels.
/// New edges are taken from the candidates. A step is one look at one edge under one query.
/// Only the first of these changes the degrees, so it is left out among paths.
pub(super) fn rival(clues: &Clues, tree: &[usize], among: Among, steps: Steps) -> Option<Vec<usize>> {
    let neighbours = neighbours(tree);
    let mut trial =
        Trial { clues, tour: tour(&neighbours), neighbours, later_ends: Default::default(), steps };
    let [old, new] = trial.first_rewiring(among).ok()??;
    let kept = edges(tree).filter(|&(u, v)| !old.contains(&(u, v)) && !old.contains(&(v, u)));
    Some(secret_from(kept.chain(new)))
}

/// For each vertex, the stretch of a depth-first walk from vertex 1 that is spent at or below it.
fn tour(neighbours: &[Vec<usize>]) -> Vec<Range<usize>> {
    let (mut stack, mut visits) = (vec![(1, 0)], Vec::new());
    while let Some((vertex, parent)) = stack.pop() {
        visits.push((vertex, parent));
        stack.extend(neighbours[vertex].iter().filter(|&&next| next != parent).map(|&next| (next, vertex)));
    }
    let (mut sizes, mut tour) = (vec![1; neighbours.len()], vec![0..0; neighbours.len()]);
    for (time, &(vertex, parent)) in visits.iter().enumerate().rev() {
        tour[vertex] = time..time + sizes[vertex];
        sizes[parent] += sizes[vertex];
    }
    tour
}

struct Trial<'a> {
    clues: &'a Clues,
    neighbours: Vec<Vec<usize>>,
    tour: Vec<Range<usize>>,
    /// Scratch space for the old edges and the new.
    later_ends: [Vec<usize>; 2],
    steps: Steps,
}

/// The edges to take out and those to put in, if any were found.
type Rewiring = Result<Option<[Vec<Edge>; 2]>, DeadEnd>;

impl Trial<'_> {
    fn first_rewiring(&mut self, among: Among) -> Rewiring {
        if among == Among::Trees
            && let Some(found) = self.moved_end()?
        {
            return Ok(Some(found));
        }
        match self.exchanged_ends()? {
            Some(found) => Ok(Some(found)),
            None => self.swapped_labels(),
        }
    }

    /// Whether the way from `a` to `target` starts with the edge from `a` to `b`.
    fn leads_to(&self, (a, b): Edge, target: usize) -> bool {
        let time = self.tour[target].start;
        if self.tour[a].start < self.tour[b].start {
            self.tour[b].contains(&time)
        } else {
            !self.tour[a].contains(&time)
        }
    }

    /// The neighbour of `a` on the way to `target`.
    fn towards(&mut self, a: usize, target: usize) -> Result<usize, DeadEnd> {
        self.steps.spend(self.neighbours[a].len())?;
        self.neighbours[a]
            .iter()
            .copied()
            .find(|&b| self.leads_to((a, b), target))
            .ok_or(DeadEnd::Contradiction)
    }

    /// a-b becomes a-c. The new edge closes a cycle, and the old one must be on it.
    fn moved_end(&mut self) -> Rewiring {
        for (a, c) in self.clues.candidates.both_ways() {
            let b = self.towards(a, c)?;
            if b != c && self.keeps_replies(&[(a, b)], &[(a, c)])? {
                return Ok(Some([vec![(a, b)], vec![(a, c)]]));
            }
        }
        Ok(None)
    }

    /// a-b ... d-c becomes a-d ... b-c: the stretch in the middle is turned round.
    fn exchanged_ends(&mut self) -> Rewiring {
        for (a, d) in self.clues.candidates.both_ways() {
            let b = self.towards(a, d)?;
            for index in 0..self.neighbours[d].len() {
                let c = self.neighbours[d][index];
                self.steps.spend(1)?;
                let (old, new) = ([(a, b), (d, c)], [(a, d), (b, c)]);
                let possible =
                    a < c && b != d && !self.leads_to((d, c), a) && self.clues.candidates.contains(b, c);
                if possible && self.keeps_replies(&old, &new)? {
                    return Ok(Some([old.to_vec(), new.to_vec()]));
                }
            }
        }
        Ok(None)
    }

    /// Two vertices of one degree trade neighbours. For two leaves, that is an exchange of ends.
    fn swapped_labels(&mut self) -> Rewiring {
        let open = |&v: &usize| self.neighbours[v].len() > 1 && self.clues.candidates.count(v) > 0;
        let inner: Vec<usize> = (1..=self.clues.n).filter(open).collect();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (index, &a) in inner.iter().enumerate() {
            for &b in &inner[..index] {
                if self.neighbours[a].len() != self.neighbours[b].len() {
                    continue;
                }
                old.clear();
                new.clear();
                for (from, to) in [(a, b), (b, a)] {
                    let moving = self.neighbours[from].iter().filter(|&&other| other != to);
                    old.extend(moving.clone().map(|&other| (from, other)));
                    new.extend(moving.map(|&other| (to, other)));
                }
                if self.keeps_replies(&old, &new)? {
                    return Ok(Some([old, new]));
                }
            }
        }
        Ok(None)
    }

    /// A reply sees only which end of each edge comes later.
    fn keeps_replies(&mut self, old: &[Edge], new: &[Edge]) -> Result<bool, DeadEnd> {
        for query in 0..self.clues.queries() {
            self.steps.spend(2 + 2 * old.len())?;
            for (ends, edges) in self.later_ends.iter_mut().zip([old, new]) {
                ends.clear();
                ends.extend(edges.iter().map(|&(u, v)| self.clues.later(query, u, v)));
                ends.sort_unstable();
            }
            if !self.later_ends[0].iter().eq(&self.later_ends[1]) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
