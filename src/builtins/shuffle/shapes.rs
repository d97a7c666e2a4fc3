//! Secrets of `shuffle`: named shapes, all of one size, and simpler ones for shrinking.

use crate::base::rng::Rng;
use crate::builtins::shared::cuts;
use crate::problem::Shape;

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        name: "random",
        summary: "every possible array is as likely",
        generate: |n, rng| shuffled(n, |_, choices| rng.below(choices)),
    },
    Shape { name: "identity", summary: "nothing moves", generate: |n, _| shuffled(n, |_, _| 0) },
    Shape {
        name: "longest-carry",
        summary: "the value 1 is carried to the far end",
        generate: |n, _| shuffled(n, |_, choices| 1.min(choices - 1)),
    },
    Shape {
        name: "double-carry",
        summary: "every swap reaches as far as it can, and carries two values",
        generate: |n, _| shuffled(n, |_, choices| choices - 1),
    },
    Shape {
        name: "blocks",
        summary: "each block of three is reversed",
        generate: |n, _| shuffled(n, |i, choices| if i % 3 == 0 { choices - 1 } else { 0 }),
    },
];

/// The statement's shuffle. `reach` picks how far index `i` is swapped, out of `0..choices`.
fn shuffled(n: usize, mut reach: impl FnMut(usize, usize) -> usize) -> Vec<usize> {
    let mut array: Vec<usize> = (1..=n).collect();
    for i in 0..n {
        array.swap(i, i + reach(i, 3.min(n - i)));
    }
    array
}

pub(super) fn all(n: usize) -> Vec<Vec<usize>> {
    let count: usize = (0..n).map(|i| 3.min(n - i)).product();
    let decode = |mut code: usize| {
        shuffled(n, |_, choices| {
            let reach = code % choices;
            code /= choices;
            reach
        })
    };
    (0..count).map(decode).collect()
}

/// Any list of swaps gives a valid array, so shrinking cuts swaps out, then shortens them.
pub(super) fn simpler(secret: &[usize]) -> Box<dyn Iterator<Item = Vec<usize>> + '_> {
    let reaches = reaches_of(secret);
    let n = reaches.len();
    let replay = |reaches: Vec<usize>| shuffled(reaches.len(), |i, choices| reaches[i].min(choices - 1));
    let whole = reaches.clone();
    let cut = cuts(n).map(move |cut| [&whole[..cut.start], &whole[cut.end..]].concat());
    let moving: Vec<usize> = (0..n).filter(|&i| reaches[i] > 0).collect();
    let calmed = moving.into_iter().map(move |i| [&reaches[..i], &[0], &reaches[i + 1..]].concat());
    Box::new(cut.chain(calmed).map(replay))
}

/// Gives a stretch of the swaps a short pattern: a new one, or one that stands elsewhere.
pub(super) fn changed(secret: &[usize], rng: &mut Rng) -> Vec<usize> {
    let (mut reaches, n) = (reaches_of(secret), secret.len());
    let (start, from, period) = (rng.below(n), rng.below(n), 1 + rng.below(6));
    let is_new = rng.below(2) == 0;
    let pattern: Vec<usize> =
        (0..period).map(|at| if is_new { rng.below(3) } else { reaches[(from + at) % n] }).collect();
    let length = 1 << rng.below(n.ilog2() as usize + 2);
    for (reach, &new) in reaches[start..].iter_mut().zip(pattern.iter().cycle()).take(length) {
        *reach = new;
    }
    shuffled(n, |i, choices| reaches[i].min(choices - 1))
}

/// How far each swap of the shuffle reached.
fn reaches_of(secret: &[usize]) -> Vec<usize> {
    let mut array: Vec<usize> = (1..=secret.len()).collect();
    let undo = |(i, value): (usize, &usize)| {
        let reach = array[i..].iter().position(|held| held == value).unwrap_or(0);
        array.swap(i, i + reach);
        reach
    };
    secret.iter().enumerate().map(undo).collect()
}
