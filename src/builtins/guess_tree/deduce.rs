//! What the replies say about the tree. The answers are never wrong, but may be "unknown".

use std::collections::BTreeSet;

use super::clues::Clues;
use super::rules::RULES;
use super::tree::{Among, edges, is_path, secret_from};
use super::{climb, guess, nearby};
use crate::base::text::counted;
use crate::builtins::search::{DeadEnd, Steps, fit_with, proof_from};
use crate::problem::{Fit, History, Proof};

const SEARCH_STEPS: usize = 100_000_000;
const CHANGE_STEPS: usize = 50_000_000;
const CLIMB_STEPS: usize = 100_000_000;

fn clues_among(among: Among, history: History, steps: Steps) -> Result<Clues, DeadEnd> {
    let mut clues = Clues::from_history(history, steps)?;
    if among == Among::Paths {
        clues.forest.bound_degrees(2);
    }
    Ok(clues)
}

fn search(among: Among, history: History, limit: usize) -> Fit {
    fit_with(&RULES, history, limit, |history, steps| {
        guess::find(&mut clues_among(among, history, steps)?, None)
    })
}

pub(super) fn fit(history: History) -> Fit {
    let Some(exchanges) = climb::few_exchanges(history) else {
        return search(Among::Trees, history, SEARCH_STEPS);
    };
    match search(Among::Trees, history, SEARCH_STEPS / 2) {
        Fit::Unknown => match climb::find(history.n, &exchanges, Steps::new(CLIMB_STEPS)) {
            Some(tree) => Fit::Found(tree),
            None => Fit::Unknown,
        },
        fit => fit,
    }
}

pub(super) fn fit_path(history: History) -> Fit {
    if history.len() == 0 {
        return Fit::Found(secret_from((1..history.n).map(|vertex| (vertex, vertex + 1))));
    }
    match search(Among::Paths, history, SEARCH_STEPS / 2) {
        // Once the replies give the degrees, any tree that fits is a path.
        Fit::Unknown => match fit(history) {
            Fit::Found(tree) if !is_path(&tree) => Fit::Unknown,
            fit => fit,
        },
        fit => fit,
    }
}

pub(super) fn prove(history: History, secret: &[usize]) -> Proof {
    proof_from(rival(history, &secret_from(edges(secret)), Among::Trees))
}

pub(super) fn prove_path(history: History, secret: &[usize]) -> Proof {
    proof_from(rival(history, &secret_from(edges(secret)), Among::Paths))
}

fn rival(history: History, tree: &[usize], among: Among) -> Result<Vec<usize>, DeadEnd> {
    let mut clues = clues_among(among, history, Steps::new(SEARCH_STEPS))?;
    // Even if elimination runs out of steps, it leaves fewer small changes to try.
    let eliminated = clues.deduce();
    if let Some(rival) = nearby::rival(&clues, tree, among, Steps::new(CHANGE_STEPS)) {
        return Ok(rival);
    }
    eliminated?;
    guess::find(&mut clues, Some(tree))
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
