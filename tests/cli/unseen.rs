//! A solver that can't be seen into, as on macOS or under Yama, gets a true verdict and one note.

use crate::support::{Sandbox, sees_waits, stalled};

const NOTE: &str = "note: a wait for input can't be seen";

#[test]
fn one_note_says_what_is_lost_and_only_where_something_is() {
    let here = Sandbox::new();
    here.write("toolkit.ron", "(judge: (idle_limit: 1))");
    here.write("a.ron", "(problem: \"shuffle\", n: 1)").write("b.ron", "(problem: \"shuffle\", n: 1)");
    here.run("record a.ron -o run.ron -- sh -c 'read n; sleep 0.1; echo ! 1'").exits(0).never_says(NOTE);

    let stalls = here.run("record a.ron b.ron -o runs -- sh -c 'read n; read more'").exits(1).says(stalled());
    assert_eq!(stalls.stderr.matches(NOTE).count(), usize::from(!sees_waits()));
    let outside = here.run("record --interactor 'head -n 1' -o run.ron -- echo ! 1").exits(0);
    assert_eq!(outside.stderr.matches(NOTE).count(), usize::from(!sees_waits()));
}

#[test]
fn a_sleeper_is_not_told_to_flush() {
    let here = Sandbox::new();
    here.write("toolkit.ron", "(judge: (idle_limit: 0.5))");
    here.run("record shuffle -- sh -c 'read n; sleep 100'").exits(1).says("time-limit").never_says("flush");
}

#[test]
fn an_interactor_that_does_not_flush_gets_the_hint() {
    let here = Sandbox::new();
    here.write("jury.sh", "read query; read more; echo 7");
    here.run("record --interactor 'sh jury.sh' --time-limit 0.5 -- sh -c 'echo ? 1; read reply'")
        .exits(1)
        .says(stalled())
        .says("its \"7\" came only once its input was closed");
}

#[test]
fn lines_with_no_newline_cost_the_solver_no_time() {
    let here = Sandbox::new();
    here.write("toolkit.ron", "(judge: (idle_limit: 1))");
    here.write("jury.sh", "for i in 1 2 3 4; do head -c 2 > /dev/null; echo 1; done");
    here.write("solver.sh", "for i in 1 2 3 4; do printf '? '; read reply; done");
    here.run("record --interactor 'sh jury.sh' -- sh solver.sh").exits(0);
}
