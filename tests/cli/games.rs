//! Juries with free moves.

use serde_json::json;

use crate::shapes::with_examples;
use crate::support::Sandbox;

/// Plays take-away well, but takes `$1` stones where that is not 0. `last` is the jury's move, `before` its earlier one.
pub const SOLVER: &str = r#"read heap k; last=0 before=0
if [ $((heap % (k + 1))) = 0 ]; then echo second; read last; heap=$((heap - last)); else echo first; fi
while [ $heap -gt 0 ]; do
    count=$((${1:-0})); [ $count = 0 ] && count=$((heap % (k + 1))); [ $count = 0 ] && count=1
    echo $count; heap=$((heap - count))
    [ $heap -gt 0 ] && before=$last && read last && heap=$((heap - last))
done; exit 0"#;

#[test]
fn the_jury_wins_exactly_the_games_that_can_be_won() {
    let Some(here) = with_examples() else { return };
    // It always starts, and otherwise plays perfectly, so it must lose just where k + 1 divides n.
    here.write("eager.sh", SOLVER.replace("[ $((heap % (k + 1))) = 0 ]", "false"));
    for (n, k) in [(99, 10), (100, 10), (96, 7), (95, 7), (60, 3), (2, 1), (1, 1)] {
        let output = here.run(&format!("record take_away.py --n {n} --set k={k} -o run.ron -- sh eager.sh"));
        output.exits(i32::from(n % (k + 1) == 0));
    }
}

#[test]
fn a_game_is_stored_checked_and_replayed_with_legal_moves() {
    let Some(here) = with_examples() else { return };
    here.write("solver.sh", SOLVER);
    here.run("record take_away.py --n 30 --set k=4 --seed 3 -o run.ron -- sh solver.sh").exits(0);
    assert!(here.read("run.ron").contains("picks: [[") && here.read("run.ron").contains("TestEnds"));
    here.run("check run.ron").exits(0).says("accepted");
    here.run("check run.ron --rules take_away.py").exits(0).says("accepted");
    here.run("replay run.ron -- sh solver.sh").exits(0).says("identical");
    here.run("replay run.ron -- sh solver.sh 1").exits(1).says("unanswered");
    here.run("replay run.ron --rules take_away.py -o other.ron -- sh solver.sh 'heap < 28 ? 1 : 0'");
    here.run("check other.ron --rules take_away.py --json").has(json!({"legal": true}));
    here.run("diff run.ron other.ron").exits(1);
    here.run("show run.ron --format html").exits(0).says("<html");
    here.run("record take_away.py --adaptive -- sh solver.sh").exits(2).complains("moves with pick()");
}

