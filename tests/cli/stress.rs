//! `toolkit stress`

use serde_json::json;

use crate::planted::planted;
use crate::support::Sandbox;

/// A jury that hides its input's number, and a solver that can't tell numbers from 50 up.
const JURY: &str = "read secret < \"$1\"; echo \"$secret\"; read answer; [ \"$answer\" = \"! $secret\" ]";
const SOLVER: &str = "read number; echo \"! $((number % 50))\"";

fn outside() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("jury.sh", JURY).write("solver.sh", SOLVER).write("gen.sh", "echo $(($1 % 1000))");
    sandbox
}

#[test]
fn finds_planted_bugs_at_their_smallest_and_prints_a_command_that_replays_them() {
    for (problem, bug, verdict, n) in [
        ("shuffle", "wrong", "wrong-answer", 5),
        ("shuffle", "illegal", "illegal-query", 5),
        ("binary-tree", "crash", "crashed", 7),
        ("binary-tree", "silent", "no-answer", 15),
        ("guess-tree", "wrong", "wrong-answer", 5),
        ("guess-tree", "abort", "crashed", 5),
        ("guess-tree", "none", "over-budget", 27),
    ] {
        let sandbox = Sandbox::new();
        let found =
            sandbox.run(&format!("stress {problem} --runs 240 --json -o bug.ron {}", planted(problem, bug)));
        let failure = &found.exits(1).has(json!({"failures": 1, "file": "bug.ron"})).json()["failure"];
        assert_eq!((&failure["verdict"], &failure["n"]), (&json!(verdict), &json!(n)), "{problem} {bug}");
        sandbox.shell(failure["replay"].as_str().unwrap()).exits(1).says(verdict).says("identical");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let search = |jobs| {
        let sandbox = Sandbox::new();
        let output =
            sandbox.run(&format!("stress shuffle --seed 9 -j {jobs} --solver shuffle-basic")).exits(1);
        (output.stdout, sandbox.read("shuffle-failure.ron"))
    };
    assert_eq!(search(1), search(7));
}

#[test]
fn a_clean_search_reports_the_spread_and_a_worst_case_that_record_makes_again() {
    let sandbox = Sandbox::new();
    let command = "stress shuffle --n 40 --runs 900 --seed 3";
    let text =
        sandbox.run(command).exits(0).says("no failure in 900 runs").says("up to n = 6").says("█").stdout;
    let search = sandbox
        .run(&format!("{command} --json"))
        .has(json!({"runs": 900, "failures": 0, "file": null}))
        .json();
    let bins = search["histogram"]["bins"].as_array().unwrap();
    assert_eq!(bins.iter().map(|bin| bin["runs"].as_u64().unwrap()).sum::<u64>(), 900);

    let flags = text.lines().find(|line| line.contains("worst case")).unwrap().split(" at ").nth(1).unwrap();
    sandbox.run(&format!("record shuffle {flags} --json")).has(json!({"queries": search["max_queries"]}));
    assert!(!sandbox.path("shuffle-failure.ron").exists());
}

#[test]
fn shards_share_out_the_runs_and_do_not_repeat_each_other() {
    let parts = [1, 2, 3].map(|number| {
        Sandbox::new()
            .run(&format!("stress shuffle --n 50 --runs 100 --json --shard {number}/3"))
            .exits(0)
            .json()
    });
    assert_eq!(parts.iter().map(|part| part["runs"].as_u64().unwrap()).sum::<u64>(), 100);
    assert_ne!(parts[1]["mean_queries"], parts[2]["mean_queries"]);
}

#[test]
fn a_score_adds_up_the_subtasks_passed() {
    let sandbox = Sandbox::new();
    // It asks 2n − 2 queries, which the first three subtasks allow.
    let command =
        format!("stress guess-tree --score --n 100 --runs 6 --no-shrink {}", planted("guess-tree", "none"));
    sandbox.run(&command).exits(1).says("score 46 of 250").says("over-budget").says("up to n = 100");
    let full = sandbox.run("stress guess-tree --score --runs 4 --json --solver guess-tree-basic");
    full.exits(0).has(json!({"score": 250, "max_score": 250}));
}

#[test]
fn a_lucky_guess_fails_only_a_strict_search() {
    let sandbox = Sandbox::new();
    sandbox.write("guess.sh", "read n; echo ! $(seq $n)");
    let command = |flags| format!("stress shuffle --n 9 --runs 20 {flags} -- sh guess.sh");
    sandbox.run(&command("--shape identity")).exits(0);
    let lucky = sandbox.run(&command("--shape identity --strict")).exits(1);
    lucky.says("a lucky guess").says("n = 2").says("toolkit check --strict shuffle-failure.ron");
    sandbox.run("check --strict shuffle-failure.ron").exits(1);
}

#[test]
fn two_solvers_are_compared_past_the_rivals_budget() {
    let output = Sandbox::new().run("stress shuffle --n 200 --runs 60 --against shuffle-basic --json");
    let against = &output.exits(0).json()["against"];
    assert_eq!(against["rival_needs_more"]["most"]["queries"][1], 2 * 200 - 3);
    assert!(against["rival_over_budget"].as_u64() > Some(0));
    assert_eq!(against["rival_failures"], 0);
}

#[test]
fn an_outside_problem_keeps_the_smallest_failing_input() {
    let sandbox = outside();
    let jury = "--interactor 'sh jury.sh' --generator 'sh gen.sh'";
    let output = sandbox.run(&format!("stress {jury} --json -o bug.ron -- sh solver.sh")).exits(1);
    let failure = &output.json()["failure"];
    // Two digits and a newline, where most inputs have three digits.
    assert_eq!(failure["shrunk_from"], 4);
    sandbox.shell(failure["replay"].as_str().unwrap()).exits(1).says("wrong-answer");
    sandbox.run(&format!("shrink bug.ron {jury} -- sh solver.sh")).exits(1).says("an input of 3 bytes");
    sandbox.run("shrink bug.ron -- sh solver.sh").exits(2).complains("--generator");
}

#[test]
fn an_outside_problem_may_come_from_the_project_file() {
    let sandbox = outside();
    sandbox.write(
        "toolkit.ron",
        r#"(solvers: {"mine": "sh solver.sh"},
            interactors: {"echo": (command: "sh jury.sh", generator: "sh gen.sh {n} {seed}", solver: "mine")})"#,
    );
    sandbox.run("stress echo --n 49 --runs 10").exits(0).says("no failure in 10 runs");
    sandbox.run("stress echo --n 90 --runs 10").exits(1).says("input: 50").says("wrote echo-failure.ron");
}

