//! CMS managers, alone and in a task's folder.

use serde_json::json;

use crate::support::{Sandbox, has};
use crate::verify::{ECHO, echo_unless, listing, replay_command, summary, table, workshop};

/// Says the test, and wants it back. A second word from the solver is its score.
const MANAGER: &str = r#"read -r n; exec 4> "$2" 3< "$1"; cat input.txt >&4; read -r said score <&3
if [ "$said" = "$n" ]; then echo "${score:-1}"; echo translate:success >&2; else echo 0; echo "not $said" >&2; fi"#;
/// The first process's reply goes to the second.
const RELAY_RACE: &str = r#"exec 4> "$2" 3< "$1" 6> "$4" 5< "$3"; cat >&4; read -r a <&3; echo "$a" >&6; read -r b <&5
[ "$b" = "7 0 1" ] && echo 1 || echo 0"#;
const RECORD: &str = "record --protocol cms --interactor 'sh manager' --input in -o run.ron";

fn alone(manager: &str) -> Sandbox {
    let here = workshop();
    here.write("manager", manager).write("in", "7\n");
    here
}

#[test]
fn a_manager_s_score_and_message_are_the_result() {
    let here = alone(MANAGER);
    let record = |solver: &str| here.write("s", solver).run(&format!("{RECORD} --json -- sh s"));
    record(ECHO).exits(0).has(json!({"verdict": "accepted", "score": 1.0, "message": "Output is correct"}));
    assert_eq!(here.run("export run.ron").stdout, "<7\n>7\n");
    here.run("replay run.ron --strict -- sh s").exits(0);
    here.run("check run.ron --interactor 'sh manager'").exits(0).says("accepted");
    record("read n; echo $n 0.25").exits(0).has(json!({"verdict": "accepted", "score": 0.25}));
    record("echo 8").exits(1).has(json!({"verdict": "wrong-answer", "score": 0.0, "message": "not 8"}));
    record("").exits(1).has(json!({"verdict": "wrong-answer"}));
    record("read n; echo $n; exit 3").exits(1).has(json!({"verdict": "crashed", "score": null}));
    record("read n; echo $n much").exits(3).says("not a score");
    // As in CMS, a manager's failure comes even before the solver's.
    here.write("manager", "exit 1");
    record("exit 3").exits(3).says("must exit with 0");
}

#[test]
fn a_check_does_not_speak_before_a_manager_that_pauses() {
    let here = alone(&MANAGER.replace("cat input.txt", "sleep 0.05; cat input.txt"));
    here.run(&format!("{RECORD} -- sh -c 'read n; echo $n'")).exits(0);
    here.run("check run.ron --interactor 'sh manager'").exits(0).says("accepted (0 queries)");
}

