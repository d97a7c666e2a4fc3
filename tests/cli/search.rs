//! What `stress` finds in a model with no help from its author, and what it then claims.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, has};

/// A model whose own judge fails the solver on some secrets, so that the solver can be a plain `echo`.
fn model(rules: &str, case: &str, is_wrong: &str) -> Option<Sandbox> {
    if !has("python3") {
        return None;
    }
    let here = Sandbox::new();
    let judge = format!("@answer('! ok:0|1')\ndef judge(s, ok):\n    return not ({is_wrong})\n");
    here.write(
        "rules.py",
        format!("from toolkit import *\nrules({rules})\n@case\ndef hide(s):\n    {case}\n{judge}"),
    );
    Some(here)
}

fn search(here: &Sandbox, flags: &str) -> Output {
    here.run(&format!("stress rules.py --json {flags} -- echo ! 1"))
}

#[test]
fn a_model_with_few_cases_has_them_all_tried() {
    // They are more than a search lists as tiny, and the judge objects only once it has seen every one.
    let has_seen_all = "vars(judge).setdefault('seen', set()).add(s.x) or len(judge.seen) == 1010";
    let Some(here) = model("", "s.x = draw(1, 1010)", has_seen_all) else { return };
    search(&here, "--no-shrink -j 1").exits(1);
    let Some(here) = model("", "s.x = draw(1, 60)", "False") else { return };
    assert_eq!(search(&here, "--runs 120").exits(0).json()["reached"]["all_cases"], 60);
    assert_eq!(search(&here, "--runs 20").exits(0).json()["reached"]["all_cases"], Value::Null);
}

/// The other shapes and styles are in `python/tests/test_search.py`.
#[test]
fn it_draws_what_plain_chance_never_would() {
    let is_reversed = "s.n > 200 and s.p == sorted(s.p)[::-1]";
    let Some(here) = model("opening='n:1..300'", "s.p = permutation(s.n)", is_reversed) else { return };
    search(&here, "--runs 300 --no-shrink").exits(1);
    search(&here, "--runs 10 --uniform").exits(0);
    // The draws alone make the case again, or the earlier failure would be passed over.
    search(&here, "--runs 1 --no-shrink").exits(1).has(json!({"runs": 1}));
}

#[test]
fn it_fills_a_run_with_tests_within_the_sums() {
    let Some(here) = model("tests='t:1..500', opening='n:1..1000', sums={'n': 20000}", "pass", "False")
    else {
        return;
    };
    let solver = "sh -c 'read t; while [ $t -gt 0 ]; do read n; echo ! 1; t=$((t - 1)); done'";
    let reached =
        &here.run(&format!("stress rules.py --json --runs 200 -- {solver}")).exits(0).json()["reached"];
    assert_eq!((&reached["most_tests"], &reached["largest_n"]), (&json!(500), &json!(1000)));
}

/// The solver spends a query on each bit of the secret that agrees with a number of its own.
const LOCK: &str = "from toolkit import *
rules(budget=18)
@case
def hide(s): s.bits = [draw(0, 1) for _ in range(20)]
@query('? i:0..19 -> bit:0|1')
def look(s, i): return s.bits[i]
@query('all cost 0 -> number:int')
def whole(s): return sum(bit << at for at, bit in enumerate(s.bits))
@answer('!')
def judge(s): return True
";

fn unlucky_with(key: &str) -> String {
    let body = "echo all; read x; i=20; while [ $((i -= 1)) -ge 0 ]; do [ $(((x ^ key) >> i & 1)) = 1 ] || { echo ? $i; read r; }; done";
    format!("key={key}; {body}; echo !")
}

