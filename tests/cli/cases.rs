//! A case, its jury and its solver are each decided once, and a transcript stores only what its run used.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_secret_that_the_interactor_never_saw_is_not_stored() {
    let here = Sandbox::new();
    here.write("case.ron", r#"(problem: "shuffle", secret: [1, 2])"#);
    here.write("jury.sh", "echo 2; read query; echo '>'; read answer");
    here.run("record case.ron --interactor 'sh jury.sh' -o a.ron -- sh -c 'read n; echo ? 1 2; read r; echo ! 2 1'").exits(0);
    assert!(!here.read("a.ron").contains("secret"));
    here.run("check a.ron --json").exits(0).has(json!({"verdict": "accepted", "n": 2}));
}

#[test]
fn a_replay_names_no_interactor_that_did_not_run() {
    let here = Sandbox::new();
    here.write("jury.sh", "read answer");
    here.run("record --interactor 'sh jury.sh' --interactor-arg x -o a.ron -- echo '! 1'").exits(0);
    assert!(here.read("a.ron").contains("interactor: \"sh jury.sh\""));
    here.run("replay a.ron -o b.ron -- echo '! 1'").exits(0).never_says("--interactor-arg");
    assert!(!here.read("b.ron").contains("interactor") && !here.read("b.ron").contains("protocol"));
}

#[test]
fn the_projects_own_names_come_before_the_built_in_ones() {
    let here = Sandbox::new();
    here.write(
        "toolkit.ron",
        r#"(solvers: {"shuffle": "false"}, interactors: {"guess-tree": (command: "cat")})"#,
    );
    for solver in ["--solver shuffle", ""] {
        here.run(&format!("record shuffle --n 3 {solver} -o a.ron --json"))
            .has(json!({"verdict": "crashed"}));
    }
    here.run("record guess-tree -o b.ron -- echo '! 1'");
    assert!(here.read("b.ron").contains("outside: \"guess-tree\""));
}

#[test]
fn a_query_prefix_is_refused_where_the_rules_say_what_a_query_is() {
    let here = Sandbox::new();
    here.run("record shuffle -o a.ron").exits(0);
    for command in
        ["record shuffle", "replay a.ron", "check a.ron", "jury a.ron", "stress shuffle", "shrink a.ron"]
    {
        here.run(&format!("{command} --query-prefix x"))
            .exits(2)
            .complains("the rules of shuffle say what a query is");
    }
}
