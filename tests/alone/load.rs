//! A solver is not charged for the jury's turns, or for waiting for a core on a busy machine.

use serde_json::json;

use crate::support::{Output, Sandbox, has};
use crate::whole_machine;

#[track_caller]
fn accepted(output: Output) {
    output.has(json!({"verdict": "accepted"}));
}

/// Runs `toolkit` on one core, which it shares with four programs that never rest.
fn under_load(here: &Sandbox, arguments: &str) -> Output {
    here.shell(&format!(
        "taskset -cp $(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/$$/status) $$ > /dev/null
         for i in 1 2 3 4; do timeout 100 sh -c 'while :; do :; done' & hogs=\"$hogs $!\"; done
         toolkit {arguments}; kill $hogs"
    ))
}

#[test]
fn the_jurys_turn_is_not_the_solvers_time() {
    let _machine = whole_machine();
    let here = Sandbox::new();
    here.write("toolkit.ron", "(time_limit: 0.5, judge: (idle_limit: 0.3))")
        .write("jury.sh", "while read mark x && [ $mark = '?' ]; do sleep 0.03; echo 1; done")
        .write("solver.sh", "for i in $(seq 25); do echo \"? $i\"; read r; done; echo ! 1");
    let record = "record --interactor 'sh jury.sh' --json -- sh solver.sh";
    accepted(here.run(record));
    if has("taskset") {
        accepted(under_load(&here, record));
    }
}

#[test]
#[cfg(linux_path)]
fn a_busy_machine_is_not_the_solvers_time() {
    let _machine = whole_machine();
    if !has("taskset") || !has("g++") {
        return;
    }
    let threads = "#include <cstdio>\n#include <ctime>\n#include <thread>\n\
        int main() { for (int i = 1; i <= 20; i++) std::thread([=] { while (clock() < i * CLOCKS_PER_SEC / 80); }).join(); puts(\"! 1\"); }";
    let here = Sandbox::new();
    here.write("toolkit.ron", "(time_limit: 1, judge: (idle_limit: 0.3))").write("threads.cpp", threads);
    // Each of its children waits for the core, and is gone before anyone can ask for how long.
    here.write("chatty.sh", "read n; for i in $(seq 40); do /bin/echo '? 1 2'; read r; done; echo ! 1 2");
    let threaded = "record shuffle --n 1 --json --solver threads.cpp";
    accepted(here.run(threaded));
    accepted(under_load(&here, threaded));
    accepted(under_load(&here, "record shuffle --n 2 --shape identity --budget 40 --json -- sh chatty.sh"));
}