#[test]
fn it_climbs_against_a_fixed_solver_but_not_against_fresh_chance() {
    if !has("python3") {
        return;
    }
    let here = Sandbox::new();
    here.write("rules.py", LOCK).write("fixed.sh", unlucky_with("11695797"));
    here.write("random.sh", unlucky_with("$TOOLKIT_SEED"));
    let search = |flags: &str| here.run(&format!("stress rules.py --runs 500 --no-shrink {flags}"));
    search("-o fixed.ron -- sh fixed.sh").exits(1).says("tuned this case");
    search("-o random.ron -- sh random.sh").exits(0);
    let how = if cfg!(linux_path) { "against the pinned solver" } else { "a fixed seed" };
    search("-o pinned.ron --adaptive -- sh random.sh").exits(1).says(how);
    here.run("replay pinned.ron -- sh random.sh").exits(1).says("identical");
}

#[test]
fn a_model_s_search_is_the_same_on_any_number_of_threads() {
    if !has("python3") {
        return;
    }
    let [one, several] = [1, 5].map(|jobs| {
        let here = Sandbox::new();
        here.write("rules.py", LOCK.replace("18", "20")).write("fixed.sh", unlucky_with("5"));
        here.run(&format!("stress rules.py --runs 80 -j {jobs} -- sh fixed.sh")).exits(0).stdout
    });
    assert_eq!(one, several);
}

#[test]
fn the_report_claims_only_what_was_done() {
    let every_secret = |opening: &str| -> Option<Value> {
        let here = model(opening, "s.x = draw(1, s.n)", "False")?;
        let report = search(&here, "--runs 60").exits(0).says("an adaptive jury").json();
        Some(report["reached"]["every_secret_up_to"].clone())
    };
    let Some(reached) = every_secret("opening='n:1..99'") else { return };
    assert!(reached.as_u64() > Some(3));
    assert_eq!(every_secret("opening='n:1..99 k:1..10**6'"), Some(json!(null)));
}

#[test]
fn a_mended_failure_is_checked_first() {
    let Some(here) = model("opening='n:1..10**6'", "pass", "s.n == 10**6") else { return };
    search(&here, "--runs 50 --no-shrink").exits(1);
    here.write("rules.py", here.read("rules.py").replace("s.n == 10**6", "False"));
    here.run("stress rules.py --for 200ms -- echo ! 1").exits(0).says("rules-failure.ron now passes");
}

#[test]
fn scores_are_climbed_down_and_compared() {
    if !has("python3") {
        return;
    }
    let here = Sandbox::new();
    let judge = "@answer('! y:int')\ndef judge(s, y):\n    s.score = abs(s.x - y)\n    return True\n";
    here.write(
        "rules.py",
        format!("from toolkit import *\nrules()\n@case\ndef hide(s): s.x = draw(0, 10**6)\n{judge}"),
    );
    let report = here.run("stress rules.py --runs 600 --json -- echo ! 377123").exits(0).json();
    assert!(report["reached"]["worst_score"].as_f64().unwrap() < 50.0, "{report}");
    let against = |rival: &str| {
        here.run(&format!("stress rules.py --uniform --runs 40 --against '{rival}' -- echo ! 0"))
    };
    against("echo ! 9000000").exits(0).says("9000000 scores better, by more than chance");
    against("echo ! 1000000").says("could be chance");
}

#[test]
fn shrinking_reaches_the_least_size_through_a_loop_that_draws_again() {
    let case = "s.a = [0, 0]\n    while len(set(s.a)) < s.n: s.a = [draw(1, 10**6) for _ in range(s.n)]";
    let Some(here) = model("opening='n:2..40'", case, "s.n > 13") else { return };
    assert_eq!(search(&here, "--runs 60").exits(1).json()["failure"]["n"], 14);
}

#[test]
fn a_failure_outlives_an_interrupt_or_an_error_while_it_is_shrunk() {
    for mishap in ["os.kill(os.getppid(), 2); time.sleep(5)", "1 / 0"] {
        let case = format!("import os, time\n    if os.path.exists('seen'): {mishap}");
        let Some(here) = model("opening='n:1..10**6'", &case, "s.n > 1000 and not open('seen', 'w').close()")
        else {
            return;
        };
        search(&here, "-j 1 -o bug.ron").says("shrinking stopped");
        here.run("check bug.ron").exits(1);
    }
}

