//! An interactor and its solver must not be able to tell `toolkit` from two pipes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::planted::compile;
use crate::support::{Output, Sandbox, has, needs_to_see_waits, repository, sees_waits, stalled};

/// A step of `tests/programs/actor.rs`. In text, `/` is a newline and `_` a space.
#[derive(Clone, Debug)]
enum Step {
    Write(String),
    Close,
    Bytes(usize),
    Token,
    Line,
    All,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        10 => "[12_/]{1,5}".prop_map(Step::Write),
        1 => Just(Step::Close),
        3 => (1..4usize).prop_map(Step::Bytes),
        3 => Just(Step::Token),
        2 => Just(Step::Line),
        1 => Just(Step::All),
    ];
    prop::collection::vec(step, 1..10)
}

/// The command that plays the steps, with `pause` before each.
fn actor(log: &str, steps: &[Step], pause: &str) -> String {
    static ACTOR: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| compile("rustc --edition=2024", "actor.rs", "actor"));
    let mut command = format!("{} {log}", *ACTOR);
    for step in steps {
        let word = match step {
            Step::Write(text) => format!("write:{text}"),
            Step::Close => "close:".to_owned(),
            Step::Bytes(count) => format!("bytes:{count}"),
            Step::Token => "token:".to_owned(),
            Step::Line => "line:".to_owned(),
            Step::All => "all:".to_owned(),
        };
        command += &format!(" {pause} {word}");
    }
    command
}

/// Whether the two would wait for each other for ever, which running them on bare pipes can't show.
fn deadlocks(mut programs: [&[Step]; 2]) -> bool {
    let (mut unread, mut has_closed) = ([String::new(), String::new()], [false; 2]);
    let mut idle_turns = 0;
    for me in [0, 1].into_iter().cycle() {
        let other = 1 - me;
        let is_ended = has_closed[other] || programs[other].is_empty();
        let taken = match programs[me].first() {
            None => return false,
            Some(Step::Write(text)) if !has_closed[me] => {
                unread[other] += text;
                Some(0)
            }
            Some(Step::Write(_) | Step::Close) => {
                has_closed[me] = true;
                Some(0)
            }
            Some(&Step::Bytes(count)) if count <= unread[me].len() => Some(count),
            Some(Step::Token) => unread[me].find(['_', '/']).map(|at| at + 1),
            Some(Step::Line) => unread[me].find('/').map(|at| at + 1),
            Some(Step::Bytes(_) | Step::All) => None,
        };
        if taken.is_some() || is_ended {
            let count = taken.unwrap_or(unread[me].len());
            unread[me].drain(..count);
            (programs[me], idle_turns) = (&programs[me][1..], 0);
        } else if idle_turns == 1 {
            break;
        } else {
            idle_turns += 1;
        }
    }
    true
}

fn events(here: &Sandbox, file: &str) -> String {
    here.read(file).split_once("events:").unwrap().1.to_owned()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::with_cases(if sees_waits() { 40 } else { 10 }) })]

    #[test]
    fn any_two_programs_hear_what_they_would_on_bare_pipes(jury in steps(), solver in steps()) {
        compare_with_bare_pipes(&jury, &solver, false);
    }

    // The seed is the same, so the two sides are drawn in the other order.
    #[test]
    fn a_jury_that_reads_to_the_end_hears_what_it_would_on_bare_pipes(solver in steps(), jury in steps()) {
        compare_with_bare_pipes(&jury, &solver, true);
    }
}

fn compare_with_bare_pipes(jury: &[Step], solver: &[Step], stays_to_the_end: bool) {
    // A run in which nobody speaks is an error of its own.
    let mut jury = [&[Step::Write("1".to_owned())], jury].concat();
    if stays_to_the_end {
        jury.push(Step::All);
    }
    let here = Sandbox::new();
    let record = |file: &str, jury_pause: &str, solver_pause: &str| {
        let (jury, solver) =
            (actor("jury.log", &jury, jury_pause), actor("solver.log", solver, solver_pause));
        here.run(&format!("record --interactor '{jury}' --json -o {file} -- {solver}"))
    };
    let verdict = if deadlocks([&jury, solver]) { stalled() } else { "accepted" };
    if verdict != "accepted" {
        here.expect_a_stall();
    }
    let report = record("run.ron", "", "").json();
    // In a stall, an interactor that has held something back gets the blame.
    let is_blamed =
        report["verdict"] == "jury-error" && report["message"].to_string().contains("the solver waits for");
    assert!(report["verdict"] == verdict || verdict != "accepted" && is_blamed, "{report}");
    if verdict == "accepted" {
        let (jury, solver) = (actor("jury.bare", &jury, ""), actor("solver.bare", solver, ""));
        here.shell(&format!("mkfifo pipe; {solver} < pipe | {jury} > pipe")).exits(0);
        assert_eq!(here.read("jury.log"), here.read("jury.bare"));
        assert_eq!(here.read("solver.log"), here.read("solver.bare"));

        // A file does not say when an accepting jury left, and an oracle follows no message of white space alone.
        let is_blank = |rest: &str| rest.trim_start().starts_with('"');
        if sees_waits()
            && stays_to_the_end
            && !events(&here, "run.ron").split("Solver(\"").skip(1).any(is_blank)
        {
            here.run(&format!("replay run.ron --strict --json -- {solver}"))
                .has(json!({"verdict": "accepted"}));
        }
    }
    // Only a wait that can be seen fixes the order of events.
    if !needs_to_see_waits() {
        return;
    }
    for (jury_pause, solver_pause) in [("sleep:3", ""), ("", "sleep:3")] {
        record("again.ron", jury_pause, solver_pause).has(json!({"verdict": report["verdict"]}));
        assert_eq!(events(&here, "run.ron"), events(&here, "again.ron"));
    }
}

