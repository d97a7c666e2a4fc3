//! Rules under which the solver runs twice.

use serde_json::json;

use crate::shapes::with_examples;

#[test]
fn postcard_is_recorded_checked_replayed_and_shrunk() {
    let Some(here) = with_examples() else { return };
    here.run("record postcard.py --solver solvers/postcard.py -o run.ron").exits(0);
    here.run("check run.ron").exits(0).says("accepted");
    here.run("show run.ron --rules postcard.py").exits(0).says("pass 2");
    here.run("replay run.ron --solver solvers/postcard.py").exits(0).says("identical");
    here.run("replay run.ron -- sh -c 'read a; read b; echo z'").exits(1).says("no next pass");
    here.run("stress postcard.py --solver solvers/postcard_wrong.py")
        .exits(1)
        .says("pass 2, the answer")
        .says(r#"{"n": 1, "numbers": [676]}"#);
}

#[test]
fn no_file_gets_from_one_pass_to_the_next() {
    let Some(here) = with_examples() else { return };
    here.write(
        "cheat.sh",
        "read pass; if [ $pass = first ]; then head -n 2 > note; echo a; else cat note; fi",
    );
    here.run("record postcard.py -o run.ron -- sh cheat.sh").exits(1).says("crashed");
    assert!(!here.path("note").exists());
}

#[test]
fn a_pass_that_is_cut_short_or_missing_fails() {
    let Some(here) = with_examples() else { return };
    here.run("record postcard.py -o run.ron -- true").exits(1).says("no-answer");
    assert!(!here.read("run.ron").contains("NextPass"));
    for (lines, verdict) in [
        ("<first/<1/<5/>ae", "no-answer"),
        ("<first/<1/<5/>aee", "wrong-answer"),
        ("<first/<1/<5/>ae/---/<second/<ae/>1/>5", "accepted"),
        ("<first/<1/<5/>ae/---/<second/<af/>1/>5", "inconsistent"),
        ("<first/<1/<5/>ae/---/<second/<ae/>1/>5/---", "jury-error"),
    ] {
        here.write("log.interaction", lines.replace('/', "\n"))
            .run("import log.interaction -o log.ron")
            .exits(0);
        assert_eq!(
            here.run("check log.ron --rules postcard.py --json").json()["verdict"],
            verdict,
            "{lines}"
        );
    }
}

/// The jury adds 0 or 1 to each message, and in pass 2 the solver may ask once whether it did.
const NOISY: &str = r#"from toolkit import *
rules(tests="send t:1..5", opening="n:1..50")
@answer("m:0..99")
def send(s, m):
    s.noise = pick([0, 1])
    s.heard = m + s.noise
    return True
next_pass(tests="read t:1..5", opening="heard:0..100", budget=1)
@query("? -> noise:0|1")
def ask(s): return s.noise
@answer("! n:0..99")
def read(s, n): return n == s.n
"#;

#[test]
fn each_test_goes_on_in_the_next_pass_and_the_jury_may_spoil_its_message() {
    let Some(here) = with_examples() else { return };
    let solver = "read pass t; for _ in $(seq $t); do read n; if [ $pass = send ]; then echo $n\n\
                  else echo '?'; read noise; echo \"! $((n - noise * $1))\"; fi; done";
    here.write("noisy.py", NOISY).write("solver.sh", solver);
    here.run("record noisy.py --set t=4 -o run.ron --json -- sh solver.sh 1")
        .exits(0)
        .has(json!({"tests": 4}));
    here.run("check run.ron --rules noisy.py").exits(0).says("accepted");
    here.run("replay run.ron -- sh solver.sh 1").exits(0).says("identical");
    here.run("stress noisy.py -- sh solver.sh 0").exits(1).says("pass 2, test 1 of 1, the answer");
}
