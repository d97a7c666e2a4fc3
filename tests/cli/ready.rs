//! A green `verify` means that a real judge would find nothing either.

use serde_json::json;

use crate::browser::Browser;
use crate::support::{Sandbox, has};
use crate::verify::{ECHO, ECHO_VALIDATOR, echo_unless, kattis, plain, summary, table, workshop};

#[test]
fn a_test_that_its_own_validator_rejects_fails_the_package() {
    let here = plain();
    here.run("verify p").exits(0).says("not checked: the inputs");
    here.write("p/input_validators/small/run", "read n; [ $n -le ${1:-3} ] && exit 42; exit 43");
    here.run("verify p").exits(0).says("accepts every case").never_says("not checked: the inputs");
    here.write("p/data/secret/test_group.yaml", "input_validator_args: [\"2\"]\n");
    here.run("verify p").exits(3).says("rejects secret/2");
}

#[test]
fn nothing_that_was_not_run_is_green() {
    let here = plain();
    here.run("verify p --shard 2/2").exits(2).complains("shard 2/2");
    std::fs::remove_file(here.path("p/submissions/accepted/echo.sh")).unwrap();
    here.write("p/submissions/accepted/echo.hs", "").run("verify p").exits(4).says("not checked");
}

#[test]
fn an_interactor_that_accepts_silence_is_at_fault() {
    let here = plain();
    let lax = "read n < $1; echo $n; read -r line || exit 42; [ \"$line\" = $n ] && exit 42; exit 43";
    here.write("p/output_validator/run", lax).run("verify p").exits(3).says("wrongly accepted");
}

