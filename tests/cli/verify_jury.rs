//! The checks that `verify` makes of a jury: its samples, and what it does with a bad solver.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::verify::{ECHO, plain, replay_command, summary, workshop};

#[test]
fn a_sample_must_be_what_the_interactor_says() {
    let here = plain();
    let check = |text: &str| {
        here.write("p/data/sample/1.interaction", text);
        let output = here.run("verify p --json");
        let message = summary(&output)["samples"][0]["message"].clone();
        output.exits(if message.is_null() { 0 } else { 3 });
        message
    };
    assert_eq!(check("< 1 \n\n> 1\n"), Value::Null);
    assert_eq!(check("<2\n>2\n"), "the jury's line 1 is \"2\", but the interactor says \"1\"");
    assert_eq!(check("<1\n>5\n"), "its solver gets wrong-answer: not 5");
    assert_eq!(check("<1\n>1\n<well done\n"), "the interactor never says \"well done\"");
    here.run("verify p").exits(3).says("sample/1 differs");

    here.write("p/data/sample/2.interaction", "<3\n>3\n").write("p/data/sample/3.interaction", "<9\n>9\n");
    here.run("verify p")
        .says("sample/2 is the interactor's real conversation on secret/2")
        .says("sample/3 can't be checked");
}

#[test]
fn a_reply_that_a_sample_shows_too_early_is_found() {
    let here = plain();
    here.write("p/output_validator/run", "read n < $1; echo $n; read line; echo heard; exit 42");
    here.write("p/data/sample/1.interaction", "<1\n<heard\n>1\n");
    here.run("verify p").exits(3).says("\"heard\", comes before the line that it replies to");
}

#[test]
fn an_interactor_that_a_bad_solver_breaks_is_reported_with_a_transcript() {
    let here = plain();
    here.run("verify p").exits(0).says("it survives");
    let fragile = "read n < $1; echo $n; read -r line || while :; do sleep 1; done; [ \"$line\" = x ] && kill -ABRT $$\n\
                   [ \"$line\" = $n ] && exit 42; exit 43";
    here.write("p/output_validator/run", fragile);
    let found = summary(&here.run("verify p --json").exits(3));
    let weaknesses = found["weaknesses"].as_array().unwrap();
    let told: Vec<Value> = weaknesses.iter().map(|it| json!([it["kind"], it["mutation"]])).collect();
    let expected = [
        json!(["crash", "the solver's line 1 with \"x\" as token 1"]),
        json!(["hang", "an end before the solver's line 1"]),
    ];
    assert_eq!(told, expected);
    let replay = weaknesses[0]["replay"].as_str().unwrap().strip_prefix("toolkit ").unwrap();
    here.run(replay).exits(3).says("SIGABRT");
}

/// Its interactor takes three queries of any kind, though its solver needs only one.
fn lenient() -> Sandbox {
    let here = plain();
    let interactor = "read n < $1; echo $n; for turn in 1 2 3 4; do read -r mark rest || exit 43\n\
                      [ \"$mark $rest\" = \"! $n\" ] && exit 42; [ \"$mark\" = '?' ] || exit 43; echo 0; done; exit 43";
    here.write("p/output_validator/run", interactor);
    here.write("p/submissions/accepted/echo.sh", "read n; echo '? 1'; read reply; echo \"! $n\"");
    here
}

