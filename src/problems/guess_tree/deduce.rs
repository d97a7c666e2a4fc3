//! What the replies say about the tree. The answers are never wrong, but may be "unknown".

use std::collections::BTreeSet;

use super::clues::Clues;
use super::{GuessTree, climb, edges, guess, is_path, nearby, secret_from};
use crate::base::text::counted;
use crate::problem::{Fit, History, Proof};
use crate::problems::search::{Dead, Steps, fit_with, proof_from};

const SEARCH_STEPS: usize = 100_000_000;
const CHANGE_STEPS: usize = 50_000_000;
const CLIMB_STEPS: usize = 100_000_000;

pub(super) fn fit(history: History) -> Fit {
    let search = |history: History, steps| guess::find(&mut Clues::from_history(history, steps)?, None);
    let Some(exchanges) = climb::few_exchanges(history) else {
        return fit_with(&GuessTree, history, SEARCH_STEPS, search);
    };
    match fit_with(&GuessTree, history, SEARCH_STEPS / 2, search) {
        Fit::Unknown => {
            climb::find(history.n, &exchanges, Steps::new(CLIMB_STEPS)).map_or(Fit::Unknown, Fit::Found)
        }
        fit => fit,
    }
}

pub(super) fn prove(history: History, secret: &[usize]) -> Proof {
    proof_from(rival(history, &secret_from(edges(secret))))
}

fn rival(history: History, tree: &[usize]) -> Result<Vec<usize>, Dead> {
    let mut clues = Clues::from_history(history, Steps::new(SEARCH_STEPS))?;
    // Even if elimination runs out of steps, it leaves fewer small changes to try.
    let eliminated = clues.deduce();
    match nearby::rival(&clues, tree, Steps::new(CHANGE_STEPS)) {
        Some(rival) => Ok(rival),
        None => eliminated.and_then(|()| guess::find(&mut clues, Some(tree))),
    }
}

pub(super) fn fit_path(history: History) -> Fit {
    fit_with(&GuessTree, history, SEARCH_STEPS, |history, steps| find_path(history, steps, None))
}

pub(super) fn prove_path(history: History, secret: &[usize]) -> Proof {
    let path = secret_from(edges(secret));
    proof_from(match rival(history, &path) {
        Ok(tree) if !is_path(&tree) => find_path(history, Steps::new(SEARCH_STEPS), Some(&path)),
        settled => settled,
    })
}

fn find_path(history: History, steps: Steps, except: Option<&[usize]>) -> Result<Vec<usize>, Dead> {
    let mut clues = Clues::from_history(history, steps)?;
    clues.forest.bound_degrees(2);
    guess::find(&mut clues, except)
}

pub(super) fn contrast(secret: &[usize], other: &[usize]) -> String {
    const SHOWN: usize = 3;
    let [ours, theirs] = [secret, other].map(|tree| edges(tree).collect::<BTreeSet<_>>());
    let only_in = |a: &BTreeSet<(usize, usize)>, b| {
        a.difference(b).take(SHOWN).map(|(u, v)| format!("{u}-{v}")).collect::<Vec<_>>().join(", ")
    };
    let (old, new) = (only_in(&ours, &theirs), only_in(&theirs, &ours));
    match ours.difference(&theirs).count() {
        0 => "nothing differs".to_owned(),
        1 => format!("edge {old} could be {new}"),
        2..=SHOWN => format!("edges {old} could be {new}"),
        all => format!("edges {old} could be {new}, with {}", counted(all - SHOWN, "more change")),
    }
}
