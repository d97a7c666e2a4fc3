//! What must hold of every problem in the registry.

use std::collections::BTreeSet;

use super::testing::{case, game, garbled, solved};
use super::{ALL, find, solvers};
use crate::base::rng::Rng;
use crate::problem::{Builtin, Stop, validate_secret};

fn sizes(problem: &Builtin, up_to: usize) -> impl Iterator<Item = usize> {
    (1..=up_to).filter(|&n| problem.validate_size(n).is_ok())
}

fn assert_valid(problem: &Builtin, secret: &[usize]) {
    let n = (problem.size_of)(secret.len());
    assert_eq!(validate_secret(problem.rules, n, secret), Ok(()), "{}: {secret:?}", problem.name());
}

#[test]
fn every_solver_finds_every_tiny_secret() {
    for (problem, solver) in solvers() {
        for secret in sizes(problem, problem.tiny).flat_map(problem.all_secrets) {
            let talk = solved(problem, solver.solve, &secret);
            assert!(talk.len() <= problem.rules.budget(talk.n), "{talk:?}");
        }
    }
}

#[test]
fn every_solver_keeps_to_the_budget() {
    for (problem, solver) in solvers() {
        for (n, shape) in sizes(problem, 70).flat_map(|n| problem.shapes.iter().map(move |shape| (n, shape)))
        {
            let talk = solved(problem, solver.solve, &(shape.generate)(n, &mut Rng::new(n as u64)));
            if solver.name == "shuffle-basic" {
                assert_eq!(talk.len(), (2 * n).saturating_sub(3));
            } else {
                assert!(talk.len() <= problem.rules.budget(n), "{talk:?}");
            }
        }
    }
}

#[test]
fn a_solver_that_is_lied_to_stops_or_gives_a_valid_answer() {
    for (problem, solver) in solvers() {
        for (n, seed) in sizes(problem, 31).flat_map(|n| (0..30).map(move |seed| (n, seed))) {
            let rng = &mut Rng::new(seed);
            let (secret, odds) = (case(problem, n, rng), 1 + rng.below(20));
            let (talk, answer) = game(problem, n, solver.solve, |query| {
                let reply = problem.rules.reply(&secret, query);
                if rng.below(odds) == 0 { garbled(problem, n, reply, rng) } else { reply }
            });
            match answer {
                Ok(answer) => assert_valid(problem, &answer),
                Err(stop) => assert_eq!(stop, Stop::contradiction(), "{talk:?}"),
            }
        }
    }
}

#[test]
fn every_shape_gives_valid_secrets() {
    for problem in ALL {
        for n in sizes(problem, 64).chain([*problem.rules.sizes().end()]) {
            for shape in problem.shapes {
                let secret = (shape.generate)(n, &mut Rng::new(n as u64));
                assert_eq!((problem.size_of)(secret.len()), n);
                assert_valid(problem, &secret);
            }
        }
    }
}

#[test]
fn a_subtask_of_one_shape_accepts_that_shape_and_not_the_default() {
    for problem in ALL {
        for family in problem.subtasks.iter().filter_map(|subtask| subtask.only) {
            let shape = problem.shapes.iter().find(|shape| shape.name == family.shape).unwrap();
            assert!((family.has)(&(shape.generate)(40, &mut Rng::new(1))));
            assert!(!(family.has)(&case(problem, 40, &mut Rng::new(1))));
        }
    }
}

#[test]
fn all_secrets_are_valid_distinct_and_as_many_as_the_formula_says() {
    let counts: [(&str, &[usize]); 3] = [
        ("shuffle", &[1, 2, 6, 18, 54, 162]), // 2·3^(n−2)
        ("binary-tree", &[1, 3, 630]),        // n! / 2^((n−1)/2)
        ("guess-tree", &[1, 3, 16, 125]),     // n^(n−2)
    ];
    for (name, expected) in counts {
        let problem = find(name).unwrap();
        let lists: Vec<_> = sizes(problem, problem.tiny).map(problem.all_secrets).collect();
        assert_eq!(lists.iter().map(Vec::len).collect::<Vec<_>>(), expected);
        for list in lists {
            list.iter().for_each(|secret| assert_valid(problem, secret));
            assert_eq!(list.iter().collect::<BTreeSet<_>>().len(), list.len());
        }
    }
}

#[test]
fn simpler_secrets_are_valid_and_come_to_an_end() {
    for problem in ALL {
        for (n, seed) in sizes(problem, 15).flat_map(|n| (0..6).map(move |seed| (n, seed))) {
            let rng = &mut Rng::new(seed);
            let mut secret = case(problem, n, rng);
            let mut seen = BTreeSet::new();
            loop {
                assert!(seen.insert(secret.clone()), "{} returns to {secret:?}", problem.name());
                let mut simpler: Vec<_> = (problem.simpler)(&secret).collect();
                simpler.iter().for_each(|other| assert_valid(problem, other));
                assert!(simpler.iter().all(|other| other.len() <= secret.len() && *other != secret));
                if simpler.is_empty() {
                    break;
                }
                // The last is the most timid, and so makes the longest walk.
                secret =
                    simpler.swap_remove(if seed == 0 { simpler.len() - 1 } else { rng.below(simpler.len()) });
            }
            assert_eq!((problem.size_of)(secret.len()), *problem.rules.sizes().start());
        }
    }
}

#[test]
fn a_seed_pins_a_case() {
    let pinned = |name| case(find(name).unwrap(), 7, &mut Rng::new(1));
    assert_eq!(pinned("shuffle"), [3, 1, 2, 5, 4, 7, 6]);
    assert_eq!(pinned("binary-tree"), [2, 4, 5, 0, 4, 2, 5]);
    assert_eq!(pinned("guess-tree"), [1, 3, 1, 5, 1, 7, 2, 7, 3, 4, 5, 6]);
}
