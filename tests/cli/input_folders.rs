//! A scored contest: `record --input FOLDER`, and `diff` of two such runs.

use serde_json::json;

use crate::support::{Sandbox, sees_waits};

/// Sends the solver its input, prints the solver's line, and scores the number in it.
const TESTER: &str = r#"read n; line=$(echo $n | "$@"); echo "$line"; echo "Score = ${line#* }" >&2"#;
const RECORD: &str = "record --interactor 'sh tester.sh {solver}'";

fn contest() -> Sandbox {
    let here = Sandbox::new();
    here.write("tester.sh", TESTER).write("same.sh", "read n; echo answer $n");
    for n in 1..=4 {
        here.write(&format!("in/000{n}.txt"), format!("{n}00\n"));
    }
    here
}

#[test]
fn every_input_is_run_and_the_scores_are_added_up() {
    let here = contest();
    let run = here.run(&format!("{RECORD} --input in -o a -j 3 --keep-output -- sh same.sh")).exits(0);
    let run = run.says("in: 4 cases: 4 accepted\n  total score: 1000 (mean 250)\n");
    let cells = |line: &str| line.split_whitespace().take(4).collect::<Vec<_>>().join(" ");
    assert_eq!(cells(run.stdout.lines().nth(3).unwrap()), "0003 accepted 0 300");
    assert_eq!(here.read("a/out_0002.txt"), "answer 200\n");
    here.run("check a").exits(0).says("0004.ron: accepted (0 queries), score 400").says("total score: 1000");

    let objects = here.run(&format!("{RECORD} --input in --json -- sh same.sh")).exits(0).json_lines();
    let scores: Vec<_> = objects.iter().map(|it| json!([it["case"], it["score"]])).collect();
    assert_eq!(json!(scores), json!([["0001", 100.0], ["0002", 200.0], ["0003", 300.0], ["0004", 400.0]]));
    // The tester closes the solver's input at once. Only where its waits are seen does that have a fixed place.
    let is_fixed = |line: &String| sees_waits() || !line.contains("JuryCloses") && !line.contains("digest");
    let kept = |file| here.read(file).lines().map(str::to_owned).filter(is_fixed).collect::<Vec<_>>();
    assert_eq!(kept("runs/0001.ron"), kept("a/0001.ron"));
}

#[test]
fn a_failed_input_stops_no_other_and_leaves_no_stale_output() {
    let here = contest();
    here.write("crash.sh", "read n; [ $n = 200 ] && exit 3; echo answer $n");
    here.run(&format!("{RECORD} --input in -o a --keep-output -- sh same.sh")).exits(0);
    here.run(&format!("{RECORD} --input in -o a --keep-output -- sh crash.sh"))
        .exits(1)
        .says("total score: 800 (mean 266.667) in 3 cases; 1 with no score")
        .says("first failure: a/0002.ron");
    assert!(!here.path("a/out_0002.txt").exists());
}

#[test]
fn no_file_of_the_users_is_replaced_or_taken_for_an_input() {
    let here = contest();
    let record = |flags: &str| here.run(&format!("{RECORD} {flags} -- sh same.sh"));
    here.write("mine/out_0004.txt", "notes");
    record("--input in -o mine --keep-output").exits(2).complains("mine/out_0004.txt");
    assert!(here.read("mine/out_0004.txt") == "notes" && !here.path("mine/0001.ron").exists());
    record("--input in -o in").exits(2).complains("the folder of inputs");
    record("--input in -o a.ron").exits(2).complains("give -o a folder");
    for _ in 0..2 {
        record("--input in -o in/runs --keep-output").exits(0).says("4 cases");
    }
    here.write("twice/a", "1").write("twice/a.txt", "2").write("empty/.hidden", "1");
    record("--input twice").exits(2).complains("would get the same transcript");
    record("--input empty").exits(2).complains("no input files");
    record("--input in/0001.txt -o one.ron --keep-output").exits(0).says("wrote out_one.txt");
}

#[test]
fn an_answer_file_goes_with_its_input() {
    let here = Sandbox::new();
    here.write("jury.sh", "echo go; read line; echo points $(cat $3) >&2; exit 7");
    here.write("data/1.in", "").write("data/1.ans", "0.1").write("data/README", "");
    here.write("data/big/2.in", "").write("data/big/2.ans", "0.2");
    here.run("record --interactor 'sh jury.sh' --protocol testlib --input data -- sh -c 'read go; echo !'")
        .exits(0)
        .says("2 cases: 2 accepted\n  total score: 0.3 (mean 0.15)");
    assert!(here.path("runs/big/2.ron").is_file());
}

