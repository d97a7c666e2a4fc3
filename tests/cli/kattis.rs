//! What the two versions of the Kattis format ask of scores, expectations and programs.

use serde_json::json;

use crate::support::{Sandbox, has};
use crate::verify::{ECHO, ECHO_VALIDATOR, echo_unless, kattis, replay_command, summary, table};

const SCORING: &str =
    "problem_format_version: 2025-09\ntype: [scoring, interactive]\nlimits: {time_limit: 5}\n";
const CASES: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

/// A validator for which a second word from the solver is the number to write to `file`.
fn scoring_validator(file: &str) -> String {
    format!(
        "read x < $1; echo $x; read n score; [ \"$n\" = $x ] || exit 43; [ -n \"$score\" ] && echo $score > $3/{file}; exit 42"
    )
}

fn scores(here: &Sandbox, code: i32) -> serde_json::Value {
    table(&here.run("verify p --json --case data").exits(code), &["verdict", "score", "as_expected"])
}

#[test]
fn legacy_groups_inherit_their_settings_and_add_up() {
    let here = kattis("type: scoring\nvalidation: custom interactive\n", &CASES);
    here.write("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n");
    here.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    here.write("p/data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min\n");
    here.write("p/data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: min\n");
    here.write("p/submissions/partially_accepted/small.sh", echo_unless("1|5", "n=0"));
    here.write("p/submissions/partially_accepted/full.sh", ECHO);
    here.write("p/submissions/partially_accepted/none.sh", echo_unless("2|4", "exit 1"));
    // Only in the legacy format may a crashing submission also be wrong.
    here.write("p/submissions/run_time_error/both.sh", echo_unless("2) n=0;; 4", "exit 1"));
    let expected = json!({
        "echo.sh": ["accepted", 100.0, true],
        "full.sh": ["accepted", 100.0, false],
        "none.sh": ["crashed", 0.0, false],
        "small.sh": ["accepted", 30.0, true],
        "both.sh": ["wrong-answer", 0.0, true],
    });
    assert_eq!(scores(&here, 1), expected);
}

#[test]
fn a_legacy_grader_gets_the_results_and_its_flags() {
    let here = kattis("type: scoring\nvalidation: custom interactive score\n", &["secret/1", "secret/2"]);
    here.write("p/output_validator/run", scoring_validator("score.txt"));
    here.write("p/submissions/accepted/echo.sh", "read n; echo $n $((n + 2))");
    here.write("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 10\n");
    here.write(
        "p/graders/product/run",
        "p=$1; while read verdict score; do p=$((p * score)); done; echo AC $p",
    );
    assert_eq!(scores(&here, 0), json!({"echo.sh": ["accepted", 120.0, true]}));
    here.write("p/graders/product/run", "echo fine")
        .run("verify p")
        .exits(3)
        .says("on secret, the grader printed \"fine\"");
    here.write("p/submissions/accepted/echo.sh", ECHO).run("verify p").exits(3).says("wrote no score.txt");
}

#[test]
fn groups_of_2025_have_their_aggregation_and_dependencies() {
    let here = kattis(SCORING, &[&CASES[..], &["secret/c/1", "secret/c/2"]].concat());
    here.write("p/output_validator/run", scoring_validator("score_multiplier.txt"));
    here.write("p/data/secret/a/test_group.yaml", "max_score: 20\n");
    here.write(
        "p/data/secret/b/test_group.yaml",
        "max_score: 30\nscore_aggregation: sum\nrequire_pass: secret/a\n",
    );
    here.write("p/data/secret/c/test_group.yaml", "max_score: 50\nscore_aggregation: min\n");
    here.write("p/submissions/other/half.sh", echo_unless("4|6", "n=\"$n 0.5\""));
    here.write("p/submissions/other/no_a.sh", echo_unless("3", "n=0"));
    here.write("p/submissions/other/no_sample.sh", echo_unless("1", "n=0"));
    let rules = "other/half.sh: {score: [60, 70], secret/b: {score: 22.5}}\n'other/no_*': {required: [WA], message: ''}\n";
    here.write("p/submissions/submissions.yaml", rules);
    let expected = json!({
        "echo.sh": ["accepted", 100.0, true],
        "half.sh": ["accepted", 67.5, true],
        "no_a.sh": ["wrong-answer", 50.0, true],
        "no_sample.sh": ["accepted", 100.0, true],
    });
    assert_eq!(scores(&here, 0), expected);

    here.write("p/submissions/other/half.sh", echo_unless("2", "n='2 1'"));
    here.run("verify p --submission half.sh").exits(3).says("a score in a pass-fail group");
    here.write("p/output_validator/run", scoring_validator("score.txt"));
    here.write("p/submissions/other/half.sh", echo_unless("4", "n='4 0.5'"));
    here.run("verify p --submission half.sh").exits(1).says("the score in secret/b is 15.5, not 22.5");
}

