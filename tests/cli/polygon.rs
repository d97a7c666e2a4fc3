//! Packages from Polygon.

use serde_json::json;

use crate::support::{Sandbox, has};
use crate::verify::{ECHO, echo_unless, listing, replay_command, summary, table, workshop};

/// Says the input, and leaves what it hears for the checker.
const INTERACTOR: &str = r#"read -r n < "$1"; echo "$n"; read -r line || { echo 'wrong output format no line' >&2; exit 2; }; echo "$line" > "$2""#;
/// The answer decides, unless the solver asks for points.
const CHECKER: &str = r#"read -r word points < "$2"; [ "$word" = points ] && { echo "points $points" >&2; exit 7; }
[ -s "$3" ] || { echo 'FAIL no answer' >&2; exit 3; }
cmp -s "$2" "$3" || { echo "wrong answer not $word" >&2; exit 1; }"#;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="echo">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" cmd="gen 9"/>
        <test method="generated" cmd="gen 2"/>
        <test method="generated" cmd="gen 3" />
        <test method="generated" cmd="files" from-file="4"/>
      </tests>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/gen.sh"/></executable><executable><source path="files/files.sh"/></executable>
  </executables></files>
  <assets>
    <checker><source path="check.sh"/></checker>
    <interactor><source path="files/interactor.sh"/></interactor>
    <solutions><solution tag="main"><source path="solutions/main.sh"/></solution></solutions>
  </assets>
</problem>"#;

fn polygon() -> Sandbox {
    let here = workshop();
    here.write("p/problem.xml", XML).write("p/tests/01", "1\n").write("p/solutions/main.sh", ECHO);
    here.write("p/files/interactor.sh", INTERACTOR).write("p/check.sh", CHECKER);
    here.write("p/files/gen.sh", "echo $((($1 + ${2:-0} % 7) % 7))").write("p/files/files.sh", "echo 4 > 4");
    here
}

fn edit(here: &Sandbox, old: &str, new: &str) {
    let xml = here.read("p/problem.xml");
    assert!(xml.contains(old), "{old}");
    here.write("p/problem.xml", xml.replacen(old, new, 1));
}

