//! To make turns quick, children may be held on one core. No solver may be able to tell.
#![cfg(linux_path)]

use crate::support::{Sandbox, has, skip};

/// Makes 6,000 quick turns, and runs `EACH_TURN` in each.
const SOLVER: &str = r#"
#include <cstdio>
#include <cstdlib>
int main() {
    for (int turn = 0, reply; turn < 6000; turn++) {
        puts("? 1"), fflush(stdout);
        if (scanf("%d", &reply) != 1) return 1;
        EACH_TURN
    }
    puts("! 1"), fflush(stdout);
    return getchar() == '\n' && getchar() == EOF ? 0 : 1;
}"#;

/// Notes the fewest cores that it and its sibling ever had, and how many they have after a long turn.
const JURY: &str = r#"
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sched.h>
#include <string>
#include <unistd.h>
int cores(int pid) { cpu_set_t set; return sched_getaffinity(pid, sizeof set, &set) ? -1 : CPU_COUNT(&set); }
int main() {
    char line[99];
    int solver = 0, all = cores(0), least_own = all, least_solvers = all;
    while (fgets(line, sizeof line, stdin) && line[0] == '?') {
        if (!solver) {
            std::string parent = std::to_string(getppid());
            std::ifstream children("/proc/" + parent + "/task/" + parent + "/children");
            while (children >> solver && solver == getpid()) {}
        }
        least_own = std::min(least_own, cores(0)), least_solvers = std::min(least_solvers, cores(solver));
        puts("1"), fflush(stdout);
    }
    for (int wait = 0; wait < 500 && (cores(0) < all || cores(solver) < all); wait++) usleep(10000);
    std::ofstream("seen") << all << ' ' << least_own << ' ' << least_solvers << ' ' << cores(0) << ' ' << cores(solver);
}"#;

struct Seen {
    all: usize,
    solvers_least: usize,
    /// The jury's and the solver's.
    at_the_end: [usize; 2],
}

fn play(headers: &str, each_turn: &str) -> Seen {
    let here = Sandbox::new();
    here.write("jury.cpp", JURY).write("a.cpp", headers.to_owned() + &SOLVER.replace("EACH_TURN", each_turn));
    here.run("record --interactor jury.cpp --solver a.cpp").exits(0).says("6000 queries");
    let seen: Vec<usize> = here.read("seen").split(' ').map(|count| count.parse().unwrap()).collect();
    Seen { all: seen[0], solvers_least: seen[2], at_the_end: [seen[3], seen[4]] }
}

fn can_run() -> bool {
    let has_cores = std::thread::available_parallelism().unwrap().get() > 1;
    if !has_cores {
        skip("the machine has one core");
    }
    has_cores && has("g++")
}

#[test]
fn a_solver_that_could_use_or_count_its_cores_never_loses_one() {
    if !can_run() {
        return;
    }
    for (headers, each_turn) in [
        ("#include <thread>\n", "if (turn == 5999) std::thread([] {}).join();"),
        (
            "#include <thread>\n",
            "if (turn == 5999) fprintf(stderr, \"%u\", std::thread::hardware_concurrency());",
        ),
        ("#include <sched.h>\n", "cpu_set_t set; if (turn == 5999) sched_getaffinity(0, sizeof set, &set);"),
        ("", "if (turn == 5999 && system(\"nproc >&2\")) return 1;"),
    ] {
        let seen = play(headers, each_turn);
        assert_eq!(seen.solvers_least, seen.all, "{each_turn}");
    }
}

#[test]
fn a_long_turn_gives_both_sides_their_cores_back() {
    if !can_run() {
        return;
    }
    let seen = play("", "");
    assert_eq!(seen.at_the_end, [seen.all; 2]);
}