#[test]
fn submissions_yaml_replaces_or_adds_to_a_folder_s_rule() {
    let here = kattis("type: interactive\nlimits: {time_limit: 5}\n", &CASES);
    here.write("p/submissions/wrong_answer/both.sh", echo_unless("2) n=0;; 4", "exit 1"));
    let verify = |rules: &str| {
        here.write("p/submissions/submissions.yaml", rules).run("verify p --submission both.sh")
    };
    verify("").exits(1).says("only AC or WA is permitted, but secret/b/1 gets crashed");
    verify("wrong_answer/*: {permitted: [AC, WA, RTE]}").exits(1);
    let lenient = "wrong_answer: {permitted: [AC, WA, RTE]}\n";
    verify(lenient).exits(0);
    verify(&format!("{lenient}'*/{{both,x}}.sh': {{message: not 0, secret/b: {{required: RTE}}}}")).exits(0);
    verify(&format!("{lenient}'*/*.sh': {{secret/*/2: {{required: [RTE]}}}}"))
        .exits(1)
        .says("no case in secret/*/2 gets RTE");
    verify(&format!("{lenient}'*': {{message: Not 0}}")).exits(1).says("never says \"Not 0\"");
    verify(&format!("{lenient}gone.sh: {{required: [WA]}}"))
        .exits(0)
        .says("\"gone.sh\" matches no submission");
    for (rules, cause) in [
        ("accepted: {permited: [AC]}", "did you mean \"permitted\""),
        ("accepted: {permitted: [OK]}", "\"OK\" is not AC"),
        ("accepted: {secret/z: {permitted: [AC]}}", "matches no group and no case"),
        ("accepted: {score: 5}", "only for a problem whose `type` has `scoring`"),
        ("'**': {}", "submissions.yaml:1:"),
    ] {
        verify(rules).exits(2).complains(cause);
    }
    here.run(&format!("record --package p -- sh -c '{ECHO}'")).exits(0);

    here.write(
        "p/submissions/wrong_answer/both.sh",
        format!("# @EXPECTED_RESULTS@: RUN-ERROR\n{}", echo_unless("4", "exit 1")),
    );
    verify("").exits(0);
}

#[test]
fn faulty_or_foreign_settings_of_a_group_are_never_passed_over() {
    let here = kattis(SCORING, &CASES[..3]);
    let verify =
        |settings: &str| here.write("p/data/secret/a/test_group.yaml", settings).run("verify p --case a");
    verify("").exits(2).complains("needs a `max_score`");
    verify("max_score: lots").exits(2).complains("test_group.yaml:1:12");
    verify("max_score: 100\nscore_aggregation: avg").exits(2).complains("unknown score_aggregation \"avg\"");
    verify("max_score: 100\nrequire_pass: secret/z").exits(2).complains("is not an earlier group");
    verify("max_score: 100\non_reject: break").exits(0).says("`on_reject` is ignored");
    here.write("p/data/secret/a/test_group.yaml", "max_score: 120")
        .run("verify p")
        .exits(3)
        .says("secret scores 120");
}