fn add(here: &Sandbox, tag: &str, name: &str, code: &str) {
    here.write(&format!("p/solutions/{name}"), code);
    edit(
        here,
        "</solutions>",
        &format!(r#"<solution tag="{tag}"><source path="solutions/{name}"/></solution></solutions>"#),
    );
}

#[test]
fn tests_and_answers_are_made_and_solutions_are_held_to_their_tags() {
    let here = polygon();
    add(&here, "wrong-answer", "wrong.sh", &echo_unless("4", "n=0"));
    add(&here, "presentation-error", "silent.sh", &echo_unless("3", "exit"));
    add(&here, "rejected", "crash.sh", &echo_unless("2", "exit 1"));
    add(&here, "time-limit-exceeded-or-accepted", "lucky.sh", ECHO);
    add(&here, "do-not-run", "draft.sh", "exit 1");
    let before = listing(&here);
    let expected = json!({
        "main.sh": ["main", "accepted", true],
        "wrong.sh": ["wrong-answer", "wrong-answer", true],
        "silent.sh": ["presentation-error", "no-answer", true],
        "crash.sh": ["rejected", "crashed", true],
        "lucky.sh": ["time-limit-exceeded-or-accepted", "accepted", true],
        "draft.sh": ["do-not-run", null, null],
    });
    assert_eq!(
        table(&here.run("verify p --json --strict").exits(0), &["expected", "verdict", "as_expected"]),
        expected
    );
    assert_eq!(listing(&here), before);

    add(&here, "presentation-error", "only-wrong.sh", &echo_unless("4", "n=0"));
    let output = here
        .run("verify p --submission only-wrong.sh")
        .exits(1)
        .says("04 gets wrong-answer (wrong answer not 0)");
    here.run(&replay_command(&output)).exits(1).says("not 0");
    here.write("p/tests/01.a", "7\n")
        .run("record --package p")
        .exits(1)
        .says("3 accepted")
        .says("1 wrong-answer");
}

#[test]
fn a_main_solution_that_fails_is_a_surprise_and_leaves_no_answer() {
    let here = polygon();
    here.write("p/solutions/main.sh", echo_unless("3", "exit 1"));
    here.run("verify p").exits(1).says("03 gets crashed").says("test 03 is judged with an empty answer file");
}

fn with_groups(here: &Sandbox) {
    edit(here, r#"cmd="gen 9""#, r#"group="0" points="0""#);
    edit(here, r#"cmd="gen 2""#, r#"cmd="gen 2" group="1" points="10""#);
    edit(here, r#"cmd="gen 3""#, r#"cmd="gen 3" group="1" points="20.0""#);
    edit(here, r#"from-file="4""#, r#"from-file="4" group="2" points="70""#);
    let groups = r#"</tests><groups><group name="1" points-policy="complete-group" points="30"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="0"/></dependencies></group></groups>"#;
    edit(here, "</tests>", groups);
}

#[test]
fn groups_have_points_policies_and_dependencies() {
    let here = polygon();
    with_groups(&here);
    add(&here, "rejected", "no-1.sh", &echo_unless("2", "n=0"));
    add(&here, "rejected", "no-0.sh", &echo_unless("1", "n=0"));
    add(&here, "rejected", "part.sh", &echo_unless("4", "n='points 50'"));
    let scores = || table(&here.run("verify p --json --case 0 --case 1 --case 2").exits(0), &["score"]);
    assert_eq!(
        scores(),
        json!({"main.sh": [100.0], "no-1.sh": [70.0], "no-0.sh": [30.0], "part.sh": [80.0]})
    );
    edit(&here, "<judging ", r#"<judging treat-points-from-checker-as-percent="true" "#);
    assert_eq!(scores()["part.sh"], json!([65.0]));

    let extra =
        r#"<source path="solutions/no-1.sh"/><extra-tags><extra-tag group="1" tag="accepted"/></extra-tags>"#;
    edit(&here, r#"<source path="solutions/no-1.sh"/>"#, extra);
    here.run("verify p --submission no-1.sh").exits(1).says("only AC is permitted in group 1");
}

#[test]
fn a_problem_is_run_twice_in_either_way() {
    let here = polygon();
    here.write("p/files/interactor.sh", r#"cat "$1"; read -r line; echo "$line" > "$2""#);
    here.write("p/solutions/main.sh", "read n; echo \"$n+\"");
    here.write("p/check.sh", r#"[ "$(cat $2)" = "$(cat $1)++" ] && cmp $2 $3"#);
    edit(&here, "<judging ", r#"<judging run-count="2" "#);
    here.run("record --package p -o batch").exits(0);
    edit(&here, "</interactor>", "<runs><run>1</run><run>2</run></runs></interactor>");
    here.run("record --package p -o twice").exits(0);
    for folder in ["batch", "twice"] {
        assert_eq!(here.run(&format!("export {folder}/02.ron")).stdout, "<2\n>2+\n---\n<2+\n>2++\n");
    }
    assert!(
        here.read("batch/02.ron").contains("JuryCloses") && !here.read("twice/02.ron").contains("JuryCloses")
    );
    here.run(&format!("record --package p -- sh -c '{ECHO}'")).exits(1).says("4 wrong-answer");
}

#[test]
fn stress_gives_the_checker_the_main_solution_s_answer() {
    let here = polygon();
    here.write("mine.sh", ECHO).run("stress --package p --solver mine.sh --runs 15").exits(0);
    here.write("mine.sh", echo_unless("6", "n=0"));
    here.run("stress --package p --solver mine.sh --generator 'gen 0 {seed}' --runs 60 --no-shrink")
        .exits(1)
        .says("not 0");
    here.run("replay p-failure.ron --package p --solver main.sh").exits(0).says("accepted");
    here.write("p/solutions/main.sh", "exit 5").write("mine.sh", ECHO);
    here.run("stress --package p --solver mine.sh")
        .exits(2)
        .complains("the main solution solutions/main.sh gets crashed");
}

#[test]
fn the_statement_s_example_is_checked() {
    let here = polygon();
    here.write("p/statements/english/example.01", "1\r\n\r\n")
        .write("p/statements/english/example.01.a", "\r\n1\r\n");
    here.write("p/statements/russian/example.01", "1\n").write("p/statements/russian/example.01.a", "2\n");
    let samples = summary(&here.run("verify p --json").exits(3))["samples"].clone();
    assert_eq!((&samples[0]["real"], &samples[1]["real"]), (&json!(true), &json!(false)));
}

#[test]
fn resources_are_built_with_the_jury_and_graders_with_solutions() {
    if !has("g++") {
        return;
    }
    let here = polygon();
    let resources = r#"<files><resources><file path="files/lib.h" type="h.g++"/>
        <file path="files/grader.cpp" for-types="cpp.*" type="cpp.g++17"><assets><asset name="solution"/></assets></file></resources>"#;
    edit(&here, "<files>", resources);
    edit(&here, "check.sh", "check.cpp");
    edit(&here, r#"solutions/main.sh""#, r#"solutions/main.cpp" type="cpp.g++17""#);
    here.write("p/files/lib.h", "const int OK = 0;")
        .write("p/check.cpp", "#include \"lib.h\"\nint main() { return OK; }");
    here.write("p/files/grader.cpp", "#include <cstdio>\nint f();\nint main() { printf(\"%d\\n\", f()); }");
    here.write("p/solutions/main.cpp", "int f() { return 1; }").run("verify p --case 01").exits(0);
}

#[test]
fn what_can_t_be_done_is_refused_or_told() {
    for (old, new, cause) in [
        ("</problem>", "", "not well-formed XML"),
        (r#"<interactor><source path="files/interactor.sh"/></interactor>"#, "", "not interactive"),
        (">5000<", ">soon<", "problem.xml:5:7"),
        ("check.sh", "../check.sh", "outside the package"),
        ("gen 2", "other 2", "no <executable> is called \"other\""),
        ("<judging ", r#"<judging run-count="3" "#, "must be 1 or 2"),
        (r#"tag="main""#, r#"tag="wrong""#, "unknown tag \"wrong\""),
        (r#"from-file="4""#, r#"from-file="5""#, "can't make test 04: files/files.sh wrote no file 5"),
        (r#"method="generated""#, r#"method="manual""#, "p/tests/02 is missing"),
    ] {
        let here = polygon();
        edit(&here, old, new);
        here.run("verify p").exits(2).complains(cause);
    }
    let here = polygon();
    edit(&here, "</judging>", r#"<testset name="pretests"/></judging>"#);
    here.run("record --package p").exits(0).complains("the testset \"pretests\" is not run");
}