#[test]
fn a_diff_of_scored_folders_leads_with_the_scores() {
    let here = contest();
    let changed = "read n; case $n in 100) n=150;; 200) n=190;; 300) n=200;; esac; echo answer $n";
    here.write("new.sh", changed).write("fails.sh", "read n; [ $n = 100 ] && n=0; echo answer $n");
    for (folder, solver) in [("a", "same"), ("b", "new"), ("c", "fails")] {
        here.run(&format!("{RECORD} --input in -o {folder} -- sh {solver}.sh"));
    }
    let lead = "a → b\n  score       1000 → 940 (-60, -6.00%) in 4 cases\n  \
                cases       1 win, 2 losses, 1 tie; higher is better\n  \
                worst fall  0003.ron: 300 → 200 (-100, -33.33%)\n";
    assert!(here.run("diff a b").exits(1).says(lead).stdout.starts_with(lead));
    here.run("diff a b --objective min")
        .says("2 wins, 1 loss, 1 tie; lower")
        .says("fall  0001.ron: 100 → 150");
    here.run("diff a c --objective min")
        .says("1000 in 4 cases → 900 in 3 cases; where both have a score, 900, as before")
        .says("0 wins, 1 loss, 3 ties")
        .says("worst fall  0001.ron: 100 → none");
    for format in ["terminal", "unified", "markdown", "html"] {
        // The second report replaces the first.
        for _ in 0..2 {
            here.run(&format!("diff a b --format {format} -o {format}.out")).exits(1);
        }
        assert!(here.read(&format!("{format}.out")).contains("1 win, 2 losses, 1 tie"), "{format}");
    }
}

#[test]
fn several_fixtures_show_their_scores() {
    let here = contest();
    here.write("toolkit.ron", r#"(problems: {"p": (command: "sh tester.sh {solver}")})"#);
    here.write("fixtures/a.ron", r#"(outside: "p", input: "41")"#);
    here.write("fixtures/b.ron", r#"(outside: "p", input: "42")"#);
    here.run("record -- sh same.sh").exits(0).says("score 41").says("total score: 83");
    here.run("record p --input in -- sh same.sh").exits(0).says("total score: 1000");
}

#[test]
fn comment_lines_are_kept_but_neither_counted_nor_compared() {
    let here = Sandbox::new();
    let jury = "echo go; while read line; do case $line in '#'*|dig) ;; end) break;; *) echo 1;; esac; done";
    here.write("jury.sh", format!("{jury}; echo points 5 >&2; exit 7"));
    here.write("plain.sh", "read go; echo dig; echo 4; read r; echo end");
    here.write("noisy.sh", "read go; echo '# a'; echo dig; echo '#b'; echo 4; read r; echo '# c'; echo end");
    let record =
        |flags: &str| here.run(&format!("record --interactor 'sh jury.sh' --protocol testlib {flags}"));
    for solver in ["plain", "noisy"] {
        record(&format!("-o raw-{solver}.ron -- sh {solver}.sh")).exits(0);
        record(&format!("--comment-prefix '#' -o {solver}.ron -- sh {solver}.sh")).exits(0);
    }
    assert!(here.read("noisy.ron").contains("Solver(\"#b\")"));
    here.run("diff plain.ron noisy.ron").exits(0);
    here.run("diff raw-plain.ron raw-noisy.ron").exits(1);
    here.run("diff raw-plain.ron raw-noisy.ron --comment-prefix '#'").exits(0);
    here.run("diff plain.ron raw-noisy.ron").exits(1).says("give --comment-prefix");
    here.run("check raw-noisy.ron --query-prefix '' --json").has(json!({"queries": 6}));
    here.run("check noisy.ron --query-prefix '' --json").has(json!({"queries": 3}));
    for (file, solver) in [("plain", "noisy"), ("noisy", "plain")] {
        here.run(&format!("replay {file}.ron --strict --json -- sh {solver}.sh"))
            .exits(0)
            .has(json!({"verdict": "accepted", "score": 5.0}));
    }
    record("--comment-prefix ' ' -- sh plain.sh").exits(2).complains("can't be blank");
    here.run("record shuffle --comment-prefix '#'").exits(2).complains("problems with no rules");
}

#[test]
fn a_rust_testers_panic_is_quoted_and_not_its_backtrace() {
    let here = contest();
    let panic =
        "thread 'main' panicked at src/lib.rs:9:1:\nno\nstack backtrace:\n   0: core::panicking::panic\n";
    here.write("panic", panic).write("tester.sh", "echo 1 | \"$@\"; cat panic >&2; exit 101");
    here.run(&format!("{RECORD} --input in/0001.txt -- sh same.sh"))
        .says("src/lib.rs:9:1")
        .never_says("core::");
}