#[test]
fn groups_and_scores_that_the_format_forbids_are_errors() {
    const PASS_FAIL: &str = "problem_format_version: 2025-09\ntype: interactive\n";
    const LEGACY: &str = "validation: custom interactive\n";
    const LEGACY_SCORING: &str = "type: scoring\nvalidation: custom interactive\n";
    let needs_b = "max_score: 0\nrequire_pass: secret/b";
    for (settings, file, text, cause) in [
        (SCORING, "data/secret/c/test_group.yaml", needs_b, "its `score_aggregation` is not `pass-fail`"),
        (
            SCORING,
            "data/secret/test_group.yaml",
            "score_aggregation: pass-fail",
            "since `secret` is `pass-fail`",
        ),
        (SCORING, "data/secret/test_group.yaml", "require_pass: secret/a", "is not an earlier group"),
        (SCORING, "data/secret/a/test_group.yaml", "max_score: 49.5", "a whole number"),
        (SCORING, "data/secret/a/test_group.yaml", "static_validation_score: 5", "needs a static validator"),
        (SCORING, "data/sample/test_group.yaml", "max_score: 0", "only for `secret` and its groups"),
        (SCORING, "data/test_group.yaml", "max_score: 7", "only for `secret` and its groups"),
        (SCORING, "data/secret/a/1.yaml", "max_score: 7", "only for `secret` and its groups"),
        (SCORING, "data/secret/d/test_group.yaml", "max_score: 0", "this group has no test"),
        (SCORING, "data/secret/a/deep/test_group.yaml", "", "directly in data/secret"),
        (SCORING, "data/sample/deep/test_group.yaml", "", "directly in data/secret"),
        (SCORING, "data/secret/d/1.in", "", "d/1.in: data/secret has groups"),
        (SCORING, "data/secret/a/1/2.in", "", "the name of a folder"),
        (SCORING, "data/secret/a/test_group.in", "", "the name of a group's settings file"),
        (PASS_FAIL, "data/secret/a/test_group.yaml", "", "b/1.in: data/secret has groups"),
        (PASS_FAIL, "data/secret/test_group.yaml", "max_score: 100", "whose `type` has `scoring`"),
        (LEGACY, "data/secret/testdata.yaml", "range: 0 100", "`range` needs `type: scoring`"),
        (LEGACY, "data/secret/a/testdata.yaml", "accept_score: 5", "`accept_score` needs `type: scoring`"),
        (LEGACY, "data/testdata.yaml", "grading: custom", "only with `type: scoring`"),
        (LEGACY, "submissions/partially_accepted/a.sh", ECHO, "this folder needs `type: scoring`"),
        (LEGACY, "problem.yaml", "validation: custom interactive score", "needs `type: scoring`"),
        (LEGACY_SCORING, "data/secret/testdata.yaml", "grader_flags: ignore_sample", "only in data/testdata"),
    ] {
        let here = kattis(settings, &["sample/1", "secret/a/1", "secret/b/1", "secret/c/1"]);
        if settings == SCORING {
            here.write("p/data/secret/a/test_group.yaml", "max_score: 50")
                .write("p/data/secret/b/test_group.yaml", "max_score: 50\nscore_aggregation: sum")
                .write("p/data/secret/c/test_group.yaml", "max_score: 0\nrequire_pass: [sample, secret/a]");
        }
        here.run("verify p --submission echo.sh --strict").exits(0);
        here.write(&format!("p/{file}"), text).run("verify p").exits(2).complains(cause);
    }
}

#[test]
fn tests_and_keys_that_have_no_effect_are_named() {
    let here = kattis("validation: custom interactive\n", &["secret/1", "extra/1", "invalid_input/1"]);
    here.write("p/data/secret/gone/testdata.yaml", "on_rejet: continue");
    let output = here.run("verify p --case 1").exits(0).says("data/extra/1.in is not run");
    output.says("secret/gone has no test").says("did you mean \"on_reject\"").never_says("invalid_input");
}

#[test]
fn a_validator_keeps_to_one_kind_of_score_file_over_all_submissions() {
    let here = kattis(SCORING, &["secret/1"]);
    here.write("p/output_validator/run", "read file number; echo $number > $3/$file; exit 42");
    here.write("p/submissions/accepted/echo.sh", "echo score.txt 100");
    here.write("p/submissions/accepted/other.sh", "echo score.txt 100").run("verify p --case 1").exits(0);
    here.write("p/submissions/accepted/other.sh", "echo score_multiplier.txt 1");
    here.run("verify p --case 1").exits(3).says("must keep to one of the two");
}

#[test]
fn a_submission_that_fails_can_t_score_above_the_maximum_either() {
    let here = kattis(SCORING, &["secret/a/1", "secret/b/1"]);
    here.write("p/data/secret/a/test_group.yaml", "max_score: 120")
        .write("p/data/secret/b/test_group.yaml", "max_score: 1");
    here.write("p/submissions/wrong_answer/b.sh", echo_unless("2", "n=0"));
    here.run("verify p --submission b.sh").exits(3).says("secret scores 120");
}

#[test]
fn comments_hold_in_any_letter_case_and_passing_every_test_need_not_be_the_best_score() {
    let here = kattis("type: scoring\nvalidation: custom interactive score\n", &["secret/a/1"]);
    here.write("p/data/testdata.yaml", "range: 0 100")
        .write("p/output_validator/run", scoring_validator("score.txt"));
    here.write("p/submissions/accepted/echo.sh", "read n; echo $n 100");
    let verify = |name: &str, comment: &str| {
        here.write(&format!("p/submissions/{name}"), format!("# {comment}\nread n; echo $n 50"))
            .run(&format!("verify p --strict --submission {name}"))
    };
    verify("partially_accepted/a.sh", "@expected_grades@ ac").exits(0);
    verify("partially_accepted/a.sh", "@expected_grades@ wa").exits(1).says("no case in secret/a gets WA");
    verify("partially_accepted/a.sh", "@Expected_Score@: 60").exits(1).says("the score is 50, not 60");
    verify("mixed/b.sh", "@expected_results@: correct\n# @expected_score@: 50").exits(0);
    verify("mixed/b.sh", "@expected_results@ : timelimit").exits(1).says("no case gets TLE");
    verify("accepted/c.sh", "").exits(1).says("is accepted, but scores 50 and not 100");
}

