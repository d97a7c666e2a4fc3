use super::rules::parents_from_heap;
use super::{BUILTIN, deduce, solver};
use crate::base::rng::Rng;
use crate::builtins::testing::{Talk, case, compare_with_brute_force, game, random_query, solved};
use crate::problem::{Fit, Proof};

#[test]
fn fit_and_prove_agree_with_brute_force() {
    [1, 3, 7].into_iter().for_each(|n| compare_with_brute_force(&BUILTIN, n, 300));
}

#[test]
fn short_conversations_are_always_decided() {
    for (n, seed) in [15, 31].into_iter().flat_map(|n| (0..150).map(move |seed| (n, seed))) {
        let rng = &mut Rng::new(seed);
        let (secret, decoy) = (case(&BUILTIN, n, rng), case(&BUILTIN, n, rng));
        let mut talk = Talk::new(&BUILTIN, n);
        (0..rng.below(25)).for_each(|_| talk.ask(&secret, &random_query(&BUILTIN, n, rng)));
        assert!(matches!(talk.fit(), Fit::Found(_)), "{talk:?}");
        assert_ne!(talk.prove(&secret), Proof::Unknown, "{talk:?}");
        (0..3).for_each(|_| talk.ask(&decoy, &random_query(&BUILTIN, n, rng)));
        assert_ne!(talk.fit(), Fit::Unknown, "{talk:?}");
    }
}

#[test]
fn the_best_solver_stays_under_3800() {
    for shape in BUILTIN.shapes {
        let talk = solved(&BUILTIN, solver::solve, &(shape.generate)(1023, &mut Rng::new(1)));
        assert!(talk.len() <= 3800, "{talk:?}");
    }
}

#[test]
fn a_size_with_no_tree_stops_the_solvers() {
    for solver in BUILTIN.solvers {
        let (talk, answer) = game(&BUILTIN, 6, solver.solve, |_| vec![1]);
        assert!(answer.is_err() && talk.len() == 0, "{talk:?}");
    }
}

#[test]
fn whole_runs_are_proved_and_cut_runs_refuted() {
    let secret = case(&BUILTIN, 1023, &mut Rng::new(2));
    for solver in BUILTIN.solvers {
        let talk = solved(&BUILTIN, solver.solve, &secret);
        assert_eq!(talk.prove(&secret), Proof::Proved);
        assert_eq!(talk.fit(), Fit::Found(secret.clone()));
        let len = talk.len();
        for cut in [0..len / 2, len / 2..len / 2 + 200, len - 20..len] {
            assert!(matches!(talk.without(cut).prove(&secret), Proof::Refuted(_)));
        }
        for kept in [0, 5, len - 20] {
            assert!(matches!(talk.without(kept..len).fit(), Fit::Found(_)));
        }
    }
}

#[test]
fn a_contrast_names_the_swap() {
    let sorted: Vec<usize> = (1..=15).collect();
    let after = |swaps: &[(usize, usize)]| {
        let mut labels = sorted.clone();
        swaps.iter().for_each(|&(a, b)| labels.swap(a - 1, b - 1));
        deduce::contrast(&parents_from_heap(&sorted), &parents_from_heap(&labels))
    };
    for (a, b) in [(8, 15), (1, 9), (2, 3), (2, 4)] {
        assert_eq!(after(&[(a, b)]), format!("labels {a} and {b} could be swapped"));
    }
    assert_eq!(after(&[(4, 6), (8, 12), (9, 13)]), "the subtrees of 4 and 6 could be swapped");
    assert_eq!(after(&[(8, 10), (12, 14)]), "p_8 = 4 could be 5, with 3 more changes");
}