fn record(jury: &str, solver: &str, flags: &str) -> (Sandbox, Output) {
    let here = Sandbox::new();
    here.write("jury.sh", jury).write("solver.sh", solver);
    let output = here.run(&format!("record --interactor 'sh jury.sh' -o run.ron {flags} -- sh solver.sh"));
    (here, output)
}

#[test]
fn a_solver_that_never_reads_fills_the_pipes() {
    let jury = "while read q; do echo 'a reply that is some dozens of bytes long'; done";
    let (here, output) =
        record(jury, "yes '? 1'", if sees_waits() { "--time-limit 100" } else { "--time-limit 1" });
    output.exits(1).says(stalled()).says("does not read the replies");
    assert!(here.read("run.ron").len() < 3_000_000);
    // Until the pipes are full, a solver may run ahead.
    record(jury, "yes '? 1' | head -n 3000; head -n 3000 > replies", "").1.exits(0).says("3000 queries");
}

#[test]
fn marks_are_stored_and_hold_in_a_replay_and_a_check() {
    let jury = "printf '3 '; head -c 4 > query; printf 1; cat > answer; echo bye; [ \"$(cat query answer)\" = '? 3 ! 1' ]";
    let solver = "printf \"? $(head -c 2)\"; echo ! $(head -c 1); exec >&-; read last; [ $last = bye ]";
    let (here, output) = record(jury, solver, "");
    output.exits(0);
    let stored = std::fs::read_to_string(repository("tests/format-3/marks.ron")).unwrap();
    assert_eq!(here.read("run.ron"), stored.replace("version: 3", "version: 4"));
    here.run("replay run.ron --strict -o again.ron -- sh solver.sh").exits(0).says("accepted");
    assert_eq!(events(&here, "again.ron"), events(&here, "run.ron"));
    here.run("check run.ron --interactor 'sh jury.sh'").exits(0).says("accepted");
    // The last reply waits for the end of file, with the interactor and without it.
    here.write("solver.sh", solver.replace("exec >&-;", ""));
    here.expect_a_stall().run("replay run.ron -- sh solver.sh").exits(1).says(stalled());
}

#[test]
fn a_last_line_with_no_newline_arrives_as_it_is_and_needs_no_mark() {
    let (here, output) = record("cat > heard; printf ok", "printf '! 1'", "");
    output.exits(0);
    assert_eq!(here.read("heard"), "! 1");
    assert!(!here.read("run.ron").contains("NoNewline"));
}

#[test]
fn a_long_answer_is_no_flood() {
    let (here, output) =
        record("head -n 300000 | tail -n 1; read a", "seq 300000; read r; echo $r", "--time-limit 1");
    output.exits(0);
    assert!(
        here.read("run.ron")
            .contains("Solver(\"300000\"),\n        Jury(\"300000\"),\n        Solver(\"300000\")")
    );
}

#[test]
fn a_jury_that_polls_its_input_is_served() {
    if !has("python3") {
        return;
    }
    let jury = "exec python3 -c '
import os, time
os.read(0, 99); os.set_blocking(0, False); os.write(1, b\"5 \")
while True:
    try: exit(os.read(0, 99) != b\"! 5\\n\")
    except BlockingIOError: time.sleep(0.01)'";
    record(jury, "echo ? 1; echo ! $(head -c 1)", "--time-limit 1").1.exits(0);
}

#[test]
fn a_jury_with_an_alarm_is_no_deadlock() {
    if !has("python3") {
        return;
    }
    let jury = |seconds| {
        format!(
            "exec python3 -c 'import signal\nsignal.signal(signal.SIGALRM, lambda *_: print(7, flush=True))\n\
             signal.alarm({seconds}); input()'"
        )
    };
    record(&jury(1), "read n; echo ! $n", "").1.exits(0);
    record(&jury(1000), "read n; echo ! $n", "--time-limit 0.5")
        .1
        .exits(1)
        .says("time-limit")
        .says(", and the jury waits for");
}

#[test]
fn a_file_that_testlib_would_overwrite_is_refused() {
    let here = Sandbox::new();
    here.write("jury.sh", "echo ok > $4; read a").write("notes.txt", "precious");
    let record = "record --interactor 'sh jury.sh' --protocol testlib --interactor-arg";
    here.run(&format!("{record} notes.txt -- echo ! 1"))
        .exits(2)
        .complains("notes.txt")
        .complains("overwritten");
    assert_eq!(here.read("notes.txt"), "precious");
}
