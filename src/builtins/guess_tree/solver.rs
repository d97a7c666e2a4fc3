//! The best solver: ask telling permutations until elimination leaves one tree.

use super::clues::Clues;
use super::{basic, question};
use crate::base::rng::Rng;
use crate::builtins::search::Steps;
use crate::builtins::shared::OWN_SEED;
use crate::problem::{Jury, Stop};

/// The textbook way takes at most 23 queries, so turning to it after this many keeps within 50.
const PATIENCE: usize = 27;

pub(super) fn solve(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    solve_within(jury, PATIENCE)
}

pub(super) fn solve_within(jury: &mut Jury, patience: usize) -> Result<Vec<usize>, Stop> {
    let mut clues = Clues::new(jury.n(), Steps::new(usize::MAX));
    let mut rng = Rng::new(OWN_SEED);
    let mut order = Vec::new();
    for asked in 0..patience {
        if asked == 1 {
            // The first permutation and its reverse give every degree.
            order.reverse();
        } else {
            order = question::choose(&clues, &mut rng);
        }
        let reply = jury.ask(&order)?;
        clues.learn(&order, reply).and_then(|()| clues.deduce()).map_err(|_| Stop::contradiction())?;
        if let Some(tree) = clues.forest.tree() {
            return Ok(tree);
        }
    }
    basic::solve(jury)
}