#[test]
fn cases_come_in_the_order_of_their_names() {
    let here =
        kattis("type: interactive\n", &["secret/a-b", "secret/a", "secret/2", "secret/10", "sample/z"]);
    let runs = here.run("record --package p --json").exits(0).json_lines();
    let names: Vec<_> = runs.iter().map(|run| run["case"].as_str().unwrap()).collect();
    assert_eq!(names, ["sample/z", "secret/10", "secret/2", "secret/a", "secret/a-b"]);
}

#[test]
fn a_case_s_arguments_and_files_reach_the_solver_and_its_replay() {
    let here = kattis("type: interactive\nlimits: {time_limit: 5}\n", &["secret/1", "secret/2"]);
    here.write("p/data/secret/test_group.yaml", "args: [own]\n")
        .write("p/data/secret/2.yaml", "args: [cat, number]\n");
    here.write("p/data/secret/2.files/number", "2\n").write("p/include/default/library", "own() { echo 1; }");
    here.write("p/submissions/accepted/echo.sh", ". ./library; read n; \"$@\"").run("verify p").exits(0);
    here.write("mine.sh", "own() { echo 1; }; read n; \"$@\"")
        .run("record --package p -- sh mine.sh")
        .exits(0);

    let output = here.write("p/data/secret/2.files/number", "7\n").run("verify p").exits(1);
    here.run(&replay_command(&output)).exits(1).says("not 7");
}

#[test]
fn included_drivers_and_entry_points_start_a_program() {
    if !has("python3") || !has("g++") {
        return;
    }
    let here = kattis("type: interactive\nconstants: {zero: 0}\nlimits: {time_limit: 9}\n", &["secret/1"]);
    here.write("p/include/cpp/driver.cpp", "#include <cstdio>\nint f(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n) + {{zero}}); }");
    here.write("p/submissions/accepted/f.cpp", "int f(int n) { return n; }");
    here.write("p/include/python3/__main__.py", "import f\nprint(f.f(input()))");
    here.write("p/include/default/name.py", "").write("p/include/default/__main__.py", "exit(1)");
    here.write("p/submissions/accepted/f.py", "import name\ndef f(n): return n");
    here.write("p/submissions/accepted/own/f.py", "f = None")
        .write("p/submissions/accepted/own/go.py", "print(input())");
    here.write("p/submissions/submissions.yaml", "accepted/own: {entrypoint: go.py}\n");
    here.run("verify p --case 1").exits(0).says("4 of 4 submissions as expected");
    here.write("f.py", "def f(n): return n").run("record --package p --solver f.py").exits(0);
}

#[test]
fn a_multi_pass_problem_need_not_be_interactive() {
    let here = kattis(
        "problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 20}\n",
        &["secret/1"],
    );
    // Far more than a pipe holds goes both ways, and the second input is the first output, reversed.
    here.write("p/data/secret/1.in", (0..30_000).map(|n| format!("{n}\n")).collect::<String>());
    let validator = "cat > $3/said; cmp -s $1 $3/said || exit 43\n\
                     [ -e $3/second ] || { touch $3/second; sort -rn $3/said > $3/nextpass.in; }; exit 42";
    here.write("p/output_validator/run", validator).write("p/submissions/accepted/echo.sh", "cat");
    here.write("p/submissions/wrong_answer/sorts.sh", "sort -n")
        .write("p/submissions/run_time_error/dies.sh", "exit 4");
    let expected = json!({"echo.sh": ["accepted", null, true], "dies.sh": ["crashed", null, true], "sorts.sh": ["wrong-answer", null, true]});
    assert_eq!(scores(&here, 0), expected);
    here.run("record --package p -o out").exits(0);
    here.run("replay out/secret/1.ron --strict -- cat").exits(0).says("accepted");
}

#[test]
fn a_solver_that_closes_its_output_and_then_crashes_has_crashed() {
    let here = kattis("type: interactive\nlimits: {time_limit: 5}\n", &["secret/1"]);
    here.write("p/submissions/run_time_error/closes.sh", "exec >&-; sleep 0.5; exit 1");
    here.run("verify p --submission closes.sh").exits(0).says("crashed");
}

