//! `record --package`, on small packages that each test lays out.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, has};

/// Says the input, and wants the answer file's line back. Its message is its arguments.
const VALIDATOR: &str = r#"input=$1 answer=$2 feedback=$3; shift 3
cat "$input"; read -r line
echo "flags:" "$@" > "${feedback}judgemessage.txt"
[ "$line" = "$(cat "$answer")" ] || exit 43
echo 0.5 > "${feedback}score.txt"; exit 42
"#;
const ECHO: &str = "-- sh -c 'read line; echo $line'";

fn package(settings: &str) -> Sandbox {
    let here = Sandbox::new();
    here.write("p/problem.yaml", settings);
    for (name, line) in [("sample/1", "1\n"), ("secret/big/n.2", "2\n")] {
        here.write(&format!("p/data/{name}.in"), line).write(&format!("p/data/{name}.ans"), line);
    }
    here
}

fn column(output: &Output, key: &str) -> Value {
    output.json_lines().iter().map(|object| object[key].clone()).collect()
}

#[test]
fn a_legacy_package_is_recorded_and_replays_without_it() {
    let here = package("name: Echo\nvalidation: custom interactive score\nvalidator_flags: all\n");
    here.write("p/output_validators/echo/build", "cp src/validate.sh run\n");
    here.write("p/output_validators/echo/src/validate.sh", VALIDATOR);
    here.write("p/data/secret/testdata.yaml", "output_validator_flags: group 2\n");
    here.write("p/data/sample/2.interaction", "<1\n>1\n").write("p/data/secret/wrong.ans", "9\n");
    std::os::unix::fs::symlink("../sample/1.in", here.path("p/data/secret/wrong.in")).unwrap();

    let output = here.run(&format!("record --package p -o out --json {ECHO}")).exits(1);
    assert_eq!(column(&output, "case"), json!(["sample/1", "secret/big/n.2", "secret/wrong"]));
    assert_eq!(column(&output, "verdict"), json!(["accepted", "accepted", "wrong-answer"]));
    assert_eq!(column(&output, "score"), json!([0.5, 0.5, null]));
    assert_eq!(column(&output, "message"), json!(["flags: all", "flags: all group 2", "flags: all group 2"]));
    assert!(!here.path("p/output_validators/echo/run").exists());

    let table = here.run(&format!("record --package p/ --jobs 1 {ECHO}")).exits(1);
    let table = table.says("p: 3 cases: 2 accepted, 1 wrong-answer").says("no .in file: sample/2");
    table.says("first failure: p-transcripts/secret/wrong.ron");
    assert_eq!(here.read("out/secret/big/n.2.ron"), here.read("p-transcripts/secret/big/n.2.ron"));

    std::fs::remove_dir_all(here.path("p")).unwrap();
    here.run(&format!("replay out/secret/big/n.2.ron --strict {ECHO}")).exits(0).says("accepted");
}

#[test]
fn a_current_package_has_constants_and_arguments_by_group_and_case() {
    let here = package("problem_format_version: 2025-09\ntype: [scoring, interactive]\nconstants:\n\tk: 5\n");
    here.write("p/output_validator/run", VALIDATOR.replace("flags:", "{{k}}:"));
    here.write("p/data/secret/test_group.yaml", "output_validator_args: [\"{{k}}\", 1e-6]\n");
    here.write("p/data/secret/big/own.in", "3\n").write("p/data/secret/big/own.ans", "3\n");
    here.write("p/data/secret/big/own.yaml", "output_validator_args:\n  - mine\n");
    let output = here.run(&format!("record --package p --json {ECHO}")).exits(0);
    assert_eq!(column(&output, "message"), json!(["5:", "5: 5 1e-6", "5: mine"]));
}

#[test]
fn a_validator_of_several_files_is_built_and_a_submission_is_the_default_solver() {
    if !has("g++") || !has("python3") {
        return;
    }
    let here = package("validation: custom interactive\n");
    let main = "#include <cstdio>\n#include \"lib/judge.h\"\n\
                int main() { int x; std::puts(\"4\"); std::fflush(stdout); return judge(std::scanf(\"%d\", &x) * x); }";
    here.write("p/output_validators/v/v.cpp", main)
        .write("p/output_validators/v/lib/judge.h", "int judge(int);");
    here.write("p/output_validators/v/lib/judge.cc", "int judge(int x) { return x == 4 ? 42 : 43; }");
    here.write("p/submissions/accepted/echo/__main__.py", "import say")
        .write("p/submissions/accepted/echo/say.py", "print(input())");
    here.write("p/submissions/wrong_answer/five.py", "input(); print(5)");
    here.run("record --package p").exits(0).says("2 accepted").says("solver: submissions/accepted/echo");
    here.run("record --package p --solver wrong_answer/five.py").exits(1).says("2 wrong-answer");
}

#[test]
fn passes_are_capped_by_the_package() {
    let count_to_three =
        r#"n=$(cat "$1"); echo $n; read line; [ $n -lt 3 ] && echo $((n + 1)) > "$3/nextpass.in"; exit 42"#;
    let here = package("type: [interactive, multi-pass]\n");
    here.write("p/output_validator/run", count_to_three);
    let output = here.run(&format!("record --package p -o out --json {ECHO}")).exits(3);
    assert_eq!(column(&output, "verdict"), json!(["jury-error", "accepted"]));
    here.write("p/problem.yaml", "type: [interactive, multi-pass]\nlimits: {validation_passes: 3}\n");
    here.run(&format!("record --package p -o out {ECHO}")).exits(0);
    assert_eq!(here.run("export out/sample/1.ron").stdout, "<1\n>1\n---\n<2\n>2\n---\n<3\n>3\n");
}