#[test]
fn rules_do_not_hide_an_interactor_that_accepts_what_they_forbid() {
    let here = plain();
    here.write("p/submissions/wrong_answer/big.sh", "read n; echo 99");
    here.write("p/output_validator/run", "read n < $1; echo $n; read -r line && exit 42; exit 43");
    here.write("rules.ron", r#"(opening: "n:1..9", answer: "m:1..n")"#);
    here.run("verify p --rules rules.ron --submission big.sh").exits(3);
}

#[test]
fn what_would_change_a_verdict_is_followed_or_refused_by_name() {
    let here = plain();
    here.write("p/static_validator/run", "exit 42").run("verify p").exits(2).complains("static validator");
    kattis("type: submit-answer\n", &["secret/1"]).run("verify p").exits(2).complains("submit-answer");

    let here = plain();
    here.write("p/submissions/accepted/old (copy).sh", "echo 0").run("verify p").exits(0).says("is ignored");

    let here = kattis(
        "type: scoring\nvalidation: custom interactive score\nlimits: {time_limit: 1}\n",
        &["secret/1"],
    );
    here.write("p/output_validator/run", format!("echo 7 > $3/score.txt\n{ECHO_VALIDATOR}"));
    for (score, code) in [(7, 0), (8, 1)] {
        here.write("p/submissions/accepted/echo.sh", format!("# @EXPECTED_SCORE@: {score}\n{ECHO}"));
        here.run("verify p").exits(code);
    }
}

#[test]
fn no_file_is_carried_between_passes() {
    let here = kattis("type: [interactive, multi-pass]\nlimits: {time_limit: 2}\n", &["secret/1"]);
    let twice = "read n < $1; echo $n; read -r line; [ \"$line\" = clean ] || exit 43\n\
                 [ $n = 1 ] && echo 2 > $3/nextpass.in; exit 42";
    here.write("p/output_validator/run", twice);
    here.write("p/submissions/accepted/echo.sh", "read n; [ -e note ] && echo dirty || echo clean; : > note");
    here.run("verify p").exits(0);
}

#[test]
fn every_output_path_is_checked_before_anything_runs() {
    let here = plain();
    here.write("p/output_validator/run", format!("touch '{}'\n{ECHO_VALIDATOR}", here.path("ran").display()));
    here.run("verify p -o r --junit r").exits(2);
    here.write("file", "").run("verify p --transcripts file/below").exits(2);
    assert!(!here.path("ran").exists());
}

#[test]
fn margins_count_only_accepted_runs() {
    let here = plain();
    here.write("p/submissions/accepted/slow.sh", echo_unless("2", "while :; do :; done"));
    assert_eq!(
        summary(&here.run("verify p --json").exits(1))["slowest"]["cpu_seconds"].as_f64().map(f64::floor),
        Some(0.0)
    );
}

fn cms(settings: &str, manager: &str) -> Sandbox {
    let here = workshop();
    here.write("p/task.yaml", format!("time_limit: 2\n{settings}")).write("p/check/manager.sh", manager);
    here.write("p/input/input0.txt", "1\n").write("p/input/input1.txt", "3\n");
    here.write("p/sol/solution.sh", "read n; echo $n; read bye");
    here
}

#[test]
fn a_manager_that_writes_to_a_solver_that_has_left_dies_as_in_cms() {
    let manager = "exec 4> $2 3< $1; echo 5 >&4; read -r y <&3 || sleep 0.5; echo bye >&4\n\
                   [ \"$y\" = 5 ] && echo 1 || echo 0";
    for (start, verdict) in [("trap '' PIPE; ", "wrong-answer"), ("", "jury-error")] {
        let here = cms("", &format!("{start}{manager}"));
        here.write("p/sol/leaves.sh", "read n");
        let output = here.run("verify p --json --submission leaves.sh");
        assert_eq!(table(&output, &["verdict"])["leaves.sh"], json!([verdict]));
    }
}

#[test]
fn a_threshold_group_is_all_or_nothing() {
    let manager = "trap '' PIPE; read n; exec 4> $2 3< $1; echo $n >&4; read -r y <&3; echo bye >&4; echo $n";
    for (threshold, score) in [(3, 100.0), (2, 0.0)] {
        let settings = format!(
            "n_input: 2\nscore_type: GroupThreshold\nscore_type_parameters: [[100, 2, {threshold}]]\n"
        );
        let output = cms(&settings, manager).run("verify p --json");
        assert_eq!(table(&output, &["score"])["solution.sh"][0].as_f64(), Some(score));
    }
}

#[test]
fn solvers_are_built_as_judges_build_them() {
    let here = Sandbox::new();
    let mut solvers = vec![
        ("old.rs", r#"fn main() { let gen = 1; println!("! {gen}"); }"#),
        ("new.rs", r#"fn main() { if let Some(x) = Some(1) && x > 0 { println!("! {x}"); } }"#),
    ];
    if has("python3") {
        solvers.push(("a.py", "print('! 1')"));
    }
    if has("javac") {
        let two = "class Other { public static void main(String[] a) {} }\n\
                   class Main { public static void main(String[] a) { System.out.println(\"! 1\"); } }";
        solvers.push(("Main.java", two));
    }
    for (name, source) in solvers {
        here.write(name, source).run(&format!("record shuffle --n 1 --solver {name} -o {name}.ron")).exits(0);
    }
}

#[test]
fn a_pipe_holds_a_mebibyte() {
    if !cfg!(target_os = "linux") {
        return crate::support::skip("only Linux can size a pipe");
    }
    let here = Sandbox::new();
    here.write("jury.sh", "yes 123456789 | head -n 50000; head -n 50000 > /dev/null");
    here.write("solver.sh", "yes '? 1234567' | head -n 50000; head -n 50000 > /dev/null");
    here.run("record --interactor 'sh jury.sh' -o run.ron -- sh solver.sh").exits(0);
}

#[test]
fn on_the_page_a_false_sample_opens_at_its_fault() {
    let Some(browser) = Browser::find() else { return };
    let here = plain();
    here.write("p/data/sample/1.interaction", "<1\n>5\n");
    let steps = r#"
        same(document.querySelector(".outcome").classList.contains("good"), false);
        document.querySelector("ul.faults a").click();
        const shown = [...document.querySelectorAll(".run")].filter((run) => run.offsetWidth > 0);
        same(shown.map((run) => run.querySelector(".fault").textContent).join(), "5");"#;
    browser.drive(&here, &here.run("verify p --format html").exits(3).stdout, steps);
}
