use std::collections::HashSet;

use super::rules::{array_from_ranking, ordered};
use super::{BUILTIN, adversary, basic, deduce, solver};
use crate::base::rng::Rng;
use crate::builtins::testing::{Solve, Talk, case, compare_with_brute_force, game, random_query, solved};
use crate::problem::{Fit, Jury, Proof, Stop};

#[test]
fn fit_and_prove_agree_with_brute_force() {
    (2..=8).for_each(|n| compare_with_brute_force(&BUILTIN, n, 150));
}

#[test]
fn the_sample_needs_its_last_query() {
    let secret = [2, 3, 1, 5, 4];
    let mut talk = Talk::new(&BUILTIN, 5);
    [[5, 4], [5, 1], [5, 3], [3, 1], [2, 1], [5, 2]].iter().for_each(|query| talk.ask(&secret, query));
    assert_eq!(talk.prove(&secret), Proof::Proved);
    let rival = vec![2, 4, 1, 5, 3];
    assert_eq!(deduce::contrast(&secret, &rival), "a_2 = 3 and a_5 = 4 could be swapped");
    assert_eq!(talk.without(5..6).prove(&secret), Proof::Refuted(rival));
    assert_eq!(deduce::contrast(&[1, 2, 3], &[2, 3, 1]), "a_1 = 1 could be 2, with 2 more changes");
}

#[test]
fn whole_runs_are_proved_and_cut_runs_refuted() {
    let secret = case(&BUILTIN, 30_000, &mut Rng::new(1));
    for solver in BUILTIN.solvers {
        let talk = solved(&BUILTIN, solver.solve, &secret);
        assert_eq!(talk.prove(&secret), Proof::Proved);
        assert_eq!(talk.fit(), Fit::Found(secret.clone()));
        for start in [0, talk.len() / 2, talk.len() - 10] {
            assert!(matches!(talk.without(start..start + 10).prove(&secret), Proof::Refuted(_)));
        }
    }
}

/// Plays the adversary, which must be left with the solver's answer alone. Returns the count.
fn duel(n: usize, solve: Solve) -> usize {
    let mut jury = adversary::new(n);
    let (talk, answer) = game(&BUILTIN, n, solve, |query| jury.reply(query));
    let answer = answer.unwrap();
    talk.assert_fits(&answer);
    assert!(jury.settle(Some(&answer)) == answer);
    talk.len()
}

#[test]
fn the_adversary_holds_the_best_solver_to_its_worst_case() {
    assert_eq!(duel(1, solver::solve), 0);
    for n in (2..=40).chain([30_000]) {
        assert_eq!(duel(n, solver::solve), (5 * n - 7).div_ceil(3), "n = {n}");
    }
    assert_eq!(duel(100, basic::solve), 197);
}

/// Finds each greatest value in turn, and never asks what it knows.
fn greedy(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let n = jury.n();
    let (mut high, mut low) = ordered(jury, n, n - 1)?;
    let mut ranking = Vec::new();
    for next in (1..=n - 2).rev() {
        let (winner, loser) = ordered(jury, high, next)?;
        ranking.push(winner);
        (high, low) = if loser == high { (high, low) } else { ordered(jury, loser, low)? };
    }
    ranking.extend([high, low]);
    Ok(array_from_ranking(&ranking))
}

/// Asks the most balanced question among the top `WIDTH` unfilled positions.
fn balanced<const WIDTH: usize>(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let mut unfilled: Vec<usize> = (1..=jury.n()).collect();
    let (mut ranking, mut said) = (Vec::new(), HashSet::new());
    while !unfilled.is_empty() {
        let window: Vec<usize> = unfilled.iter().rev().take(WIDTH).copied().collect();
        let orders = orders(&window, &said);
        if orders.iter().all(|order| order[0] == orders[0][0]) {
            ranking.push(unfilled.remove(unfilled.iter().rposition(|&p| p == orders[0][0]).unwrap()));
            continue;
        }
        let imbalance = |&(i, j): &(usize, usize)| {
            let wins = orders.iter().filter(|order| order.iter().find(|&&p| p == i || p == j) == Some(&i));
            (2 * wins.count()).abs_diff(orders.len())
        };
        let pairs = (0..window.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let (i, j) = pairs.map(|(a, b)| (window[a], window[b])).min_by_key(imbalance).unwrap();
        said.insert(ordered(jury, i, j)?);
    }
    Ok(array_from_ranking(&ranking))
}

/// Every order of the window, greatest first, that the shuffle and the replies allow.
fn orders(window: &[usize], said: &HashSet<(usize, usize)>) -> Vec<Vec<usize>> {
    if window.is_empty() {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for &first in window.iter().take(3).filter(|&&p| window.iter().all(|&q| !said.contains(&(q, p)))) {
        let rest: Vec<usize> = window.iter().copied().filter(|&p| p != first).collect();
        all.extend(orders(&rest, said).into_iter().map(|order| [vec![first], order].concat()));
    }
    all
}

#[test]
fn the_adversary_beats_solvers_that_it_was_not_built_for() {
    let (n, budget) = (3000, 5005);
    let secret = case(&BUILTIN, n, &mut Rng::new(1));
    assert!(solved(&BUILTIN, balanced::<6>, &secret).len() <= budget);
    assert!(duel(n, greedy) > budget);
    assert!(duel(n, balanced::<6>) > budget);
}

#[test]
fn the_adversary_never_contradicts_itself_and_rejects_a_guess() {
    for (n, seed) in (2..=40).flat_map(|n| (0..12).map(move |seed| (n, seed))) {
        let rng = &mut Rng::new(seed);
        let (mut jury, mut talk) = (adversary::new(n), Talk::new(&BUILTIN, n));
        let (reach, count) = (1 + rng.below(n), rng.below(6 * n));
        while talk.len() < count {
            let query = random_query(&BUILTIN, n, rng);
            if query[0].abs_diff(query[1]) <= reach {
                talk.push(&query, &jury.reply(&query));
            }
        }
        let guess = jury.settle(None);
        talk.assert_fits(&guess);
        let secret = jury.settle(Some(&guess));
        talk.assert_fits(&secret);
        assert_eq!(secret == guess, talk.prove(&guess) == Proof::Proved, "{talk:?}");
        talk.assert_fits(&jury.settle(Some(&vec![1; n])));
    }
}

#[test]
fn the_adversary_takes_any_order_at_full_size() {
    const N: usize = 30_000;
    let styles: [fn(usize, &mut Rng) -> [usize; 2]; 5] = [
        |_, rng| [rng.below(N), rng.below(N)],
        |turn, _| [turn / 2, turn / 2 + 1 + turn % 2],
        |turn, _| [N - 1, turn],
        |turn, _| [N - 1, N - 1 - turn % N],
        |_, rng| {
            let i = rng.below(N);
            [i, i + 1 + rng.below(6)]
        },
    ];
    for style in styles {
        let (mut jury, mut talk, rng) = (adversary::new(N), Talk::new(&BUILTIN, N), &mut Rng::new(1));
        for query in (0..50_005).map(|turn| style(turn, rng).map(|at| at % N + 1)).filter(|[i, j]| i != j) {
            talk.push(&query, &jury.reply(&query));
        }
        talk.assert_fits(&jury.settle(None));
    }
}
