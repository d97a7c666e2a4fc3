//! Scores, from `record` through `replay` to the gate.

use serde_json::json;

use crate::support::{Sandbox, has};

/// A testlib jury that gives the answer as the score.
const JURY: &str = "--interactor 'sh jury.sh' --protocol testlib";

fn sandbox() -> Sandbox {
    let here = Sandbox::new();
    here.write("jury.sh", "echo go; read mark points; echo points $points >&2; exit 7\n");
    here
}

fn answering(answer: &str) -> String {
    format!("-- sh -c 'read opening; echo ! {answer}'")
}

fn record(here: &Sandbox, fixture: &str, output: &str, score: &str) {
    here.run(&format!("record {fixture} {JURY} -o {output} {}", answering(score))).exits(0);
}

#[test]
fn the_gate_stops_a_worse_score_whichever_way_is_better() {
    let here = sandbox();
    here.write("cost.ron", "(outside: \"cost\", objective: \"min\")");
    for (fixture, folder) in [("", "max"), ("cost.ron", "min")] {
        record(&here, fixture, &format!("{folder}/high/a.ron"), "100");
        record(&here, fixture, &format!("{folder}/low/a.ron"), "99.5");
    }
    assert!(here.read("min/low/a.ron").contains("objective: \"min\""));
    let fall = here.run("diff max/high max/low --gate").exits(1).says("1 case with a worse score");
    fall.says("worst     a.ron: score 100 → 99.5");
    here.run("diff max/high/a.ron max/low/a.ron --margin 50% --json")
        .exits(1)
        .has(json!({"passes_gate": false}));
    here.run("diff max/low max/high --gate").exits(0).says("no worse verdict or score");
    here.run("diff min/high min/low --gate").exits(0).says("no regression");
    here.run("diff min/low min/high --gate").exits(1);
    here.run("diff max/high max/low --objective min").exits(0);
    here.run("diff min/high min/low --objective max").exits(1);
    here.run("diff min/high min/low --objective least").exits(2).complains("unknown objective");
}

#[test]
fn a_replay_keeps_its_score_or_fails_the_gate() {
    let here = sandbox();
    record(&here, "", "old.ron", "7");
    here.run(&format!("replay old.ron -o same.ron --json {}", answering("7"))).has(json!({"score": 7.0}));
    here.run("diff old.ron same.ron --gate").exits(0).says("identical");
    here.run(&format!("replay old.ron -o other.ron --json {}", answering("8"))).has(json!({"score": null}));
    here.run("diff old.ron other.ron --gate").exits(1).says("a new run that nobody judged");
    here.run(&format!("replay old.ron -o other.ron {JURY} {}", answering("8"))).exits(0);
    here.run("diff old.ron other.ron --gate").exits(0).says("7 → 8");

    here.shell("grep -v -e score: -e digest: old.ron > bare.ron");
    here.run("diff old.ron bare.ron --gate").exits(1).says("a new run that has no score");
    here.write("raised.ron", here.read("old.ron").replace("7.0", "70.0"));
    here.run(&format!("check raised.ron {JURY}")).exits(1).says("score: 70, but the interactor gives 7");
}

#[test]
fn a_built_in_problem_keeps_the_score_that_an_interactor_gave() {
    let here = Sandbox::new();
    here.write("jury.sh", "echo 1; read answer; echo points 3 >&2; exit 7\n");
    here.run(&format!("record shuffle {JURY} -o old.ron")).exits(0);
    here.run("replay old.ron --json").exits(0).has(json!({"score": 3.0, "identical": true}));
}

#[test]
fn a_gate_that_compared_nothing_does_not_pass() {
    let here = sandbox();
    record(&here, "", "old/a.ron", "1");
    record(&here, "", "new/b.ron", "1");
    here.run("diff old new --gate").exits(2).says("nothing was compared").never_says("passed");
    if has("git") {
        let commit =
            "git init -q . && git -c user.name=A -c user.email=a@example.com commit -qm a --allow-empty";
        let gate = here
            .shell(&format!("unset GIT_DIR GIT_INDEX_FILE; {commit} && toolkit diff --rev HEAD new --gate"));
        gate.exits(2).complains("nothing to compare");
    }
}

#[test]
fn the_project_says_which_way_is_better_and_an_update_stores_that() {
    let here = sandbox();
    let project = |more| {
        format!("(interactors: {{\"cost\": (command: \"sh jury.sh\", protocol: \"testlib\", {more})}})")
    };
    here.write("fixtures/a.ron", "(outside: \"cost\")").write("toolkit.ron", project(""));
    here.run(&format!("test --update {}", answering("5"))).exits(0);
    here.write("toolkit.ron", project("objective: \"min\""));
    here.run(&format!("test --update {}", answering("5"))).exits(0).says("1 updated");
    here.run(&format!("record -o worse/ fixtures {}", answering("6"))).exits(0);
    here.run("diff transcripts worse --gate").exits(1).says("a worse score");
    here.run("diff worse transcripts --gate").exits(0);
}