#[test]
fn several_processes_get_their_index_and_are_stored_as_passes() {
    let here = alone(RELAY_RACE);
    here.write("std", "read -r n; echo $n $1").write("fifo", "exec < $1 > $2; read -r n; echo $n $3");
    for (solver, flags) in [("std", ""), ("fifo", "--user-io fifo_io")] {
        here.run(&format!("{RECORD} --processes 2 {flags} -- sh {solver}")).exits(0).never_says("opposite");
        assert_eq!(here.run("export run.ron").stdout, "<7\n>7 0\n---\n<7 0\n>7 0 1\n");
        here.run(&format!("replay run.ron --strict --interactor 'sh manager' {flags} -- sh {solver}"))
            .exits(0);
    }
    here.run("check run.ron --interactor 'sh manager'").exits(0);
    here.run("replay run.ron -- sh std").says("no process number");
    here.write("toolkit.ron", r#"(interactors: {"race": (command: "sh manager", protocol: "cms", processes: 2, user_io: "fifo_io")})"#);
    here.run("record race --input in -o run.ron -- sh fifo").exits(0);
    here.run("record --interactor 'sh manager' --processes 2 -- sh std")
        .exits(2)
        .complains("need --protocol cms");
}

#[test]
fn fifos_carry_any_bytes_either_way_round_and_an_end_of_file() {
    let bytes: Vec<u8> = (0..400_000_u32).map(|n| (n * 7 % 251) as u8).collect();
    for (manager_s, solver_s) in [("4> $2 3< $1", "< $1 > $2"), ("4> $1 3< $2", "< $2 > $1")] {
        let here = alone(&format!(
            "exec {manager_s}; cat input.txt >&4 & exec 4>&-; cmp -s - input.txt <&3 && echo 1 || echo 0"
        ));
        here.write("s", format!("echo chatter; exec {solver_s}; cat"));
        here.write("in", &bytes)
            .run(&format!("{RECORD} --user-io fifo_io -- sh s"))
            .exits(0)
            .never_says("opposite");
        here.run("check run.ron --interactor 'sh manager' --json").has(json!({"verdict": "accepted"}));
    }
}

#[test]
#[cfg(linux_path)]
fn what_only_opening_and_closing_show_is_seen() {
    let here = alone("exec 4> $2 3< $1; exec 4>&-; read -r n <&3; echo $n");
    here.run(&format!("{RECORD} -- sh -c 'cat; echo 1'")).exits(0).never_says("opposite");
    here.write("manager", "exec 3< $1 4> $2; read -r n <&3; echo $n");
    here.run(&format!("{RECORD} -- echo 1")).says("open their two FIFOs in opposite orders");
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_is_on_all_processes_together() {
    let here = alone(RELAY_RACE);
    let burn = "i=$1; while read -r s < /proc/$$/stat; set -- $s; [ $((${14} + ${15})) -lt 20 ]; do :; done; read -r n; echo $n $i";
    here.write("s", burn)
        .run(&format!("{RECORD} --processes 2 --time-limit 0.3 -- sh s"))
        .exits(1)
        .says("time-limit");
    here.run(&format!("{RECORD} --processes 2 --time-limit 0.1 -- sh -c 'read a; read b'"))
        .exits(1)
        .says("may not flush");
}

#[test]
fn a_stub_is_built_with_the_solution() {
    if !has("g++") {
        return;
    }
    let here = task();
    let stub = "#include <cstdio>\n#include \"echo.h\"\nint main(int, char** argv) { FILE* in = fopen(argv[1], \"r\");\n\
                FILE* out = fopen(argv[2], \"w\"); int n; fscanf(in, \"%d\", &n); fprintf(out, \"%d\\n\", echo(n)); }";
    let solution = "#include \"echo.h\"\n#if defined(EVAL) && !defined(ONLINE_JUDGE)\nint echo(int n) { return n; }\n#endif";
    std::fs::remove_file(here.path("p/sol/solution.sh")).unwrap();
    here.write("p/sol/stub.cpp", stub)
        .write("p/sol/echo.h", "int echo(int);")
        .write("p/sol/solution.cpp", solution);
    here.run("verify p --strict").exits(0).says("1 of 1 submission as expected");
    here.write("mine.cpp", solution).run("record --package p --solver mine.cpp").exits(0);
    here.write("manager", MANAGER).write("in", "7\n");
    here.run(&format!("{RECORD} --solver mine.cpp --stub p/sol/stub.cpp")).exits(0);
}

fn task() -> Sandbox {
    let here = workshop();
    here.write("p/task.yaml", "name: echo\ntime_limit: 5\nmemory_limit: 256\n")
        .write("p/check/manager.sh", MANAGER);
    here.write(
        "p/gen/GEN",
        "# four tests\n#ST: 40\n#STNAME: small\n1\n2 # two\n\n#ST: 60\n#STNAME: large\n#COPY: three\n4\n",
    );
    here.write("p/gen/generator.sh", "echo $1").write("p/three", "3\n").write("p/sol/solution.sh", ECHO);
    here
}

#[test]
fn subtasks_add_up_and_comments_are_checked() {
    let here = task();
    let add = |name: &str, checks: &str, code: String| {
        here.write(&format!("p/sol/{name}"), format!("{checks}\n{code}"))
    };
    add(
        "half.sh",
        "# @check-accepted: small\n# @check-partial-score: l*",
        echo_unless("3|4", "n=\"$n 0.5\""),
    );
    add(
        "wrong.sh",
        "# @check-wrong-answer: small\n# @check-zero: small large",
        echo_unless("1) n=0;; 4", "exit 1"),
    );
    add("free.sh", "", echo_unless("1", "n=0"));
    let before = listing(&here);
    let scores = || table(&here.run("verify p --json --case 00").exits(0), &["score"]);
    assert_eq!(
        scores(),
        json!({"free.sh": [60.0], "half.sh": [70.0], "solution.sh": [100.0], "wrong.sh": [0.0]})
    );
    assert_eq!(listing(&here), before);

    let settings = here.read("p/task.yaml");
    for (parameters, half) in [
        ("GroupMul\nscore_type_parameters: [[40, 2], [60, 2]]", 55.0),
        ("GroupMin\nscore_type_parameters: [[10, '00[01]'], [90, ['002', '003']]]", 55.0),
    ] {
        here.write("p/task.yaml", format!("{settings}n_input: 4\nscore_type: {parameters}\n"));
        assert_eq!(scores()["half.sh"], json!([half]));
    }
    here.write("p/task.yaml", settings);

    add("half.sh", "# @check-accepted: *", echo_unless("4", "n='4 0.5'"));
    let output =
        here.run("verify p --submission half.sh").exits(1).says("in large, but 003 gets a partial score");
    here.run(&format!("{} --json", replay_command(&output))).has(json!({"score": 0.5}));
    add("half.sh", "# @check-accepted: tiny", ECHO.to_owned());
    here.run("verify p").exits(2).complains("\"tiny\" matches no subtask").complains("half.sh:1:3");
}

#[test]
fn every_solution_gets_the_points_of_a_subtask_with_no_test() {
    let here = task();
    here.write("p/sol/no_1.sh", format!("# @check-wrong-answer: *\n{}", echo_unless("1", "n=0")));
    here.write("p/gen/GEN", "#ST: 0\n#ST: 100\n1\n").run("verify p").exits(0).never_says("has no test");
    here.write("p/gen/GEN", "#ST: 30\n#ST: 70\n1\n");
    let output = here.run("verify p --json").exits(0).says("every solution gets its 30 points");
    assert_eq!(table(&output, &["score"])["no_1.sh"], json!([30.0]));
}

#[test]
fn stored_inputs_share_the_points_and_a_dependency_adds_its_tests() {
    let here = task();
    here.write("p/sol/no_1.sh", echo_unless("1", "n=0"));
    here.write("p/gen/GEN", "#ST: 40\n#STNAME: small\n1\n#ST: 60\n#STDEP: small\n2\n");
    assert_eq!(table(&here.run("verify p --json").exits(0), &["score"])["no_1.sh"], json!([0.0]));
    std::fs::remove_dir_all(here.path("p/gen")).unwrap();
    here.run("verify p").exits(2).complains("has no test");
    for index in 0..4 {
        here.write(&format!("p/input/input{index}.txt"), format!("{index}\n"));
    }
    assert_eq!(table(&here.run("verify p --json").exits(0), &["score"])["no_1.sh"], json!([75.0]));
    std::fs::remove_dir_all(here.path("p/check")).unwrap();
    here.run("verify p").exits(2).complains("not interactive");
}

#[test]
fn a_manager_that_a_bad_solver_breaks_is_reported() {
    let here = task();
    assert_eq!(summary(&here.run("verify p --json").exits(0))["weaknesses"], json!([]));
    here.write("p/check/manager.sh", MANAGER.replace("<&3\n", "<&3 || exit 1\n"));
    let output = here.run("verify p --strict").exits(3).says("crash: an end before the solver's line 1");
    here.run(&replay_command(&output)).exits(3).says("must exit with 0");
}

#[test]
fn a_backup_is_no_manager_and_a_mistyped_directive_is_pointed_out() {
    let here = task();
    here.write("p/check/manager.bak", "").run("verify p").exits(0).never_says("only a comment");
    let list = here.read("p/gen/GEN");
    for slip in ["#COPY three", "#copy: three"] {
        here.write("p/gen/GEN", list.replace("#COPY: three", slip));
        here.run("verify p").exits(0).says(&format!("\"{slip}\" is only a comment"));
    }
}