#[test]
fn seeds_and_draws_of_the_last_release_keep_their_meaning() {
    if !has("python3") {
        return;
    }
    let here = Sandbox::new();
    here.copy("tests/seeds");
    for seed in [1, 2] {
        let stored = format!("seeds/seed-{seed}.ron");
        here.run(&format!("record seeds/rules.py --n 80 --seed {seed} -o again.ron -- echo !")).exits(0);
        here.run(&format!("diff {stored} again.ron --json")).exits(0).has(json!({"same_case": true}));
        // A search tries an earlier failure only if its draws still make its secret.
        here.run(&format!("stress seeds/rules.py --runs 1 -o {stored} -- echo !"))
            .exits(0)
            .says("now passes");
    }
}

/// A solver says `P` for each of a test's bits that is as in a fixed pattern, and `Q` for each other.
fn with_a_pattern_solver(rules: &str, moves: [&str; 2]) -> Option<Sandbox> {
    let here = model("", "pass", "False")?;
    let [p, q] = moves;
    let functions =
        format!("query('P{p}')(lambda s: None)\nquery('Q{q}')(lambda s: None)\nanswer('!')(lambda s: True)");
    here.write("rules.py", format!("from toolkit import *\nrules({rules})\n{functions}\n")).write(
        "solver.sh",
        "read t; while [ $((t -= 1)) -ge 0 ]; do read bits; key=$((0x1e3779b97f4a7c15))
         for bit in $bits; do [ $bit = $((key & 1)) ] && echo P || echo Q; key=$((key >> 1)); done; echo !; done",
    );
    Some(here)
}

#[test]
fn it_climbs_towards_every_bound_and_says_how_near_it_came() {
    let one = "tests='t:1..1', opening='a:[0..1]*22'";
    let three = "tests='t:1..3', opening='a:[0..1]*12'";
    for (rules, moves, fault) in [
        (format!("{one}, budget=22"), [" limit 20", ""], "limit of 20"),
        (format!("{three}, budget=12, total_budget=35"), ["", " cost 0"], "total budget of 35"),
    ] {
        let Some(here) = with_a_pattern_solver(&rules, moves) else { return };
        here.run("stress rules.py --runs 3000 --no-shrink -- sh solver.sh").exits(1).says(fault);
    }
    let rules = "tests='t:2..2', opening='a:[0..1]*2', budget=3, total_budget=9";
    let Some(here) = with_a_pattern_solver(rules, [" limit 5", ""]) else { return };
    let command = |flags: &str| here.run(&format!("stress rules.py --runs 40 {flags} -- sh solver.sh"));
    command("").exits(0).says("nearest the total budget: 4 of 9").says("nearest the limit of `P`: 2 of 5");
    let report = command("--json").json();
    let bounds = report["reached"]["bounds"].as_array().into_iter().flatten();
    assert_eq!(
        Value::from_iter(bounds.map(|it| json!([it["bound"], it["form"], it["used"], it["allowed"]]))),
        json!([["budget", null, 2, 3], ["total_budget", null, 4, 9], ["limit", "P", 2, 5]])
    );
}

#[test]
fn a_small_test_follows_one_of_the_largest_size() {
    let Some(here) = model("tests='t:1..9999', opening='n:1..100000', sums={'n': 200000}", "pass", "not ok")
    else {
        return;
    };
    let solver =
        "read t; while [ $((t -= 1)) -ge 0 ]; do read n; echo ! $((last < 100000 || n > 3)); last=$n; done";
    here.write("solver.sh", solver).run("stress rules.py --runs 300 --no-shrink -- sh solver.sh").exits(1);
}

#[test]
fn no_size_below_the_least_is_said_to_be_exhausted() {
    let Some(here) = model("opening='n:2..5'", "pass", "False") else { return };
    assert_eq!(search(&here, "--runs 3").exits(0).json()["reached"]["every_secret_up_to"], Value::Null);
}