#[test]
fn the_package_s_time_limit_holds_unless_the_command_line_has_one() {
    let here = package("type: interactive\nlimits:\n  time_limit: 0.1\n");
    here.write("p/output_validator/run", VALIDATOR);
    let slow = "-- sh -c 'read line; sleep 3; echo $line'";
    here.run(&format!("record --package p {slow}")).exits(1).says("2 time-limit");
    here.run(&format!("record --package p --time-limit 60 {slow}")).exits(0);
}

#[test]
fn a_broken_package_is_refused_with_the_cause() {
    let here = package("type: interactive\n");
    let record = || here.run(&format!("record --package p {ECHO}")).exits(2);
    record().complains("no output_validator");
    here.write("p/output_validators/a/run", VALIDATOR).write("p/output_validators/b/run", VALIDATOR);
    record().complains("one validator");
    here.write("p/output_validator/build", "echo no compiler here >&2; exit 1");
    record().complains("`build` failed").complains("no compiler here");
    let laughs = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
    for (settings, cause) in [
        ("", "the file is empty"),
        ("name: A\ntype: pass-fail\n", "problem.yaml:2:7"),
        ("type: [interactive,", "cut off"),
        ("type: “interactive”\n", "curly quotes"),
        ("problem_format_version: 2031-01\ntype: interactive\n", "newer than 2025-09"),
        ("type: interactive\n<<<<<<< HEAD\n", "merge conflict"),
        ("type: interactive\ntype: scoring\n", "given twice"),
        ("type: interactive\nlimits:\n  time_limit: soon\n", "problem.yaml:3:15"),
        (&format!("a: {}", "[".repeat(100)), "nested deeper"),
        (&format!("a0: &a0 x\n{}", laughs.collect::<String>()), "not interactive"),
    ] {
        here.write("p/problem.yaml", settings);
        record().complains(cause);
    }
    here.write("p/problem.yaml", "type: interactive\n").write("p/.timelimit", "1,5\n");
    record().complains(".timelimit: the time limit \"1,5\"");
    here.run("record --package p/data").exits(2).complains("no problem.yaml");
    assert!(!here.path("p-transcripts").exists());
}

#[test]
fn a_folder_that_two_groups_share_runs_in_both() {
    let here = package("type: interactive\n");
    here.write("p/output_validator/run", format!("#!/bin/sh\n{VALIDATOR}").replace('\n', "\r\n"));
    here.shell("cd p/data/secret && ln -s big linked && ln -s .. big/loop").exits(0);
    let output = here.run(&format!("record --package p --json {ECHO}")).exits(0);
    assert_eq!(column(&output, "case"), json!(["sample/1", "secret/big/n.2", "secret/linked/n.2"]));

    let doubling = "mkdir d0; for i in $(seq 30); do mkdir d$i; ln -s ../d$((i-1)) d$i/a; ln -s ../d$((i-1)) d$i/b; done";
    here.shell(&format!("{doubling}; toolkit check d30")).exits(2).complains("links lead to this folder");
}

#[test]
fn a_recording_is_judged_again_with_its_passes_and_a_note_of_its_arguments() {
    let thrice =
        r#"n=$(cat "$1"); echo $n; read line; [ $n -lt 3 ] && echo $((n + 1)) > "$3/nextpass.in"; exit 42"#;
    let here =
        package("type: [interactive, multi-pass]\nlimits: {validation_passes: 3}\nvalidator_flags: a 1\n");
    here.write("p/output_validator/run", thrice).run(&format!("record --package p -o out {ECHO}")).exits(0);
    let check = "check out/sample/1.ron --interactor 'sh p/output_validator/run'";
    here.run(check).exits(0).says("had the arguments \"a 1\"");
    here.run(&format!("{check} --interactor-arg a --interactor-arg 1"))
        .exits(0)
        .never_says("had the arguments");
    here.run(&format!("{check} --passes 2")).exits(3);
    here.run("check out --interactor p/output_validator").exits(2).complains("this is a folder");
}

#[test]
fn the_first_failure_is_told_in_full() {
    let here = package("type: interactive\n");
    here.write("p/output_validator/run", VALIDATOR);
    here.run("record --package p -- sh -c 'echo last words >&2; exit 9'").exits(1).says("last words");
    here.write("p/output_validator/run", "echo 'the input is malformed' > \"$3/judgeerror.txt\"; exit 1");
    here.run(&format!("record --package p {ECHO}")).exits(3).says("43: the input is malformed");
    here.run(&format!("record --package p --interactor-arg x {ECHO}"))
        .exits(2)
        .complains("cannot be used with");
}

#[test]
fn the_file_that_uses_the_others_starts_a_program() {
    if !has("python3") {
        return;
    }
    let here = package("type: interactive\nconstants: {k: 5}\n");
    here.write("p/output_validator/a_util.py", "GOOD = 42\nif __name__ == '__main__':\n    exit(1)\n");
    here.write("p/output_validator/guess.py", "import a_util\nexit(a_util.GOOD if input() == '5' else 43)\n");
    here.write("p/submissions/accepted/a.py", "print 5").write("p/submissions/accepted/b.py", "print({{k}})");
    for solver in ["", "--solver p/submissions/accepted/b.py"] {
        here.run(&format!("record --package p {solver}")).exits(0).says("accepted/b.py");
    }
}