#[test]
fn a_package_with_no_secret_test_does_not_pass() {
    for settings in ["type: interactive\n", "validation: custom interactive\n", SCORING] {
        let here = kattis(settings, &["sample/1"]);
        here.run("verify p").exits(2).complains("data/secret has no test");
        here.run("record --package p").exits(0).complains("data/secret has no test");
        here.write("p/generators/generators.yaml", "").run("verify p").exits(2).complains("`bt generate`");
    }
}

#[test]
fn a_jury_that_fails_on_every_submission_is_told_once() {
    let here = kattis("type: interactive\nlimits: {time_limit: 5}\n", &["secret/1"]);
    here.write("p/output_validator/run", "exit 1");
    for name in ["a", "b", "c", "d"] {
        here.write(&format!("p/submissions/accepted/{name}.sh"), ECHO);
    }
    here.run("verify p").exits(3).says("it fails on 2 more submissions");
}

#[test]
fn the_jury_gets_its_validation_time() {
    let here = kattis("type: interactive\nlimits: {time_limit: 1, validation_time: 0.3}\n", &["secret/1"]);
    here.write("p/output_validator/run", format!("sleep 100\n{ECHO_VALIDATOR}"));
    let (code, cause) = if cfg!(linux_path) { (3, "for 0.3 s") } else { (1, "so it may hang") };
    let output = here.run("verify p --json").exits(code).says(cause);
    assert_eq!(summary(&output)["mutations"], json!(null));
}

#[test]
fn stress_takes_its_jury_from_the_package() {
    let here = kattis("type: interactive\nlimits: {time_limit: 5}\n", &["secret/1"]);
    here.write("p/submissions/wrong_answer/three.sh", echo_unless("3", "n=0"))
        .write("gen.sh", "echo $(($1 % 5))");
    here.run("stress --package p").exits(2).complains("give --generator");
    here.run("stress --package p --generator gen.sh --runs 20").exits(0);
    let output =
        here.run("stress --package p --generator gen.sh --runs 40 --solver three.sh --json").exits(1);
    assert!(here.read("p-failure.ron").contains("not 0"));
    let again = output.stdout.split('"').find_map(|text| text.strip_prefix("toolkit ")).unwrap();
    here.run(again).exits(1).says("not 0");
}

#[test]
fn a_script_as_windows_saves_it_runs_and_gets_its_constants() {
    let here = kattis("type: interactive\nconstants: {right: 42}\nlimits: {time_limit: 9}\n", &["secret/1"]);
    let script = b"\xef\xbb\xbf#!/bin/sh\r\n# Jos\xe9\r\necho 1; read n; [ \"$n\" = 1 ] && exit {{right}}\r\nexit 43\r\n";
    here.write("p/output_validator/run", script).run("verify p").exits(0).says("1 of 1");
}

#[test]
fn a_slip_in_the_settings_does_not_pass_unseen() {
    for (settings, warning) in [
        ("type: interactive scorng\n", "unknown type \"scorng\"; did you mean \"scoring\"?"),
        ("type: interactive\nlimit: {memory: 1}\n", "unknown key \"limit\"; did you mean \"limits\"?"),
        ("type: interactive\nlimits:\nmemory: 1\n", "\"memory\" is ignored"),
    ] {
        kattis(settings, &["secret/1"]).run("verify p").exits(0).says(warning);
    }
    let here = kattis("---\ntype: interactive\nour_own_key: 1\n---\n", &["secret/1"]);
    here.run("verify p").exits(0).never_says("problem.yaml");
    here.write("p/problem.yaml", "type: interactive\n---\nlimits: {memory: 1}\n");
    here.run("verify p").exits(2).complains("problem.yaml:3").complains("`---` above");
    here.write("p/problem.yaml", "type: interactive\n").write("p/data/secret/test_group.yaml", "a\0\0\0");
    here.run("verify p").exits(2).complains("test_group.yaml: line 1 has a NUL byte");
}

#[test]
fn settings_are_read_in_any_usual_spelling() {
    let here = kattis("type: interactive\n", &["sample/1", "secret/1"]);
    here.write("p/submissions/accepted/z.sh", "# z\nread n; echo $n");
    here.write("p/submissions/submissions.yaml", "accepted/z.sh: {model_solution: True}\n");
    here.run("record --package p -o runs --json").exits(0).says("z.sh");
    here.write("p/submissions/wrong_answer/a.sh", "# @EXPECTED_RESULTS@:\tTIMELIMIT\necho 0");
    here.write("p/data/sample/1.interaction", "<1\n1\n");
    here.run("verify p").exits(3).says("1.interaction:2: a line starts with");
}
