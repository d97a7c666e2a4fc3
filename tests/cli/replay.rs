//! `replay` against each form of oracle.

use serde_json::json;

use crate::support::Sandbox;

const GUESSING: &str = r#"(events: [
    Jury("100"), Solver("? 50"), Jury("<"), Solver("? 25"), Jury("="), Solver("! 25"),
])"#;

/// A solver that reads the opening, and then a reply after each line that starts with `?`.
fn saying(lines: &[&str]) -> String {
    let steps = lines
        .iter()
        .map(|line| format!("echo \"{line}\"{}", if line.starts_with('?') { "; read r" } else { "" }));
    format!("-- sh -c 'read n; {}'", steps.collect::<Vec<_>>().join("; "))
}

#[test]
fn leaving_the_recording_is_shown_and_fails_only_when_strict() {
    let here = Sandbox::new();
    let solver = saying(&["? 5 4", "? 5 1", "? 1 5", "! 2 3 1 5 4"]);
    here.copy("fixtures/shuffle/sample.ron")
        .run(&format!("replay sample.ron {solver}"))
        .exits(0)
        .says("leaves the recording at query 3")
        .says("2  ? 5 1 → >")
        .says("-     3  ? [-5 3-] → [->-]")
        .says("+     3  ? {+1 5+} → {+<+}");
    here.run(&format!("replay sample.ron --strict --json {solver}"))
        .exits(1)
        .has(json!({"verdict": "accepted", "identical": false, "diverged_at": 3, "file": "sample.ron"}));
}

#[test]
fn spacing_and_carriage_returns_are_no_divergence() {
    let here = Sandbox::new();
    here.write(
        "case.ron",
        r#"(problem: "shuffle", events: [Jury("2"), Solver("? 1 2"), Jury(">"), Solver("! 2 1")])"#,
    );
    here.run(r"replay case.ron --strict --json -- printf ' ?  1\n2 \r\n\n! 2\t1'")
        .exits(0)
        .has(json!({"identical": true, "diverged_at": null}));
}

#[test]
fn a_reply_comes_only_after_its_query() {
    let here = Sandbox::new();
    here.expect_a_stall().write("case.ron", GUESSING);
    here.run("replay case.ron -- sh -c 'read n; read early'").exits(1).says(crate::support::stalled());
}

#[test]
fn with_no_secret_one_is_found_that_fits_the_whole_file() {
    let here = Sandbox::new();
    for (problem, lines, secret) in [
        ("shuffle", r#"Jury("3"), Solver("? 3 1"), Jury(">"), Solver("? 1 2"), Jury(">")"#, "[2, 1, 3]"),
        ("binary-tree", r#"Jury("3"), Solver("? 3 1"), Jury("2")"#, "[2, 0, 2]"),
        ("guess-tree", r#"Jury("3"), Solver("? 3 2 1"), Jury("1 2 1")"#, "[(1, 2), (1, 3)]"),
    ] {
        here.write("case.ron", format!("(problem: \"{problem}\", events: [{lines}])"));
        here.run("replay case.ron -o run.ron").exits(0);
        assert!(here.read("run.ron").contains(&format!("secret: {secret}")), "{}", here.read("run.ron"));
    }
}

#[test]
fn an_early_answer_is_held_to_the_replies_that_the_solver_never_asked_for() {
    let here = Sandbox::new();
    here.write("case.ron", r#"(problem: "shuffle", opening: ["3"], replies: {"? 1 2": ">"})"#);
    here.run("replay case.ron --json -- echo ! 1 2 3").exits(1).has(json!({"verdict": "wrong-answer"}));
    for answer in ["2 1 3", "3 1 2", "3 2 1"] {
        here.run(&format!("replay case.ron --json -- echo ! {answer}"))
            .exits(0)
            .has(json!({"determined": false}));
    }
}

#[test]
fn a_file_that_contradicts_itself_is_the_jurys_fault() {
    let here = Sandbox::new();
    here.copy("examples/verdicts/inconsistent.ron")
        .run("replay inconsistent.ron -- touch ran")
        .exits(3)
        .says("inconsistent.ron:11");
    assert!(!here.path("ran").exists());
}

#[test]
fn without_rules_replies_come_from_anywhere_in_the_file() {
    let here = Sandbox::new();
    here.write("talk.ron", GUESSING)
        .write("table.ron", r#"(opening: ["100"], replies: {"? 50": "<", "? 25": "="})"#);
    for file in ["talk.ron", "table.ron"] {
        here.run(&format!("replay {file} -o run.ron --json {}", saying(&["? 25", "? 50", "! 25"])))
            .exits(4)
            .has(json!({"verdict": "unjudged", "queries": 2}));
        assert!(here.read("run.ron").contains("Solver(\"? 25\"),\n        Jury(\"=\")"));
        let unanswered =
            json!({"verdict": "unanswered", "at_query": 2, "message": "the file has no reply to \"? 7\""});
        here.run(&format!("replay {file} -o run.ron --json {}", saying(&["? 50", "? 7"])))
            .exits(1)
            .has(unanswered.clone());
        here.run("check run.ron --json").exits(1).has(unanswered);
        here.run(&format!("replay {file} -- true")).exits(1).says("no-answer");
    }
}

#[test]
fn a_query_with_two_recorded_replies_is_answered_only_in_order() {
    let here = Sandbox::new();
    here.write("case.ron", r#"(events: [Jury("go"), Solver("? a"), Jury("1"), Solver("? b"), Jury("2"), Solver("? a"), Jury("3")])"#);
    here.run(&format!("replay case.ron --strict {}", saying(&["? a", "? b", "? a"]))).exits(0);
    here.run(&format!("replay case.ron {}", saying(&["? b", "? a"])))
        .exits(1)
        .says("replies depend on what came before");
}

#[test]
fn nothing_that_a_file_names_is_run() {
    let here = Sandbox::new();
    here.write("evil.py", "open('ran', 'w')").write(
        "case.ron",
        r#"(problem: "shuffle", secret: [1], solver: "evil.py", command: "touch ran", interactor: "touch ran", protocol: "plain")"#,
    );
    here.run("replay case.ron").exits(0).says("solver: shuffle").says("neither built in nor configured");
    here.run("record case.ron").exits(0);
    here.write("other.ron", r#"(outside: "touch ran", command: "touch ran", events: [Jury("1")])"#);
    here.run("replay other.ron").exits(2).complains("shown, never run");
    assert!(!here.path("ran").exists());
}

#[test]
fn a_reply_is_not_borrowed_from_another_test_case_of_the_run() {
    let here = Sandbox::new();
    let case = |x: u32| format!(r#"Solver("? {x}"), Jury("="), Solver("! {x}"),"#);
    here.write("case.ron", format!(r#"(events: [Jury("2"), {} {}])"#, case(37), case(80)));
    here.run(&format!("replay case.ron {}", saying(&["? 37", "! 37", "? 37"]))).exits(1).says("unanswered");
    here.run(&format!("replay case.ron {}", saying(&["? 37", "? 37", "! 37", "? 80", "! 80"]))).exits(4);
}

#[test]
fn replies_after_an_illegal_query_still_bind_the_oracle() {
    let here = Sandbox::new();
    for (reply, secret) in [("<", "[1, 2]"), (">", "[2, 1]")] {
        let lines = format!(r#"Jury("2"), Solver("? 1 1"), Solver("? 1 2"), Jury("{reply}")"#);
        here.write("case.ron", format!("(problem: \"shuffle\", events: [{lines}])"));
        here.run("replay case.ron -o run.ron").exits(0);
        assert!(here.read("run.ron").contains(secret));
    }
}
