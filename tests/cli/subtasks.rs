//! Subtasks, partial scores, test files, and passes that are not interactive.

use serde_json::{Value, json};

use crate::shapes::with_examples;
use crate::support::Sandbox;

/// Asks about one lamp after another, and first wastes as many queries as its argument says.
const WASTEFUL: &str = r#"read n; zeros=$(printf "%0${n}d" 0); left=$1
while [ $left -gt 0 ]; do echo "? $zeros"; read reply; left=$((left - 1)); done
on=1${zeros#0}; x=1
while echo "? $on"; read reply; [ $reply = 0 ]; do on=0${on%0}; x=$((x + 1)); done
echo "! $x""#;

fn points_of(search: &Value) -> Vec<Value> {
    search["subtasks"].as_array().unwrap().iter().map(|subtask| subtask["earned"].clone()).collect()
}

fn with_a_model(model: &str) -> Option<Sandbox> {
    let here = with_examples()?;
    here.write("rules.py", format!("from toolkit import *\n{model}"));
    Some(here)
}

#[test]
fn the_score_is_that_of_each_subtask_s_worst_test() {
    let Some(here) = with_examples() else { return };
    here.write("wasteful.sh", WASTEFUL);
    let search = here.run("stress lamps.py --score --runs 12 --json -- sh wasteful.sh 0").json();
    assert_eq!((points_of(&search), &search["score"]), (vec![json!(10), json!(20), json!(7)], &json!(37)));
    let search = here.run("stress lamps.py --score --runs 12 --n 30 --json -- sh wasteful.sh 2").json();
    assert_eq!(points_of(&search)[..2], [10, 0]);
    assert_eq!(search["subtasks"][1]["verdict"], "over-budget");
    here.run("check lamps-failure.ron --json").has(json!({"verdict": "over-budget", "budget": 3}));
}

#[test]
fn a_transcript_alone_tells_what_a_run_earns() {
    let Some(here) = with_examples() else { return };
    here.write("wasteful.sh", WASTEFUL);
    for (test, waste, subtasks, points) in [
        ("10 2", 1, json!([1, 2, 3]), json!([10.0, 20.0, 70.0])),
        ("10 2", 9, json!([1, 3]), json!([10.0, 70.0])),
        ("11 2", 10, json!([3]), json!([35.0])),
        ("11 3", 18, json!([3]), json!([7.0])),
    ] {
        let earned = json!({"verdict": "accepted", "subtasks": subtasks, "subtask_points": points});
        here.write("test.txt", test);
        here.run(&format!("record lamps.py --input test.txt -o run.ron --json -- sh wasteful.sh {waste}"))
            .has(earned.clone());
        here.run("check run.ron --json").has(earned.clone());
        here.run("check run.ron --rules lamps.py --json").has(earned);
    }
    here.run("record lamps.py --input test.txt --subtask 1 -- sh wasteful.sh 0")
        .exits(2)
        .complains("subtask 1 needs `n <= 10`");
    here.run("record lamps.py --subtask 4 -- sh wasteful.sh 0").exits(2).complains("outside 1..3");
}

#[test]
fn a_failed_run_earns_nothing_and_is_not_scored() {
    let model = r#"
rules(opening="n:1..9")
subtask(100, score=lambda s: s.share)
@answer("! x:1..n")
def name(s, x): s.share = 0.5; return True
"#;
    let Some(here) = with_a_model(model) else { return };
    for (script, verdict, score) in [
        ("echo ! 1", "accepted", json!(50.0)),
        ("true", "no-answer", Value::Null),
        ("echo ! 1; exit 1", "crashed", Value::Null),
    ] {
        here.run(&format!("record rules.py --subtask 1 --n 5 -o run.ron --json -- sh -c '{script}'"))
            .has(json!({"verdict": verdict, "score": score}));
    }
}

#[test]
fn a_test_file_reads_as_people_save_it_and_a_flaw_has_its_line() {
    let model = r#"
rules(tests="t:1..3", opening="n:1..9 m:1..9", sums={"n": 12},
      input="n m ; grid:[chars('.#', m)]*n ; marks:list(1..n, 0..3) ; edges:[u:1..n v:1..n]*2 where n + m > 2")
@answer("! x:0..9")
def count(s, x): return x == len(s.marks)
"#;
    let Some(here) = with_a_model(model) else { return };
    let clean = "2\n2 3\n.#.\n###\n2 2 1\n1 2\n2 2\n1 2\n#.\n0\n1 1\n1 1\n";
    here.write("solver.sh", "read t; read size; echo '! 2'; read size; echo '! 0'");
    let record = "record rules.py --input test.txt -o run.ron -- sh solver.sh";
    for saved in [clean.to_owned(), format!("\u{feff}{}\r\n \r\n", clean.replace('\n', "\r\n"))] {
        here.write("test.txt", saved).run(record).exits(0);
        assert_eq!(here.run("export run.ron --format input").stdout, clean);
    }
    for (from, to, complaint) in [
        ("###", "#x#", "test.txt: line 4: "),
        ("2 2 1", "2 3 1", "test.txt: line 5: "),
        ("1 2\n#.", "1 1\n#", "`n + m > 2` does not hold"),
        ("1 1\n1 1\n", "1 1\n", "test.txt: line 11: it ends before"),
        ("1 1\n1 1\n", "1 1\n1 1\n\n5\n", "test.txt: line 14: '5' follows the last value"),
    ] {
        here.write("test.txt", clean.replace(from, to)).run(record).exits(2).complains(complaint);
    }
    here.write(
        "by-hand.ron",
        r#"(secret: {"n": 1, "m": 2, "grid": [".."], "marks": [2], "edges": [[1, 1], [1, 1]]})"#,
    );
    here.run("replay by-hand.ron --rules rules.py -- sh solver.sh")
        .exits(2)
        .complains("breaks the `input` form");
}

#[test]
fn a_budget_may_depend_on_the_secret() {
    let model = r#"
rules(opening="n:1..99", input="n x:1..n", budget=lambda s: s.x + 1)
@query("? on:chars('01', n) -> lit:0|1")
def ask(s, on): return int(on[s.x - 1])
@answer("! x:1..n")
def name(s, x): return x == s.x
"#;
    let Some(here) = with_a_model(model) else { return };
    here.write("wasteful.sh", WASTEFUL).write("test.txt", "50 4");
    for (waste, verdict) in [(1, "accepted"), (2, "over-budget")] {
        let result = json!({"verdict": verdict, "budget": 5});
        here.run(&format!("record rules.py --input test.txt -o run.ron --json -- sh wasteful.sh {waste}"))
            .has(result.clone());
        here.run("check run.ron --json").has(result);
    }
}

#[test]
fn a_subtask_can_limit_a_structure() {
    let model = r#"
rules(opening="n:30..60", input="n ; a:perm(n)")
def in_order_9271(s): s.a = list(range(1, s.n + 1))
subtask(40, lambda s: s.a == sorted(s.a), case=in_order_9271)
subtask(60)
@answer("! first:1..n")
def name(s, first): return first == s.a[0]
"#;
    let Some(here) = with_a_model(model) else { return };
    here.write("solver.sh", "read n; echo '! 1'");
    let search = here.run("stress rules.py --score --runs 8 --no-shrink --json -- sh solver.sh").json();
    assert_eq!(points_of(&search), [40, 0]);
}

#[test]
fn a_pass_need_not_be_interactive_and_the_next_has_another_order() {
    let Some(here) = with_examples() else { return };
    here.write("test.txt", "{\"number\": 0}\n{\"number\": 27}\n{\"number\": 675}\n");
    here.run("record notes.py --input test.txt --solver solvers/notes.py -o run.ron").exits(0);
    here.run("check run.ron --rules notes.py").exits(0);
    here.run("replay run.ron --rules notes.py --solver solvers/notes.py").exits(0);
    here.run("stress notes.py --solver solvers/notes.py --runs 6").exits(0);
    // It leaves each number to the order of the tests.
    let cheat = r#"read pass; read t; for x in 0 27 675; do [ $pass = first ] && echo aa || echo $x; done"#;
    here.write("cheat.sh", cheat);
    here.run("record notes.py --input test.txt -o cheat.ron --json -- sh cheat.sh")
        .has(json!({"verdict": "wrong-answer"}));
}

#[test]
fn a_limit_that_fails_on_another_subtask_s_case_is_an_error() {
    let model = r#"
rules(opening="n:1..9")
subtask(50, "n == 9")
subtask(50, lambda s: 1 / (9 - s.n) > 0, case=lambda s: setattr(s, "n", 1))
answer("!")(lambda s: s.n < 9)
"#;
    let Some(here) = with_a_model(model) else { return };
    here.run("stress rules.py --score --runs 1 -- echo !")
        .exits(2)
        .complains("rules.py:5")
        .complains("ZeroDivisionError");
    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#).write("a.sh", "echo !");
    here.write("mine.in", "{\"n\": 9}")
        .run("pack rules.py -o p --accepted a.sh --test mine.in")
        .exits(2)
        .complains("rules.py:5")
        .complains("ZeroDivisionError");
}
