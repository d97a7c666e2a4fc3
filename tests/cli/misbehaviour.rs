//! Solvers that flood, crash, hang and hide. Each gets its first fault as the verdict, and leaves nothing behind.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::{Sandbox, has, toolkit};

const THREE_QUERIES: &str = "read n; for j in 2 3 4; do echo ? 1 $j; read r; done";

/// Records `script` as the solver, and holds the verdict against the offline one.
#[track_caller]
fn judged(flags: &str, script: &str, verdict: &str) -> (Sandbox, String) {
    let here = Sandbox::new();
    here.write("solver.sh", script);
    let code = i32::from(verdict != "accepted");
    let live = here
        .run(&format!("record shuffle --n 4 --shape identity -o run.ron {flags} -- sh solver.sh"))
        .exits(code);
    assert!(live.stdout.starts_with(verdict), "{script}: {}", live.stdout);
    here.run("check run.ron --json").exits(code).has(json!({"verdict": verdict})).never_says("the file says");
    assert!(here.read("run.ron").len() < 50_000, "{script}");
    (here, live.stdout)
}

#[test]
fn floods_get_the_verdict_of_their_first_fault() {
    judged("", "yes '? 1 2'", "over-budget");
    judged("", "yes", "illegal-query");
    judged("", "yes ''", "illegal-query");
    judged("", "echo ! 1 2 3 4; yes", "wrong-answer");
    for filler in ["1", " "] {
        let (_, report) = judged("", &format!("yes '{filler}' | tr -d '\\n'"), "illegal-query");
        assert!(report.contains("limit of 8 MiB"), "{report}");
    }
}

#[test]
fn a_later_symptom_does_not_hide_the_fault() {
    judged("", "echo ? 0 1; kill -SEGV $$", "illegal-query");
    judged("", "trap '' TERM; echo ? 0 1; while :; do read r; done", "illegal-query");
    judged("", "echo ! 2 1 3 4; exit 9", "wrong-answer");
    judged("", "echo ! 2 1 3 4; sleep 100", "wrong-answer");
    judged("", "echo ! 1 2 3 4; exit 9", "crashed");
    judged("", "printf '! 1 2'; exit 9", "crashed");
    judged("", "printf '? 1 1'; kill -SEGV $$", "crashed");
    judged("", "true", "no-answer");
    judged("", "echo ! 1 2 3 4; cat > rest", "accepted");
}

#[test]
fn a_crash_shows_the_signal_the_exchanges_and_the_end_of_stderr() {
    let (here, report) = judged(
        "--keep-stderr",
        &format!("{THREE_QUERIES}; seq 9999 >&2; echo last words >&2; kill -SEGV $$"),
        "crashed",
    );
    for part in ["SIGSEGV", "1  ? 1 2 → <", "3  ? 1 4 → <", "| last words"] {
        assert!(report.contains(part), "{report}");
    }
    here.run("show run.ron").says("SIGSEGV").says("| last words");
}

#[test]
fn a_solver_that_never_reads_or_floods_stderr_blocks_nothing() {
    judged("", "head -c 20000000 /dev/zero >&2; echo ! 1 2 3 4", "accepted");
    let here = Sandbox::new();
    here.write("solver.sh", "yes '? 1 2' | head -n 100000; echo ! 1 2");
    here.run("record shuffle --n 2 --shape identity --budget 100000 --json -- sh solver.sh")
        .exits(0)
        .has(json!({"queries": 100_000}));
}

#[test]
fn bytes_that_are_not_text_are_judged_and_stored() {
    let (here, _) = judged("", r"printf '? \377\000\033 1\n'", "illegal-query");
    assert!(here.read("run.ron").contains(r#"Solver(b"? \xff\x00\x1b 1")"#));
    here.run("replay run.ron -- sh solver.sh").exits(1).says("identical");
}

#[test]
fn the_time_limit_ends_sleepers_and_spinners() {
    judged("--time-limit 0.3", "sleep 100", "time-limit");
    judged("--time-limit 0.3", "while :; do :; done", "time-limit");
    judged("--time-limit 0.3", "exec >&-; sleep 100", "time-limit");
    judged("--time-limit 0.3", "yes >&2", "time-limit");
    judged("--time-limit 0.3", "echo ! 1 2 3 4; sleep 100", "time-limit");
}

#[test]
fn the_memory_limit_holds_and_usage_is_reported() {
    if !has("python3") {
        return;
    }
    let hog = "python3 -c 'x = b\"x\" * (150 << 20); print(\"! 1 2 3 4\")'";
    judged("--memory-limit 64", hog, "memory-limit");
    let (here, _) = judged("--memory-limit 400", hog, "accepted");
    let report = here.run("replay run.ron --json -- sh solver.sh").json();
    assert!((150 << 20..400 << 20).contains(&report["peak_memory_bytes"].as_u64().unwrap()), "{report}");
    assert!(report["cpu_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn no_process_is_left_behind() {
    let (here, _) = judged("", "sleep 100 & echo $! > pid; echo ! 1 2 3 4", "accepted");
    assert!(here.has_died("pid"));
    if cfg!(linux_path) {
        let daemon = "(setsid sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep 100' &); until [ -s pid ]; do sleep 0.01; done";
        let (here, _) = judged("", &format!("{daemon}; echo ? 0 0; sleep 100"), "illegal-query");
        assert!(here.has_died("pid"));
    }
}

#[test]
fn ctrl_c_keeps_what_was_said_beside_a_finished_transcript() {
    let here = Sandbox::new();
    here.run("record shuffle -o run.ron").exits(0);
    let finished = here.read("run.ron");
    here.write("solver.sh", format!("{THREE_QUERIES}; echo $$ > pid.new; mv pid.new pid; exec sleep 100"));
    let arguments = "record shuffle -o run.ron --time-limit 100 -- sh solver.sh".split(' ');
    let mut toolkit = here.command(toolkit()).args(arguments).stdout(Stdio::null()).spawn().unwrap();
    while !here.path("pid").exists() && toolkit.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    here.shell(&format!("kill -INT {}", toolkit.id())).exits(0);
    assert_eq!(toolkit.wait().unwrap().code(), Some(130));
    assert!(here.has_died("pid"));
    assert_eq!(here.read("run.ron"), finished);
    assert!(here.read("run.unfinished.ron").contains("unfinished: true"));
    here.run("check run.unfinished.ron").exits(1).says("3 of 21 queries").says("unfinished");
}
