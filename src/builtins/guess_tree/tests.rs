use super::tree::is_path;
use super::{BUILTIN, PATHS, deduce, shapes, solver};
use crate::base::rng::Rng;
use crate::builtins::testing::{Talk, case, compare_with_brute_force, solved};
use crate::problem::{Builtin, Fit, Proof};

#[test]
fn fit_and_prove_agree_with_brute_force() {
    (2..=6).for_each(|n| compare_with_brute_force(&BUILTIN, n, 300));
    compare_with_brute_force(&BUILTIN, 7, 40);
}

#[test]
fn fit_and_prove_among_paths_agree_with_brute_force() {
    static ONLY_PATHS: Builtin = Builtin {
        all_secrets: |n| shapes::all(n).into_iter().filter(|tree| is_path(tree)).collect(),
        fit: PATHS.fit,
        prove: PATHS.prove,
        ..BUILTIN
    };
    (2..=6).for_each(|n| compare_with_brute_force(&ONLY_PATHS, n, 200));
}

#[test]
fn a_long_path_is_fitted_and_refuted_from_few_replies() {
    let rng = &mut Rng::new(6);
    let path = (BUILTIN.shapes.iter().find(|shape| shape.name == "path").unwrap().generate)(1000, rng);
    let (order, mut talk) = (rng.permutation(1000), Talk::new(&BUILTIN, 1000));
    talk.ask(&path, &order);
    talk.ask(&path, &order.into_iter().rev().collect::<Vec<_>>());
    for talk in [talk.without(0..2), talk] {
        let (Fit::Found(found), Proof::Refuted(rival)) =
            ((PATHS.fit)(talk.history()), (PATHS.prove)(talk.history(), &path))
        else {
            panic!("{talk:?}")
        };
        assert!(is_path(&found) && is_path(&rival) && rival != path);
        [found, rival].iter().for_each(|tree| talk.assert_fits(tree));
    }
}

#[test]
fn the_sample_is_a_lucky_guess() {
    let secret = [1, 2, 4, 3, 3, 1, 3, 5];
    let mut talk = Talk::new(&BUILTIN, 5);
    talk.push(&[1, 2, 3, 4, 5], &[1, 1, 1, 1, 1]);
    talk.push(&[4, 5, 1, 2, 3], &[1, 2, 3, 3, 1]);
    let Proof::Refuted(rival) = talk.prove(&secret) else { panic!("a second tree fits") };
    assert_eq!(deduce::contrast(&secret, &rival), "edge 1-3 could be 2-3");
}

#[test]
fn a_long_contrast_is_cut_short() {
    let path = [1, 2, 2, 3, 3, 4, 4, 5, 5, 6];
    assert_eq!(deduce::contrast(&path, &[1, 3, 2, 3, 2, 4, 4, 5, 5, 6]), "edges 1-2, 3-4 could be 1-3, 2-4");
    assert_eq!(
        deduce::contrast(&path, &[1, 2, 1, 3, 1, 4, 1, 5, 1, 6]),
        "edges 2-3, 3-4, 4-5 could be 1-3, 1-4, 1-5, with 1 more change"
    );
}

#[test]
fn conversations_of_a_size_to_write_by_hand_are_always_decided() {
    for (n, seed) in (8..=14).flat_map(|n| (0..60).map(move |seed| (n, seed))) {
        let rng = &mut Rng::new(seed);
        let (secret, decoy) = (case(&BUILTIN, n, rng), case(&BUILTIN, n, rng));
        let mut talk = Talk::new(&BUILTIN, n);
        (0..rng.below(8)).for_each(|_| talk.ask(&secret, &rng.permutation(n)));
        assert!(matches!(talk.fit(), Fit::Found(_)), "{talk:?}");
        assert_ne!(talk.prove(&secret), Proof::Unknown, "{talk:?}");
        talk.ask(&decoy, &rng.permutation(n));
        assert_ne!(talk.fit(), Fit::Unknown, "{talk:?}");
    }
}

#[test]
fn the_best_solver_takes_at_most_14_on_every_shape() {
    for shape in BUILTIN.shapes {
        let secret = (shape.generate)(2000, &mut Rng::new(1));
        let talk = solved(&BUILTIN, solver::solve, &secret);
        assert!(talk.len() <= 14, "{}: {talk:?}", shape.name);
    }
}

#[test]
fn the_textbook_way_takes_over_when_patience_runs_out() {
    let secret = case(&BUILTIN, 2000, &mut Rng::new(1));
    assert_eq!(solved(&BUILTIN, |jury| solver::solve_within(jury, 2), &secret).len(), 2 + 23);
}

#[test]
fn whole_runs_are_proved_and_cut_runs_refuted() {
    let secret = case(&BUILTIN, 2000, &mut Rng::new(2));
    for solver in BUILTIN.solvers {
        let talk = solved(&BUILTIN, solver.solve, &secret);
        assert_eq!(talk.prove(&secret), Proof::Proved);
        assert!(talk.fit() == Fit::Found(secret.clone()));
        let len = talk.len();
        for cut in [0..len / 3, len / 3..2 * len / 3, 2 * len / 3..len] {
            assert!(matches!(talk.without(cut).prove(&secret), Proof::Refuted(_)));
        }
    }
}

#[test]
fn a_few_replies_at_full_size_get_a_secret() {
    for shape in BUILTIN.shapes.iter().step_by(2) {
        let rng = &mut Rng::new(4);
        let (secret, mut talk) = ((shape.generate)(2000, rng), Talk::new(&BUILTIN, 2000));
        let order = rng.permutation(2000);
        talk.ask(&secret, &order);
        talk.ask(&secret, &order.into_iter().rev().collect::<Vec<_>>());
        for kept in 0..=2 {
            assert!(matches!(talk.without(kept..2).fit(), Fit::Found(_)), "{}, {kept}", shape.name);
        }
    }
}

#[test]
fn a_repeated_query_counts_once() {
    let rng = &mut Rng::new(5);
    let (secret, order) = (case(&BUILTIN, 1000, rng), rng.permutation(1000));
    let mut talk = Talk::new(&BUILTIN, 1000);
    (0..12).for_each(|_| talk.ask(&secret, &order));
    assert!(matches!(talk.fit(), Fit::Found(_)));
}

#[test]
fn a_thousand_queries_at_full_size_are_decided() {
    let rng = &mut Rng::new(3);
    let (secret, mut talk) = (case(&BUILTIN, 2000, rng), Talk::new(&BUILTIN, 2000));
    (0..1050).for_each(|_| talk.ask(&secret, &rng.permutation(2000)));
    assert_eq!(talk.prove(&secret), Proof::Proved);
    talk = talk.without(40..1050);
    talk.ask(&case(&BUILTIN, 2000, rng), &rng.permutation(2000));
    assert_eq!(talk.fit(), Fit::Impossible(40));
}