#[test]
fn a_broken_generator_or_jury_is_not_the_solvers_fault() {
    let sandbox = outside();
    sandbox.write("broken.sh", "echo out of order >&2; exit 4");
    let command =
        |jury, generator| format!("stress --interactor {jury} --generator {generator} -- sh solver.sh");
    let output = sandbox.run(&command("'sh jury.sh'", "'sh broken.sh'")).exits(2);
    output.complains("exited with code 4").complains("out of order");
    sandbox.run(&command("'sh broken.sh' --protocol kattis", "'sh gen.sh'")).exits(3).says("jury-error");
}

#[test]
fn bad_usage_is_refused_before_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.ron", "(problem: \"shuffle\", secret: [1])");
    for (arguments, complaint) in [
        ("shufle", "did you mean \"shuffle\""),
        ("shuffle --n 0", "outside 1..30000"),
        ("shuffle --runs 0", "--runs"),
        ("shuffle --shard 3/2", "I from 1 to N"),
        ("shuffle --runs 2 --shard 3/3", "is empty"),
        ("shuffle --score", "no subtasks"),
        ("guess-tree --subtask 1 --n 101", "subtask 1"),
        ("shuffle --solver guess-tree", "is for guess-tree"),
        ("shuffle -- ./missing", "can't start"),
        ("shuffle -o mine.ron", "left alone"),
        ("--interactor true -- true", "needs a generator"),
    ] {
        sandbox.run(&format!("stress {arguments}")).exits(2).complains(complaint);
    }
}

#[test]
fn a_failure_that_can_not_be_saved_is_still_reported() {
    let here = Sandbox::new();
    here.run("stress shuffle --n 30 --solver shuffle-basic --no-shrink -o big.ron").exits(1);
    for command in ["stress shuffle --n 30", "stress shuffle --n 30 -o named.ron", "shrink big.ron"] {
        here.shell(&format!("trap '' XFSZ; ulimit -f 0; toolkit {command} --solver shuffle-basic"))
            .exits(2)
            .says("over-budget")
            .says("secret: [")
            .complains("can't write")
            .never_says("to see it again");
    }
}
