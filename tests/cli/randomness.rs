//! `--pin-random`, `replay --repeat` and `TOOLKIT_SEED`, with real programs in several languages.

#![cfg(linux_path)]

use serde_json::json;

use crate::planted::{compile, planted};
use crate::support::{Sandbox, has, skip};

/// A jury that takes whatever it is told.
const LISTENER: &str = "--interactor 'sh -c \"cat >/dev/null\"'";

/// The lines that a program prints under a pin. `noise` changes the size of its environment.
fn pinned(sandbox: &Sandbox, program: &str, seed: u64, noise: &str) -> Vec<String> {
    let script =
        format!("{noise} toolkit record {LISTENER} --pin-random --seed {seed} -o run.ron -- {program}");
    let report = sandbox.shell(&script).exits(0).never_says("--pin-random").stdout;
    let pins_addresses = !report.contains("addresses are not pinned");
    let is_wanted = |line: &&str| line.contains("Solver(") && (pins_addresses || !line.contains("address"));
    sandbox.read("run.ron").lines().filter(is_wanted).map(str::to_owned).collect()
}

/// Each of the program's lines must repeat under one seed, and change with another.
fn assert_pinned(program: &str) {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/programs/random");
    let [first, again] = ["", "ONE_MORE=variable"].map(|noise| pinned(&sandbox, program, 1, noise));
    assert!(first.len() >= 2, "{first:?}");
    assert_eq!(first, again);
    for (one, other) in first.iter().zip(pinned(&sandbox, program, 2, "")) {
        assert_ne!(*one, other);
    }
}

#[test]
fn cpp_is_pinned_even_behind_a_shell() {
    if has("g++") {
        let program = compile("g++", "random/sources.cpp", "sources-cpp");
        assert_pinned(&program);
        assert_pinned(&format!("sh -c '\"$0\"; true' {program}"));
    }
}

#[test]
fn python_is_pinned() {
    if has("python3") {
        assert_pinned("python3 random/sources.py");
    }
}

#[test]
fn node_is_pinned() {
    if has("node") {
        assert_pinned("node random/sources.js");
    }
}

#[test]
fn rust_is_pinned() {
    assert_pinned(&compile("rustc --edition=2024", "random/sources.rs", "sources-rs"));
}

#[test]
fn sleeps_and_timed_loops_take_their_time_and_end() {
    if has("g++") {
        let program = compile("g++ -pthread", "random/waits.cpp", "waits");
        assert!(pinned(&Sandbox::new(), &program, 1, "")[0].contains("done"));
    }
}

#[test]
fn only_the_solvers_own_computing_sets_a_clock_running() {
    if !has("g++") {
        return;
    }
    let (sandbox, program) = (Sandbox::new(), compile("g++", "random/late_seed.cpp", "late-seed"));
    let repeats = |meanwhile: &str| {
        let [first, again] = [(); 2].map(|()| pinned(&sandbox, &format!("{program} {meanwhile}"), 1, ""));
        first.iter().zip(again).map(|(one, other)| *one == other).collect::<Vec<_>>()
    };
    // The early reading, the late one, and the entropy.
    assert_eq!(repeats("stand-still"), [true, true, true]);
    assert_eq!(repeats("compute"), [true, false, true]);
}

#[test]
fn a_build_that_the_pin_cannot_hold_runs_and_is_reported() {
    if !has("g++") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("hello.cpp", "#include <cstdio>\nint main() { std::puts(\"hello\"); }");
    for (flag, name, why) in
        [("-static", "static", "a static binary"), ("-fsanitize=address", "asan", "a sanitizer build")]
    {
        if sandbox.shell(&format!("g++ {flag} -o {name} hello.cpp && ./{name}")).code != Some(0) {
            skip(&format!("g++ {flag} does not work here"));
            continue;
        }
        for program in [format!("./{name}"), format!("sh -c ./{name}")] {
            let output = sandbox.run(&format!("record {LISTENER} --pin-random -- {program}"));
            output.exits(0).says(&format!("{name} is {why}"));
        }
    }
}

#[test]
fn stress_varies_the_pin_and_later_commands_apply_it_unasked() {
    // Its bug depends on the clock alone, so only another pin can bring it out.
    let (sandbox, solver) = (Sandbox::new(), planted("shuffle", "unlucky"));
    sandbox.run(&format!("stress shuffle --n 12 --shape identity --pin-random -o bug.ron {solver}")).exits(1);
    assert!(sandbox.read("bug.ron").contains("pin: "));
    let output = sandbox.run(&format!("replay bug.ron --repeat 2 --json {solver}")).exits(1);
    output.has(json!({"verdict": "wrong-answer", "identical": true, "flaky": false, "runs": 2}));
    sandbox.run(&format!("shrink bug.ron {solver}")).exits(1).says("pinned").never_says("went differently");
}

#[test]
fn repeat_catches_a_seed_that_changes_once_a_second() {
    let sandbox = Sandbox::new();
    sandbox.write("clock.sh", "echo first; date +%s");
    sandbox.write("any.ron", "(opening: [\"go\"], replies: {\"first\": \"ok\"})");
    let output = sandbox.run("replay any.ron --repeat 2 -- sh clock.sh");
    output.exits(1).says("flaky: runs 1 and 2 differ at").says("--pin-random");
}

#[test]
fn repeat_passes_a_steady_solver() {
    let sandbox = Sandbox::new();
    sandbox.run("record shuffle -o run.ron").exits(0);
    sandbox.run("replay run.ron --repeat 20").exits(0).says("steady: 20 runs");
    sandbox.run("replay run.ron --repeat 0").exits(2);
}

#[test]
fn a_solver_finds_its_seed_in_the_environment() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("record {LISTENER} --seed 77 -o run.ron -- sh -c 'echo seed $TOOLKIT_SEED'"))
        .exits(0);
    assert!(sandbox.read("run.ron").contains("Solver(\"seed 77\")"));
}

#[test]
fn what_starts_after_a_pinned_solver_keeps_its_random_addresses() {
    let here = Sandbox::new();
    here.write("gen.sh", "cat /proc/self/personality | tee -a settings");
    here.run(&format!("stress {LISTENER} --generator 'sh gen.sh' --runs 2 -j 1 --pin-random -- echo ! 1"))
        .exits(0);
    assert_eq!(here.read("settings"), std::fs::read_to_string("/proc/self/personality").unwrap().repeat(2));
}
