//! `toolkit test`

use serde_json::json;

use crate::support::Sandbox;

const BASIC: &str = r#"(problem: "shuffle", n: 20, seed: 1, solver: "shuffle-basic")"#;

/// Three fixtures with their transcripts.
fn suite() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("fixtures/shuffle/a.ron", r#"(problem: "shuffle", n: 20, seed: 1)"#);
    sandbox.write("fixtures/shuffle/b.ron", r#"(problem: "shuffle", secret: [2, 1])"#);
    sandbox.write("fixtures/tree.ron", r#"(problem: "binary-tree", n: 7)"#);
    sandbox.run("record").exits(0);
    sandbox
}

fn edit(sandbox: &Sandbox, name: &str, from: &str, to: &str) {
    let text = sandbox.read(name);
    assert!(text.contains(from), "{text}");
    sandbox.write(name, text.replace(from, to));
}

fn snapshot(sandbox: &Sandbox) -> String {
    sandbox.shell("find . -type f -exec cksum {} + | sort").exits(0).stdout
}

#[test]
fn a_change_fails_and_writes_nothing_until_it_is_accepted() {
    let sandbox = suite();
    assert_eq!(sandbox.run("test").exits(0).stdout, "3 cases: 3 passed, 0 failed\n");
    sandbox.write("fixtures/shuffle/a.ron", BASIC);
    let before = snapshot(&sandbox);
    let output = sandbox.run("test").exits(1).says("changed   shuffle/a.ron: accepted, queries ");
    output
        .says("(shuffle-basic)")
        .says("2 passed, 1 failed")
        .says("`toolkit test --update`")
        .never_says("b.ron");
    assert_eq!(snapshot(&sandbox), before);
    assert_eq!(sandbox.run("test --jobs 1 --json").stdout, sandbox.run("test --jobs 3 --json").stdout);

    sandbox.run("test --update").exits(0).says("updated   shuffle/a.ron");
    sandbox.run("test").exits(0);
    let updated = snapshot(&sandbox);
    sandbox.run("record").exits(0);
    assert_eq!(snapshot(&sandbox), updated);
}

#[test]
fn missing_and_orphaned_transcripts_fail() {
    let sandbox = suite();
    sandbox.shell("mv transcripts/tree.ron transcripts/old.ron").exits(0);
    sandbox.write("transcripts/shuffle/a.unfinished.ron", "(");
    sandbox
        .run("test")
        .exits(1)
        .says("missing   tree.ron")
        .says("orphaned  old.ron")
        .never_says("unfinished");
    sandbox.run("test --update").exits(0).says("added     tree.ron").says("removed   old.ron");
    assert!(!sandbox.path("transcripts/old.ron").exists());
    sandbox.run("test").exits(0);
}

#[test]
fn an_update_spares_hand_written_files() {
    let sandbox = suite();
    let written = r#"(problem: "shuffle", events: [Jury("1"), Solver("! 1")])"#;
    sandbox.write("transcripts/mine.ron", written).run("test --update").exits(1).says("hand-written");
    sandbox.write("transcripts/tree.ron", written).run("test --update").exits(2).complains("left alone");
    assert_eq!([sandbox.read("transcripts/mine.ron"), sandbox.read("transcripts/tree.ron")], [written; 2]);
}

#[test]
fn an_empty_suite_fails_and_removes_nothing() {
    Sandbox::new().run("test").exits(2).complains("empty");
    let sandbox = suite();
    sandbox.run("test nothing").exits(2).complains("no case has \"nothing\"");
    sandbox.shell("rm -r fixtures/* && toolkit test --update").exits(2).complains("empty");
    assert!(sandbox.path("transcripts/tree.ron").exists());
}

#[test]
fn an_unreadable_case_fails_alone() {
    let sandbox = suite();
    edit(&sandbox, "transcripts/tree.ron", "events: [", "events: [[");
    sandbox
        .run("test")
        .exits(2)
        .says("damaged   tree.ron")
        .says("2 passed")
        .complains("transcripts/tree.ron:");
    sandbox.run("test --update --force").exits(0).says("replaced a damaged transcript; accepted");
    sandbox.write("fixtures/tree.ron", "(problem: ");
    sandbox.run("test --update").exits(2).says("2 passed, 1 failed").complains("fixtures/tree.ron");
    sandbox.write("fixtures/tree.ron", r#"(problem: "binary-tree", n: 7, solver: "touch x")"#);
    sandbox.run("test").exits(2).says("unknown solver \"touch x\"");
    assert!(!sandbox.path("x").exists());
}

#[test]
fn content_is_compared_and_metadata_is_not() {
    let sandbox = suite();
    let name = "transcripts/shuffle/b.ron";
    edit(&sandbox, name, "solver: \"shuffle\"", "solver: \"renamed\"");
    edit(&sandbox, name, "! 2 1", "!  2 1 ");
    sandbox.shell("gzip transcripts/tree.ron && toolkit test").exits(0);
    sandbox.run("test shuffle/b -- toolkit solve shuffle").exits(0);
    for (from, to) in [("queries: 1,", "queries: 0,"), ("\"accepted\"", "\"wrong-answer\"")] {
        edit(&sandbox, name, from, to);
        sandbox.run("test").exits(1).says("misstated shuffle/b.ron: the file says");
        sandbox.run("test --update").exits(2).complains("left alone");
        sandbox.run("test --update --force").exits(0);
    }
}

#[test]
fn an_expected_verdict_holds_even_after_an_update() {
    let sandbox = Sandbox::new();
    let fixture = |expect| format!(r#"(problem: "shuffle", n: 9, budget: 1, {expect})"#);
    sandbox.write("fixtures/a.ron", fixture("")).run("test --update").exits(1);
    sandbox.run("test").exits(1).says("failed    a.ron: over-budget").says("give the fixture `expect");
    sandbox
        .write("fixtures/a.ron", fixture("expect: \"over-budget\""))
        .run("test")
        .exits(0)
        .never_says("a.ron");
    sandbox.write("fixtures/a.ron", fixture("expect: \"accepted\""));
    for command in ["test", "test --update"] {
        sandbox.run(command).exits(1).says("the fixture expects accepted").never_says("To accept");
    }
}

#[test]
fn filters_shards_and_solvers_choose_the_cases() {
    let sandbox = suite();
    let cases = |flags: &str| -> Vec<_> {
        let objects = sandbox.run(&format!("test --json {flags}")).exits(0).json_lines();
        objects.iter().map(|object| object["case"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(cases("b.ron fixtures/tree.ron"), ["shuffle/b.ron", "tree.ron"]);
    assert_eq!(cases("--shard 1/2"), ["shuffle/a.ron", "tree.ron"]);
    assert_eq!(cases("--shard 2/2"), ["shuffle/b.ron"]);
    for shard in ["0/2", "3/2", "2", "4/4"] {
        sandbox.run(&format!("test --shard {shard}")).exits(2);
    }
    sandbox.run("test --solver binary-tree").exits(0).says("1 passed, 0 failed, 2 skipped");
    sandbox.run("test --solver guess-tree").exits(2).complains("none of these fixtures");
    let crash = sandbox.run("test tree --json -- sh -c 'exit 3'").exits(1);
    crash.has(json!({"status": "changed", "passed": false, "verdict": "crashed"}));
}

#[test]
fn junit_has_each_case_and_keeps_text_as_text() {
    let sandbox = suite();
    sandbox.write("fixtures/<a>&\x1b.ron", BASIC).write("fixtures/tree.ron", "(");
    sandbox.run("test --junit out/junit.xml").exits(2);
    let xml = sandbox.read("out/junit.xml");
    for part in [r#"tests="4""#, r#"failures="1""#, r#"errors="1""#, r#"name="&lt;a&gt;&amp;\x1b.ron""#] {
        assert!(xml.contains(part), "{part} in {xml}");
    }
}

#[test]
#[cfg(linux_path)]
fn a_stored_pin_is_applied_again() {
    if !crate::support::has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "fixtures/a.ron",
        r#"(opening: ["1"], replies: {"? 1": "1"}, solver: "dice", expect: "unjudged")"#,
    );
    sandbox.write("dice.py", "import random\ninput()\nprint('!', random.random())\n");
    sandbox.write("toolkit.ron", r#"(solvers: {"dice": "python3 dice.py"})"#);
    sandbox.run("test --update").exits(0);
    sandbox.run("test").exits(1);
    sandbox.run("test --update --pin-random").exits(0);
    sandbox.run("test").exits(0);
}

#[test]
fn record_keeps_to_the_suites_own_files() {
    let sandbox = suite();
    sandbox.shell("gzip transcripts/tree.ron && toolkit record; toolkit test").exits(0);
    let inside = sandbox.shell("cd fixtures/shuffle && toolkit record b.ron").exits(0);
    inside.says("wrote ../../transcripts/shuffle/b.ron");
}
