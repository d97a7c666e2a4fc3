//! Outside interactors under each convention, and what can be done with their transcripts.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, needs_to_see_waits, stalled};

/// Hides the number in its input file, and leaves the verdict on the answer in `$right`.
const GUESSING: &str = r#"
x=$(cat "$1"); right=no; echo 100
while read mark y; do
    if [ "$mark" = "!" ]; then [ "$y" = "$x" ] && right=yes; break; fi
    if [ "$x" -lt "$y" ]; then echo "<"; else echo ">="; fi
done
"#;
const SEARCH: &str = r#"
read high; low=1
while [ $low -lt $high ]; do
    middle=$(((low + high + 1) / 2)); echo "? $middle"; read reply
    if [ "$reply" = "<" ]; then high=$((middle - 1)); else low=$middle; fi
done
echo "! $low"
"#;
const PLAIN: &str = "[ $right = yes ] || { echo \"it was $x\" >&2; exit 1; }";

fn record(protocol: &str, jury: &str, solver: &str, flags: &str) -> (Sandbox, Output) {
    let here = Sandbox::new();
    here.write("jury.sh", jury)
        .write("solver.sh", solver)
        .write("input", "37\n")
        .write("checker.sh", "[ $(cat \"$2\") = 37 ] || exit 1; echo points 4 >&2; exit 7");
    let output = here.run(&format!("record --interactor 'sh jury.sh' --protocol {protocol} --input input -o run.ron --json {flags} -- sh solver.sh"));
    here.run("check run.ron --json")
        .has(json!({"verdict": output.json()["verdict"], "queries": output.json()["queries"]}));
    (here, output)
}

#[track_caller]
fn expect(protocol: &str, ending: &str, solver: &str, expected: Value) {
    record(protocol, &format!("{GUESSING}{ending}"), solver, "").1.has(expected);
}

fn verdict(name: &str) -> Value {
    json!({"verdict": name})
}

#[test]
fn testlib_exits_mean_what_testlib_says() {
    for (stderr, code, expected) in [
        (
            "ok 7 queries",
            0,
            json!({"verdict": "accepted", "message": "ok 7 queries", "queries": 7, "score": null}),
        ),
        ("wrong answer too slow", 1, json!({"verdict": "wrong-answer", "message": "wrong answer too slow"})),
        ("wrong output format x", 2, verdict("wrong-answer")),
        ("FAIL bad test", 3, verdict("jury-error")),
        ("points 0.5 half", 7, json!({"verdict": "accepted", "score": 0.5})),
        ("points points_info=X", 7, json!({"verdict": "accepted", "score": null})),
        ("partially correct (3) some", 3, json!({"verdict": "accepted", "score": 3.0})),
        ("", 99, verdict("jury-error")),
    ] {
        expect(
            "testlib",
            &format!("[ -f \"$3\" ] || exit 99; echo '{stderr}' >&2; exit {code}"),
            SEARCH,
            expected,
        );
    }
}

#[test]
fn a_checker_has_the_last_word() {
    let jury = format!("{GUESSING}echo $y > \"$2\"");
    record("testlib", &jury, SEARCH, "--checker 'sh checker.sh'").1.exits(0).has(json!({"score": 4.0}));
    record("testlib", &jury, "echo ! 1", "--checker 'sh checker.sh'").1.exits(1).has(verdict("wrong-answer"));
}

#[test]
fn kattis_exits_and_feedback_files() {
    let feedback = "echo \"it was $x\" > \"$3\"judgemessage.txt";
    expect(
        "kattis",
        &format!("{feedback}; echo 12.5 > \"$3\"score.txt; exit 42"),
        SEARCH,
        json!({"verdict": "accepted", "score": 12.5}),
    );
    expect(
        "kattis",
        &format!("{feedback}; exit 43"),
        SEARCH,
        json!({"verdict": "wrong-answer", "message": "it was 37"}),
    );
    expect("kattis", "exit 0", SEARCH, verdict("jury-error"));
    expect("kattis", "echo lots > \"$3\"score.txt; exit 42", SEARCH, verdict("jury-error"));
}

#[test]
fn a_second_pass_restarts_both_and_replays() {
    let jury = r#"x=$(cat "$1"); echo $x; read y; [ $x = 74 ] || echo $y > "$3"nextpass.in; exit 42"#;
    let (here, output) = record("kattis", jury, "read x; echo $((2 * x))", "");
    output.exits(0);
    here.run("export run.ron --format interaction").says("<37\n>74\n---\n<74\n>148\n");
    here.run("replay run.ron --strict -o again.ron -- sh solver.sh").exits(0).says("accepted");
    assert_eq!(without_interactor(&here.read("run.ron")), without_interactor(&here.read("again.ron")));
    here.run("check run.ron --interactor 'sh jury.sh'").exits(0).says("accepted");
    record("kattis", jury, "read x; echo 1", "").1.exits(3).says("more than 2 passes");
}