#[test]
fn a_log_with_no_picks_is_held_to_the_legal_moves() {
    let Some(here) = with_examples() else { return };
    for (lines, verdict) in [
        ("<6 2/>second/<1/>2/<2/>1", "accepted"),
        ("<6 2/>second/<1/>2/<2", "no-answer"),
        ("<6 2/>first/>2/<1/>1/<2", "wrong-answer"),
        ("<6 2/>first/>2/<1/>2/<2", "inconsistent"),
        ("<6 2/>second/<1/>2/<2/>2", "illegal-query"),
        ("<6 2/>second/<1/>2/<2/>1/>1", "wrong-answer"),
        ("<6 2/>second/>1", "inconsistent"),
    ] {
        here.write("log.interaction", lines.replace('/', "\n"))
            .run("import log.interaction -o log.ron")
            .exits(0);
        assert_eq!(
            here.run("check log.ron --rules take_away.py --json").json()["verdict"],
            verdict,
            "{lines}"
        );
    }
    here.write("forged.ron", r#"(events: [Jury("6 2"), Solver("first"), Solver("1"), Jury("1"), TestEnds])"#);
    here.run("check forged.ron --rules take_away.py").exits(3).says("inconsistent");
}

#[test]
fn the_search_finds_a_line_that_needs_several_picks_and_shrinks_it() {
    let Some(here) = with_examples() else { return };
    here.write("solver.sh", SOLVER);
    here.run("stress take_away.py --runs 100 -- sh solver.sh").exits(0).says("other lines of play");
    here.run(
        "stress take_away.py -o lost.ron -- sh solver.sh 'before == 3 && last == 1 && heap > 2 ? 1 : 0'",
    )
    .exits(1)
    .says("the jury takes the last stone")
    .says(r#"secret: {"n": 8, "k": 3}"#);
}

#[test]
fn a_solver_that_leaves_a_game_has_not_won_it() {
    let Some(here) = with_examples() else { return };
    here.run("record take_away.py --n 50 -o run.ron -- sh -c 'read a; echo first'")
        .exits(1)
        .says("no-answer");
    here.run("check run.ron").exits(1).says("no-answer");
    here.run("check run.ron --rules take_away.py").exits(1).says("no-answer");
}

#[test]
fn a_model_in_which_nothing_ends_a_test_is_refused() {
    let Some(here) = with_examples() else { return };
    here.write(
        "treasure.py",
        here.read("treasure.py").replace(" until here", "") + "# TODO: call end_test()\n",
    );
    here.run("record treasure.py -- true")
        .exits(2)
        .complains("treasure.py:13")
        .complains("nothing ends a test");
}

#[test]
fn where_a_test_can_end_in_several_ways_the_model_says_who_has_won() {
    let Some(here) = with_examples() else { return };
    let record = |forms: &str, body: &str, guess: u8| {
        let model =
            format!("from toolkit import *\nrules(opening='n:5..5')\n{forms}\ndef step(s, y):\n    {body}\n");
        here.write("climb.py", model)
            .run(&format!("record climb.py -o run.ron -- sh -c 'read n; echo ? {guess}; read r'"))
    };
    let (shapes, reply) = (
        "@query('? y:1..n -> won | lost | higher until won or lost')",
        "return ['higher', 'won', 'lost'][y - 1]",
    );
    for forms in [
        shapes,
        "@query(\"? y:1..n -> r:won|lost|higher until r != 'higher'\")",
        "answer('!')(lambda s: True)\n@query('? y:1..n -> won | lost | higher until lost')",
        "@query('? y:1..n times 3 -> won | lost | higher until won')",
    ] {
        record(forms, reply, 3).exits(2).complains("must say who has won").complains("climb.py:");
    }
    record(shapes, &format!("if y == 2: end_test()\n    {reply}"), 3).exits(3).says("without saying who won");
    let says_both = format!("if y > 1: end_test(y == 2, 'too high')\n    {reply}");
    record(shapes, &says_both, 2).exits(0);
    record(shapes, &says_both, 3).exits(1).says("too high");
    here.run("check run.ron --rules climb.py").exits(1).says("too high");
}

#[test]
fn off_the_recording_the_jury_plays_to_win() {
    let Some(here) = with_examples() else { return };
    here.write("solver.sh", SOLVER);
    here.run("record take_away.py --n 60 --set k=6 --seed 1 -o run.ron -- sh solver.sh").exits(0);
    here.run("replay run.ron --rules take_away.py -- sh solver.sh 'heap == 60 ? 3 : 0'")
        .exits(1)
        .says("last stone");
}

#[test]
fn several_games_share_a_run() {
    let Some(here) = with_examples() else { return };
    here.write(
        "many.py",
        here.read("take_away.py").replace("rules(opening", "rules(tests=\"t:1..9\", opening"),
    );
    here.write("many.sh", "read t; for _ in $(seq $t); do sh solver.sh; done").write("solver.sh", SOLVER);
    here.run("record many.py --set t=9 --n 12 -o run.ron --json -- sh many.sh")
        .exits(0)
        .has(json!({"tests": 9}));
    here.run("check run.ron --rules many.py").exits(0).says("accepted");
    here.run("replay run.ron -- sh many.sh").exits(0).says("identical");
}

#[test]
fn the_example_solvers_are_right_and_wrong() {
    let Some(here) = with_examples() else { return };
    let record =
        |solver| here.run(&format!("record take_away.py --n 57 --set k=9 --solver solvers/{solver}.py"));
    record("take_away").exits(0);
    record("take_away_wrong").exits(1);
}

/// Take-away with up to a million stones, of which a move takes up to 300,000: too many for the jury to work out.
fn with_a_huge_game() -> Option<Sandbox> {
    let here = with_examples()?;
    here.write(
        "huge.py",
        here.read("take_away.py").replace("n:1..100 k:1..10", "n:1..1000000 k:300000..300000"),
    );
    here.write("solver.sh", SOLVER);
    Some(here)
}

/// Past 12 stones, `s` in odd.py holds what can't be copied, so the jury can't try out moves.
fn with_a_jury_that_can_t_plan() -> Option<Sandbox> {
    let here = with_examples()?;
    let model =
        here.read("take_away.py").replace("s.heap = s.n", "s.heap, s.odd = s.n, s.n > 12 and (lambda: 0)");
    here.write("odd.py", model).write("solver.sh", SOLVER);
    Some(here)
}

#[test]
fn every_report_of_a_run_says_that_the_jury_played_by_chance() {
    let Some(here) = with_a_jury_that_can_t_plan() else { return };
    let chance = "the jury made some moves at random";
    here.run("record odd.py --n 30 -o run.ron -- sh solver.sh").exits(0).says(chance);
    here.run("record take_away.py --n 30 -o small.ron -- sh solver.sh").exits(0).never_says(chance);
    for command in [
        "check FILE",
        "check FILE FILE --json",
        "check FILE small.ron",
        "show FILE",
        "show FILE --format html",
        "replay FILE -- sh solver.sh",
    ] {
        here.run(&command.replace("FILE", "run.ron")).exits(0).says(chance);
        here.run(&command.replace("FILE", "small.ron")).exits(0).never_says(chance);
    }
    here.run("replay run.ron --rules odd.py -o again.ron -- sh solver.sh").exits(0).says(chance);
    here.run("check again.ron").says(chance);
    here.run("shrink run.ron --rules odd.py -- sh solver.sh").exits(0).says(chance);
    here.write("fixtures/odd.ron", r#"(secret: {"n": 30, "k": 3})"#);
    here.run("test --update --rules odd.py -- sh solver.sh").exits(0).says(chance);
}

#[test]
fn a_search_says_up_to_which_size_the_jury_played_its_best() {
    let Some(here) = with_a_jury_that_can_t_plan() else { return };
    let small = here.run("stress take_away.py --runs 20 -- sh solver.sh");
    small.exits(0).says("played its best in every run").never_says("at random").never_says("--adaptive");
    let search = "stress odd.py --set k=3 --runs 100";
    here.run(&format!("{search} -- sh solver.sh")).exits(0).says("its best up to n = 12").says("at random");
    here.run(&format!("{search} --json -- sh solver.sh")).exits(0).says(r#""best_play_up_to":12"#);
}

#[test]
fn a_search_seeks_the_largest_games_that_the_jury_can_win() {
    let Some(here) = with_examples() else { return };
    // Each position is so large that the jury can try only a few thousand moves.
    let model = here.read("take_away.py").replace("n:1..100 k:1..10", "n:1..3000 k:3..3");
    here.write("heavy.py", model.replace("s.heap = s.n", "s.heap, s.load = s.n, bytes(80000)"));
    // One slip, which a jury that moves at random soon hands back.
    here.write("solver.sh", SOLVER.replace("read heap k;", "read heap k; n=$heap;"));
    let slip = "'n > 110 && heap == n && n % 4 > 1 ? 1 : 0'";
    here.run(&format!("stress heavy.py --runs 200 --no-shrink -- sh solver.sh {slip}"))
        .exits(1)
        .says("last stone");
}

#[test]
fn a_search_for_a_set_time_cuts_the_jurys_thinking_short() {
    let Some(here) = with_a_huge_game() else { return };
    here.run("stress huge.py --set n=1000000 --for 20ms -j 1 -- sh solver.sh")
        .exits(0)
        .says("working out the game took too long");
}

#[test]
fn a_game_with_no_answer_is_not_said_to_wait_for_one() {
    let Some(here) = with_examples() else { return };
    here.expect_a_stall()
        .run("record take_away.py --n 9 -- sh -c 'read n; echo first; read never'")
        .exits(1)
        .says("the jury waits for query 1")
        .never_says("the answer");
}
