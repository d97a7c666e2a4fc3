//! An exhaustive search for trees that fit: place a label, narrow the slots of those that it was
//! measured against, and go back when one has no slot left.

use std::collections::BTreeSet;

use super::rules::{height, parents_from_heap};
use super::slots::{Slots, Vacancies, distance};
use crate::builtins::search::{DeadEnd, Steps};
use crate::problem::History;

/// For each label, the others that it was measured against, with the distance.
pub(super) fn measurements(history: History) -> Vec<Vec<(usize, usize)>> {
    let mut measured = vec![BTreeSet::new(); history.n + 1];
    for (query, reply) in history.iter() {
        measured[query[0]].insert((query[1], reply[0]));
        measured[query[1]].insert((query[0], reply[0]));
    }
    measured.into_iter().map(Vec::from_iter).collect()
}

/// A tree that fits, other than `except`. A step is one look at a label's set of slots.
pub(super) fn find(history: History, except: Option<&[usize]>, steps: Steps) -> Result<Vec<usize>, DeadEnd> {
    let (n, h) = (history.n, height(history.n));
    let measured = measurements(history);
    check_parity(&measured)?;
    let mut spheres = vec![vec![Slots::default(); 2 * h - 1]; n + 1];
    for (centre, slot) in (1..=n).flat_map(|centre| (1..=n).map(move |slot| (centre, slot))) {
        spheres[centre][distance(centre, slot)].insert(slot);
    }
    // A slot at depth `d` has nothing farther away than `d + h − 1`.
    let deep_enough = |known: &Vec<(usize, usize)>| {
        let farthest = known.iter().map(|&(_, length)| length).max().unwrap_or(0);
        (1 << farthest.saturating_sub(h - 1)..=n).collect()
    };
    let mut listed = BTreeSet::new();
    let mentioned = history.iter().flat_map(|(query, _)| query.iter().copied());
    let mut search = PlacementSearch {
        allowed: measured.iter().map(deep_enough).collect(),
        waiting: mentioned.chain(1..=n).filter(|&label| listed.insert(label)).collect(),
        labels: vec![0; n],
        placed: vec![false; n + 1],
        failures: vec![0; n + 1],
        patience: 0,
        measured,
        spheres,
        except,
        steps,
    };
    // A bad early choice can hide behind many harmless ones, so start again now and then, with the
    // labels that failed most going first. Patience grows, so some round sees the search through.
    let mut patience = 64;
    loop {
        search.patience = patience;
        match search.extend(&Vacancies::new(n)) {
            Err(DeadEnd::Contradiction) if search.patience == 0 => patience += patience / 2,
            end => return end,
        }
    }
}

/// A tree has no closed walk of odd length, and only a label itself is at distance 0.
/// The search would find that out too, but far more slowly.
fn check_parity(measured: &[Vec<(usize, usize)>]) -> Result<(), DeadEnd> {
    let mut parity = vec![None; measured.len()];
    for start in 1..measured.len() {
        let mut stack = vec![(start, *parity[start].get_or_insert(0))];
        while let Some((label, own)) = stack.pop() {
            for &(other, length) in &measured[label] {
                let implied = (own + length) % 2;
                match parity[other].replace(implied) {
                    _ if (length == 0) != (other == label) => return Err(DeadEnd::Contradiction),
                    Some(known) if known != implied => return Err(DeadEnd::Contradiction),
                    Some(_) => {}
                    None => stack.push((other, implied)),
                }
            }
        }
    }
    Ok(())
}

struct PlacementSearch<'a> {
    measured: Vec<Vec<(usize, usize)>>,
    /// The slots at each distance from each slot.
    spheres: Vec<Vec<Slots>>,
    /// For each label, the slots that fit its distances to the placed ones.
    allowed: Vec<Slots>,
    /// The labels still to place, in the order in which the solver came to them.
    waiting: Vec<usize>,
    labels: Vec<usize>,
    placed: Vec<bool>,
    /// How often each label was left with no slot.
    failures: Vec<usize>,
    /// How many more dead ends this round may meet.
    patience: usize,
    except: Option<&'a [usize]>,
    steps: Steps,
}

impl PlacementSearch<'_> {
    fn extend(&mut self, vacancies: &Vacancies) -> Result<Vec<usize>, DeadEnd> {
        if self.waiting.is_empty() {
            self.steps.spend(self.labels.len())?;
            let parents = parents_from_heap(&self.labels);
            return if self.except == Some(&parents) { Err(DeadEnd::Contradiction) } else { Ok(parents) };
        }
        let turn = self.next_turn(vacancies)?;
        let label = self.waiting.remove(turn);
        self.placed[label] = true;
        let slots: Vec<usize> = (self.allowed[label] & vacancies.open).iter().collect();
        // Deep slots first: there are more of them to spare.
        for slot in slots.into_iter().rev() {
            match self.try_slot(label, slot, *vacancies) {
                Err(DeadEnd::Contradiction) if self.patience == 0 => break,
                Err(DeadEnd::Contradiction) => {}
                end => return end,
            }
        }
        self.placed[label] = false;
        self.waiting.insert(turn, label);
        self.patience = self.patience.saturating_sub(1);
        Err(DeadEnd::Contradiction)
    }

    /// The first label with no choice, which retraces a solver's own reasoning;
    /// or else the one with the fewest choices for its failures.
    fn next_turn(&mut self, vacancies: &Vacancies) -> Result<usize, DeadEnd> {
        let mut best = (usize::MAX, 0);
        for (turn, &label) in self.waiting.iter().enumerate() {
            self.steps.spend(1)?;
            match (self.allowed[label] & vacancies.open).len() {
                0 => {
                    self.failures[label] += 1;
                    return Ok(turn);
                }
                1 => return Ok(turn),
                choices => best = best.min(((choices << 16) / (1 + self.failures[label]), turn)),
            }
        }
        Ok(best.1)
    }

    fn try_slot(
        &mut self,
        label: usize,
        slot: usize,
        mut vacancies: Vacancies,
    ) -> Result<Vec<usize>, DeadEnd> {
        self.steps.spend(4 + self.measured[label].len())?;
        vacancies.fill(slot);
        self.labels[slot - 1] = label;
        let mut undo = Vec::new();
        let end = match self.narrow(label, slot, &vacancies, &mut undo) {
            Ok(()) => self.extend(&vacancies),
            Err(end) => Err(end),
        };
        for (other, slots) in undo.into_iter().rev() {
            self.allowed[other] = slots;
        }
        end
    }

    /// Narrows the slots of the labels that `label` was measured against. Their old ones go to `undo`.
    fn narrow(
        &mut self,
        label: usize,
        slot: usize,
        vacancies: &Vacancies,
        undo: &mut Vec<(usize, Slots)>,
    ) -> Result<(), DeadEnd> {
        for &(other, length) in self.measured[label].iter().filter(|&&(other, _)| !self.placed[other]) {
            let narrowed = self.allowed[other] & self.spheres[slot][length];
            if narrowed != self.allowed[other] {
                undo.push((other, std::mem::replace(&mut self.allowed[other], narrowed)));
            }
            if narrowed & vacancies.open == Slots::default() {
                self.failures[other] += 1;
                return Err(DeadEnd::Contradiction);
            }
        }
        Ok(())
    }
}