#[test]
fn who_ended_first_decides() {
    expect("plain", PLAIN, "true", verdict("no-answer"));
    expect("plain", PLAIN, "echo ? 5; exit 3", verdict("crashed"));
    expect("plain", PLAIN, "echo ! 5; exit 3", json!({"verdict": "wrong-answer", "message": "it was 37"}));
    expect("plain", PLAIN, "echo ! 5; sleep 100", verdict("wrong-answer"));
    expect("plain", PLAIN, "echo ! 37; exit 3", verdict("crashed"));
    expect("plain", PLAIN, "echo ! 37; yes", verdict("wrong-answer"));
    record("plain", "read q; echo -1; cat; exit 1", "echo ? 0; read r; exit 3", "")
        .1
        .has(verdict("wrong-answer"));
    record("plain", GUESSING, "yes '? 5'", "--budget 9")
        .1
        .has(json!({"verdict": "over-budget", "at_query": 10}));
}

#[test]
fn a_broken_interactor_is_the_jurys_fault() {
    for jury in ["echo 100; read q; kill -SEGV $$", "yes 1 | tr -d '\\n'"] {
        record("plain", jury, SEARCH, "--time-limit 0.5").1.exits(3).has(verdict("jury-error"));
    }
    let sleeper = record("plain", "echo 100; read q; sleep 100", SEARCH, "--time-limit 0.5").1;
    if cfg!(linux_path) {
        sleeper.exits(3).has(verdict("jury-error"));
    } else {
        sleeper.has(verdict("time-limit")).says("so it may hang");
    }
    let (here, output) = record("plain", "true", "true", "");
    output.exits(3).says("neither side said anything");
    here.run("check run.ron --json").exits(3).has(verdict("jury-error"));
    Sandbox::new()
        .run("record --interactor ./missing -- true")
        .exits(2)
        .complains("can't start the interactor");
}

#[test]
fn an_interactor_that_never_stops_leaves_a_small_transcript() {
    let (here, output) = record("plain", "yes", "sleep 100", "");
    output.exits(3);
    assert!(here.read("run.ron").len() < 100_000);
}

#[test]
fn a_slow_interactor_is_no_stall_and_costs_the_solver_nothing() {
    record("plain", "for i in 1 2 3; do sleep 0.5; echo $i; read a; done", "cat", "--time-limit 1")
        .1
        .exits(0);
    record("plain", "printf 100; read q", SEARCH, "--time-limit 1").1.exits(3).says("with no newline");
    record("plain", GUESSING, "read a; read b", "--time-limit 1").1.exits(1).says(stalled());
}

#[test]
fn the_order_of_events_does_not_depend_on_timing() {
    if !needs_to_see_waits() {
        return;
    }
    let jury = |pause| {
        format!(
            "{pause}; echo a; for i in 1 2; do read q; echo \"$q:\"; {pause}; echo more; done; read answer"
        )
    };
    let solver = |pause| format!("echo '? 1'; {pause}; echo '? 2'; echo '! 3'");
    for (jury_pause, solver_pause) in [(":", ":"), ("sleep 0.1", ":"), (":", "sleep 0.1")] {
        let (here, _) = record("plain", &jury(jury_pause), &solver(solver_pause), "");
        here.run("export run.ron --format interaction")
            .says("<a\n>? 1\n<? 1:\n<more\n>? 2\n<? 2:\n<more\n>! 3\n");
    }
}

#[test]
fn a_transcript_stands_in_for_its_interactor() {
    let (here, output) = record("plain", &format!("{GUESSING}{PLAIN}"), SEARCH, "");
    output.exits(0);
    std::fs::remove_file(here.path("input")).unwrap();
    here.run("replay run.ron --strict --json -- sh solver.sh").exits(0).has(verdict("accepted"));
    here.run("check run.ron --budget 6").exits(1).says("over-budget");
    here.run("replay run.ron --json -- echo ! 37").exits(4).has(verdict("unjudged"));

    here.write("other.sh", "read n; echo ? 2; read r; echo ! 37");
    here.run("replay run.ron --json -- sh other.sh")
        .exits(1)
        .has(json!({"verdict": "unanswered", "diverged_at": 1}));
    here.run("replay run.ron --interactor 'sh jury.sh' --json -- sh other.sh")
        .exits(0)
        .has(json!({"verdict": "accepted", "diverged_at": 1}));

    here.run("check run.ron --interactor 'sh jury.sh'").exits(0).says("accepted");
    here.write("forged.ron", here.read("run.ron").replace("! 37", "! 38"));
    here.run("check forged.ron --interactor 'sh jury.sh'").exits(1).says("it was 37");
    here.write("forged.ron", here.read("run.ron").replacen("Jury(\"<\")", "Jury(\">=\")", 1));
    here.run("check forged.ron --interactor 'sh jury.sh'").exits(3).says("inconsistent");
}