fn accepted_mutations(here: &Sandbox, flags: &str, code: i32) -> Vec<String> {
    let found = summary(&here.run(&format!("verify p --json {flags}")).exits(code));
    let weaknesses = found["weaknesses"].as_array().unwrap();
    assert!(weaknesses.iter().all(|weakness| weakness["kind"] == "acceptance"), "{found}");
    weaknesses.iter().map(|weakness| weakness["mutation"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_interactor_that_allows_one_query_too_many_is_reported() {
    let here = lenient();
    assert!(accepted_mutations(&here, "--budget 3", 0).is_empty());
    assert_eq!(
        accepted_mutations(&here, "--budget 2", 3),
        ["one query too many: the solver's line 1, 3 times"]
    );
}

#[test]
fn each_acceptance_that_the_rules_forbid_is_reported() {
    let here = lenient();
    here.write(
        "rules.ron",
        r#"(opening: "n:1..9", queries: ["? x:0..n -> y:0..0"], answer: "! a:1..n", budget: 3)"#,
    );
    let found = accepted_mutations(&here, "--rules rules.ron", 3);
    let has = |token: &str| found.contains(&format!("the solver's line 1 with \"{token}\" as token 2"));
    assert!(
        found[0].ends_with("without its last token") && has("-1") && has("2") && has("x") && !has("0"),
        "{found:?}"
    );
    here.run("verify p --rules rules.ron").exits(3).says("wrongly accepted").says("of the budget of 3");
    here.run("check p-surprises/mutations/02.ron --rules rules.ron").exits(1).says("illegal-query");

    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"}, interactors: {"p": (rules: "rules.ron")})"#);
    assert_eq!(accepted_mutations(&here, "", 3), found);
}

#[test]
fn one_silent_pass_or_process_of_two_is_not_silence() {
    let passes = plain();
    passes.write("p/problem.yaml", "type: interactive multi-pass\nlimits: {time_limit: 5}\n");
    let processes = workshop();
    processes.write("p/task.yaml", "time_limit: 5\nnum_processes: 2\n").write("p/input/input0.txt", "1\n");
    processes.write("p/sol/solution.sh", ECHO);
    // The first says anything or nothing. RIGHT is the test on what the second says.
    let validator = "echo 1; read -r said; [ -e $3/second ] || { touch $3/second $3/nextpass.in; exit 42; }\n\
                     RIGHT && exit 42; exit 43";
    let manager = "trap '' PIPE; exec 4> $2 3< $1 6> $4 5< $3; echo 1 >&4; read -r said <&3\n\
                   echo 1 >&6; read -r said <&5; RIGHT && echo 1 || echo 0";
    for (here, file, jury) in
        [(passes, "p/output_validator/run", validator), (processes, "p/check/manager.sh", manager)]
    {
        here.write(file, jury.replace("RIGHT", r#"[ "$said" = 1 ]"#));
        assert!(accepted_mutations(&here, "", 0).is_empty());
        here.write(file, jury.replace("RIGHT", "true"));
        assert_eq!(accepted_mutations(&here, "", 3), ["no line from any pass or process"]);
    }
}

#[test]
fn a_program_in_python_2_is_run_by_python_2_or_not_at_all() {
    let here = plain();
    let program = "#!/usr/bin/env python2\nprint 'never run by Python 3'\n";
    here.write("p/input_validators/old.py", program).write("p/submissions/accepted/old.py", program);
    let verify = |python2: &str| {
        here.write("bin/python2", format!("#!/bin/sh\n{python2}"));
        here.shell("chmod +x bin/python2; PATH=$PWD/bin:$PATH toolkit verify p")
    };
    verify("exit 127")
        .exits(0)
        .says("input_validators/old.py was not run: it is in Python 2")
        .says("accepted/old.py was not run: it is in Python 2")
        .says("not checked: the inputs");
    verify("case $2 in *validators*) exit 42;; *accepted*) read n; echo $n;; esac")
        .exits(0)
        .says("old.py accepts every case")
        .says("2 of 2 submissions as expected");

    std::fs::remove_file(here.path("p/output_validator/run")).unwrap();
    here.write("p/output_validator/old.py", program);
    verify("exit 127").exits(2).complains("it is in Python 2, and python2 is not installed");
}

#[test]
fn a_validator_that_needs_a_missing_command_does_not_make_tests_invalid() {
    let here = plain();
    here.write("p/input_validators/wrapped/run", "exec no-such-interpreter validate");
    here.run("verify p")
        .exits(0)
        .says("needs a command that is not installed")
        .says("not checked: the inputs");
}

#[test]
fn the_testing_tool_is_run_on_an_accepted_submission_or_named_as_not_checked() {
    let here = plain();
    let talk = r#"said=$(echo "$n" | "$@")"#;
    let verify = |start: &str, end: &str, flags: &str| {
        here.write("p/attachments/testing_tool.sh", format!("{start}\n{talk}\n{end}"));
        here.run(&format!("verify p {flags}"))
    };
    let judges = r#"[ "$said" = "$n" ] && echo Success."#;
    let with_flag = r#"[ $1 = -f ] || exit 2; n=$(cat $2); shift 2"#;
    for (start, call) in [
        (with_flag, "`-f {input} {solver}`"),
        ("[ $# = 1 ] || exit 2; read n", "`{solver}`"),
        ("[ $# = 2 ] || exit 2; n=$(cat $1); shift", "`{input} {solver}`"),
    ] {
        let output = verify(start, judges, "").exits(0).says(call).never_says("the testing tool");
        output.says("accepts submissions/accepted/echo.sh on data/sample/1.in");
    }
    verify(with_flag, judges, "--case 1").exits(0).says("the interactor, the testing tool");
    verify("echo usage; exit 2", "", "").exits(0).says("it starts no solver").says("the testing tool");
    verify(with_flag, "echo Hooray", "").exits(0).says("--success").says("the inputs, the testing tool");
    verify(with_flag, "echo Hooray", "--success Hooray").exits(0).never_says("the testing tool");

    let picky = "[ $n = 7 ] || [ $n = 2 ] && exit 1; echo Success.";
    here.write("p/attachments/a.in", "6\n").write("p/attachments/b.in", "7\n");
    let output = verify(with_flag, picky, "").exits(3).says("on attachments/b.in: wrong-answer");
    here.run(&replay_command(&output)).says("wrong-answer");
    assert_eq!(summary(&verify(with_flag, picky, "--json"))["testing_tools"][0]["accepts"], false);

    here.write("p/include/python3/main.py", "");
    verify(with_flag, picky, "").exits(0).says("with the judge's driver").says("the testing tool");

    here.shell("rm -r p/include p/attachments/*.in p/data/sample/*").exits(0);
    verify(with_flag, picky, "").exits(0).says("may not be meant for the tests").says("the testing tool");
}
