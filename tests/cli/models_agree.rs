//! The built-in problems, written as rules files, against the built-in referees.

use std::collections::BTreeSet;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::rules::conversation;
use crate::support::{Sandbox, has, repository};

const MUTANTS: usize = 40;

/// Each line starts with its side's mark, as `export` writes it.
fn mutated(lines: &[String], n: usize, rng: &mut TestRng) -> Vec<String> {
    let mut lines = lines.to_vec();
    let at = rng.random_range(1..lines.len());
    let is_query = |line: &String| line.starts_with(">?");
    let query = lines[..=at].iter().rposition(is_query);
    match (rng.random_range(0..8), query) {
        (0, _) => lines.truncate(at),
        (1 | 2, Some(query)) => drop(lines.drain(query..query + 2)),
        (3, Some(query)) => {
            let again = std::iter::repeat_n(lines[query..query + 2].to_vec(), 60).flatten();
            drop(lines.splice(query..query, again));
        }
        _ => {
            let mut tokens: Vec<String> = lines[at][1..].split(' ').map(str::to_owned).collect();
            let [one, other] = [(); 2].map(|()| rng.random_range(0..tokens.len()));
            match tokens[one].as_str() {
                "<" => tokens[one] = ">".to_owned(),
                ">" => tokens[one] = "<".to_owned(),
                _ if rng.random() => tokens.swap(one, other),
                _ => tokens[one] = rng.random_range(0..n + 2).to_string(),
            }
            lines[at] = lines[at][..1].to_owned() + &tokens.join(" ");
        }
    }
    lines
}

/// A built-in problem calls every impossible reply inconsistent, even one that breaks its form.
fn essence(report: &Value) -> [Value; 3] {
    let verdict =
        if report["verdict"] == "jury-error" { "inconsistent".into() } else { report["verdict"].clone() };
    let determined = if verdict == "accepted" { report["determined"].clone() } else { Value::Null };
    [verdict, report["at_query"].clone(), determined]
}

fn agrees(problem: &str, sizes: &[usize], large: usize) {
    if !has("python3") {
        return;
    }
    let rules = repository(&format!("examples/models/{}.py", problem.replace('-', "_")));
    assert!(std::fs::read_to_string(&rules).unwrap().lines().count() <= 30);
    let (here, rules) = (Sandbox::new(), format!("--rules '{}'", rules.display()));
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    for (seed, &n) in sizes.iter().enumerate() {
        here.run(&format!("record {rules} --n {n} --seed {seed} --solver {problem} -o run.ron")).exits(0);
        let lines: Vec<String> = here.run("export run.ron").stdout.lines().map(str::to_owned).collect();
        for number in 0..MUTANTS {
            let lines = if number == 0 { lines.clone() } else { mutated(&lines, n, &mut rng) };
            here.write(
                &format!("runs/{seed}-{number}.ron"),
                conversation(&format!("problem: \"{problem}\","), &lines.join("/")),
            );
        }
    }
    let [built_in, by_rules] =
        ["", &rules].map(|flag| here.run(&format!("check runs --json {flag}")).json_lines());
    assert_eq!((built_in.len(), by_rules.len()), (sizes.len() * MUTANTS, sizes.len() * MUTANTS));
    for (one, other) in built_in.iter().zip(&by_rules) {
        assert_eq!(
            essence(one),
            essence(other),
            "{}\n{one}\n{other}",
            here.read(one["file"].as_str().unwrap())
        );
    }
    let kinds: BTreeSet<String> =
        by_rules.iter().map(essence).map(|[verdict, _, proof]| format!("{verdict} {proof}")).collect();
    assert!(kinds.len() >= 7, "{kinds:?}");
    here.run(&format!("record {rules} --n {large} --solver {problem} -o run.ron")).exits(0);
}

#[test]
fn shuffle_agrees() {
    agrees("shuffle", &[2, 3, 4, 5, 6, 7], 3000);
}

#[test]
fn binary_tree_agrees() {
    agrees("binary-tree", &[1, 3, 3, 7], 127);
}

#[test]
fn guess_tree_agrees() {
    agrees("guess-tree", &[2, 3, 4, 5, 5, 6], 200);
}