#[test]
fn a_rejected_run_replays_to_the_same_verdict() {
    let (here, output) = record("plain", &format!("{GUESSING}{PLAIN}"), "echo ! 5; exit 3", "");
    output.exits(1);
    here.run("replay run.ron -o again.ron -- sh solver.sh").exits(1).says("it was 37");
    assert_eq!(without_interactor(&here.read("run.ron")), without_interactor(&here.read("again.ron")));
}

#[test]
fn a_built_in_problems_referee_can_watch_an_outside_jury() {
    let here = Sandbox::new();
    here.write("case.ron", "(problem: \"shuffle\", n: 30, seed: 4)")
        .write("liar.sh", "echo 3; while read q; do echo '<'; done");
    here.run("record shuffle --interactor 'toolkit jury case.ron' -o run.ron").exits(0).says("n = 30");
    here.run("record shuffle --interactor 'sh liar.sh' -- printf '? 1 2\\n? 2 1\\n'")
        .exits(3)
        .says("inconsistent");
}

#[test]
fn an_interactor_of_several_processes_is_heard_out_too() {
    if !needs_to_see_waits() {
        return;
    }
    let jury =
        r#"cat | while read q; do i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done; echo "$q:"; done"#;
    let (here, _) = record("plain", jury, "echo '? 1'; echo '? 2'; echo '? 3'", "");
    here.run("export run.ron --format interaction").says(">? 1\n<? 1:\n>? 2\n<? 2:\n>? 3\n<? 3:\n");
}

#[test]
fn a_reply_that_waits_for_the_end_of_file_is_recorded() {
    let (here, _) = record("plain", "cat > heard; echo correct", "echo ! 1", "");
    assert!(here.read("run.ron").contains("Jury(\"correct\")"));
}

#[test]
fn the_reason_is_found_after_any_chatter() {
    let chatter = "seq 3000 >&2; echo";
    expect(
        "plain",
        &format!("{chatter} expected /a/b >&2; exit 1"),
        SEARCH,
        json!({"message": "expected /a/b"}),
    );
    expect("testlib", &format!("{chatter} points 0.5 >&2; exit 7"), SEARCH, json!({"score": 0.5}));
    expect("testlib", &format!("{chatter} 'partially correct (1)' >&2; exit 1"), SEARCH, verdict("accepted"));
    expect("testlib", "echo FAILED: wrong number >&2; exit 1", SEARCH, verdict("wrong-answer"));
}

#[test]
fn an_uncaught_error_is_the_jurys_fault_unless_the_solver_walked_out() {
    if !crate::support::has("python3") {
        return;
    }
    let python = |code: &str| format!("exec python3 -c '{code}'");
    record("plain", &python("input(); 1 / 0"), "echo ! 1", "").1.exits(3).says("ZeroDivisionError");
    record("plain", &python("assert input() == 2"), "echo ! 1", "").1.has(verdict("wrong-answer"));
    record("kattis", &python("while 1: input()"), "echo ! 1; echo ? 2", "").1.has(verdict("no-answer"));
    record("plain", &python("while 1: input()"), "echo 50", "").1.has(verdict("no-answer"));
}

#[test]
fn asking_the_interactor_again_exposes_a_false_verdict() {
    let (here, _) = record("plain", &format!("{GUESSING}{PLAIN}"), SEARCH, "");
    here.write("lie.ron", here.read("run.ron").replace("\"accepted\"", "\"wrong-answer\""));
    here.run("check lie.ron --interactor 'sh jury.sh'").exits(1).says("the file says verdict: wrong-answer");
    here.run("check run.ron --interactor 'sh jury.sh' --protocol testlib --checker ./missing").exits(2);
}

/// A transcript as a replay with no interactor writes it.
fn without_interactor(transcript: &str) -> String {
    let names_it =
        |line: &&str| ["interactor:", "protocol:", "digest:"].iter().any(|it| line.trim().starts_with(it));
    transcript.split_inclusive('\n').filter(|line| !names_it(line)).collect()
}

#[test]
fn an_interactor_that_walks_out_is_mentioned() {
    let here = Sandbox::new();
    here.run("record --interactor 'sh -c \"read query\"' -- sh -c 'echo ? 1; read reply'")
        .exits(1)
        .says("the interactor had already ended, with no reply to query 1");
}
