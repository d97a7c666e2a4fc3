//! The best solver: place the labels one by one, each by the questions that tell the most.
//!
//! It asks at most 2n + 2hn queries, and never the same one twice, so it is inside the budget at
//! every n. Finding the two ends takes 2n. For a label, follow the ways from its first landmark to
//! all its candidate slots: they part at some vertex, and each later reply cuts off a branch there.
//! That happens once more than the longest way has edges, at most.

use std::collections::HashMap;

use super::rules::{check_size, height, parents_from_heap};
use super::slots::{Vacancies, distance};
use crate::base::rng::Rng;
use crate::builtins::shared::OWN_SEED;
use crate::problem::{Jury, Stop};

/// How many distances to work out when choosing one question.
const EFFORT: usize = 20_000;

pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    check_size(n).map_err(Stop::new)?;
    if n == 1 {
        return Ok(vec![0]);
    }
    // In a fixed but mixed order, no shape is harder than another.
    let order = Rng::new(OWN_SEED).permutation(n);
    let mut placer = Placer {
        jury,
        replies: vec![HashMap::new(); n + 1],
        labels: vec![0; n],
        filled: Vec::new(),
        vacancies: Vacancies::new(n),
    };
    let ends = placer.far_ends(&order)?;
    let first_leaf = n.div_ceil(2);
    placer.place(ends[0], first_leaf);
    placer.place(ends[1], first_leaf + first_leaf / 2);
    for label in order.into_iter().filter(|label| !ends.contains(label)) {
        let slot = placer.locate(label)?;
        placer.place(label, slot);
    }
    Ok(parents_from_heap(&placer.labels))
}

struct Placer<'a, 'b> {
    jury: &'a mut Jury<'b>,
    /// For each label, its known distances to others.
    replies: Vec<HashMap<usize, usize>>,
    /// The label in each slot, or 0.
    labels: Vec<usize>,
    filled: Vec<usize>,
    vacancies: Vacancies,
}

impl Placer<'_, '_> {
    fn ask(&mut self, x: usize, y: usize) -> Result<usize, Stop> {
        let reply = self.jury.ask(&[x, y])?[0];
        self.replies[x].insert(y, reply);
        self.replies[y].insert(x, reply);
        Ok(reply)
    }

    fn place(&mut self, label: usize, slot: usize) {
        self.labels[slot - 1] = label;
        self.filled.push(slot);
        self.vacancies.fill(slot);
    }

    /// Two leaves on opposite sides of the root. In a tree, a new vertex can only improve on the
    /// farthest pair so far by replacing one of the two.
    fn far_ends(&mut self, order: &[usize]) -> Result<[usize; 2], Stop> {
        let diameter = 2 * (height(order.len()) - 1);
        let mut ends = [order[0], order[1]];
        let mut longest = self.ask(ends[0], ends[1])?;
        for &label in &order[2..] {
            for end in ends {
                if longest == diameter {
                    return Ok(ends);
                }
                let length = self.ask(label, end)?;
                if length > longest {
                    (longest, ends) = (length, [end, label]);
                }
            }
        }
        if longest == diameter { Ok(ends) } else { Err(Stop::contradiction()) }
    }

    /// Narrows down the free slots of `label` until they differ only by a symmetry.
    fn locate(&mut self, label: usize) -> Result<usize, Stop> {
        let mut candidates: Vec<usize> =
            (1..=self.labels.len()).filter(|&s| self.labels[s - 1] == 0).collect();
        for &landmark in &self.filled {
            if let Some(&known) = self.replies[label].get(&self.labels[landmark - 1]) {
                candidates.retain(|&slot| distance(slot, landmark) == known);
            }
        }
        loop {
            let mut distinct = candidates.iter().copied().filter(|&slot| self.vacancies.open.contains(slot));
            let first = distinct.next().ok_or_else(Stop::contradiction)?;
            let Some(second) = distinct.next() else {
                return Ok(first);
            };
            let landmark = self.best_landmark(&candidates, first, second);
            let reply = self.ask(label, self.labels[landmark - 1])?;
            candidates.retain(|&slot| distance(slot, landmark) == reply);
        }
    }

    /// The filled slot whose distances split the candidates most evenly, out of a sample.
    /// The sample holds one that tells `first` from `second`, so that every question makes progress.
    fn best_landmark(&self, candidates: &[usize], first: usize, second: usize) -> usize {
        let sample = self.filled.iter().rev().take(EFFORT / candidates.len());
        let sure = self.filled.iter().find(|&&slot| distance(slot, first) != distance(slot, second));
        let doubt_left = |&&landmark: &&usize| {
            let mut sizes = [0; 19];
            candidates.iter().for_each(|&slot| sizes[distance(slot, landmark)] += 1);
            sizes.into_iter().map(doubt).sum::<usize>()
        };
        *sample.chain(sure).min_by_key(doubt_left).expect("the two ends are filled")
    }
}

/// `size · log₂ size`, the bits still to learn summed over a group of slots, in whole numbers:
/// the logarithm is drawn straight between powers of two, and scaled by 1024.
fn doubt(size: usize) -> usize {
    let Some(power) = size.checked_ilog2() else { return 0 };
    size * (1024 * power as usize + (size << 10 >> power) - 1024)
}
