//! Rules with a model in Python: the jury, its cases, shrinking, proofs and the adversary.

use serde_json::{Value, json};

use crate::rules::conversation;
use crate::support::{Sandbox, has};

/// Find x in 1..n by asking whether it is at most y.
const GUESS: &str = r#"from toolkit import *
rules(tests="t:1..50", opening="n:1..1000", budget="clog2(n)", sums={"n": 5000})
@case
def hide(s):
    s.x = draw(1, s.n)
@query("? y:1..n -> r:yes|no")
def at_most(s, y):
    return "yes" if s.x <= y else "no"
@answer("! x:1..n")
def judge(s, x):
    return x == s.x
"#;

/// A binary search; `$1` is a condition under which it answers wrongly.
const SOLVER: &str = r#"read t; last=0
while read n; do
    low=1 high=$n
    while [ $low -lt $high ]; do
        middle=$(((low + high) / 2)); echo "? $middle"; read reply
        if [ "$reply" = yes ]; then high=$middle; else low=$((middle + 1)); fi
    done
    echo "! $((${1:-0} ? low % n + 1 : low))"; last=$low
done"#;

fn with_guess() -> Option<Sandbox> {
    let here = Sandbox::new();
    here.write("guess.py", GUESS).write("solver.sh", SOLVER);
    if has("python3") { Some(here) } else { None }
}

fn secret_of(here: &Sandbox, file: &str) -> String {
    let shown = here.run(&format!("show {file}")).stdout;
    shown.lines().find_map(|line| line.strip_prefix("  secret: ")).unwrap().to_owned()
}

#[test]
fn another_python_can_be_named() {
    let Some(here) = with_guess() else { return };
    here.write("mine", "#!/bin/sh\ntouch ran; exec python3 \"$@\"\n").shell("chmod +x mine");
    here.shell("TOOLKIT_PYTHON=./mine toolkit record guess.py -- sh solver.sh && ls ran").exits(0);
    here.shell("TOOLKIT_PYTHON=./none toolkit record guess.py -- sh solver.sh")
        .exits(2)
        .complains("`./none`");
}

#[test]
fn a_drawn_case_is_stored_and_repeats() {
    let Some(here) = with_guess() else { return };
    let record = |name| {
        here.run(&format!("record guess.py --n 700 --set t=2 --seed 5 -o {name} --json -- sh solver.sh"))
    };
    record("a.ron").exits(0).has(json!({"verdict": "accepted", "problem": "guess", "n": 700, "tests": 2}));
    record("b.ron");
    assert_eq!(here.read("a.ron"), here.read("b.ron"));
    assert!(here.read("a.ron").contains("draws: ["));
    here.run("check a.ron --json").has(json!({"verdict": "accepted", "determined": null}));
    here.run("check a.ron --rules guess.py --json").has(json!({"verdict": "accepted", "determined": true}));
    here.run("replay a.ron --rules guess.py --json -- sh solver.sh 1")
        .has(json!({"verdict": "wrong-answer", "at_test": 1}));
    here.run("record guess.py --set m=2 -- true").exits(2).complains("unknown value \"m\"");
    here.run("record guess.py --n 1001 -- true").exits(2).complains("no case with n = 1001");
}

#[test]
fn a_secret_by_hand_is_held_to_the_forms_and_serves_every_command() {
    let Some(here) = with_guess() else { return };
    here.write("fixtures/a.ron", r#"(outside: "guess", secret: [{"n": 4, "x": 3}, {"n": 1, "x": 1}])"#);
    here.run("test --update --rules guess.py -- sh solver.sh").exits(0);
    here.run("test --rules guess.py -- sh solver.sh").exits(0);
    here.run("test --rules guess.py -- sh solver.sh 1").exits(1);
    let typed = "printf '? 2\\n! 3\\n! 1\\n' | toolkit";
    here.shell(&format!("{typed} jury fixtures/a.ron --rules guess.py")).exits(0).says("2\n4\nno\n1\n");
    here.shell(&format!("{typed} replay fixtures/a.ron --rules guess.py --play solver"))
        .exits(0)
        .says("accepted");
    for (secret, cause) in [
        (r#"{"n": 0, "x": 1}"#, "n = 0 is outside"),
        (r#"{"x": 1}"#, "has no \"n\""),
        ("[1, 2]", "a secret is a map"),
        (r#"{"n": 2, "x": {"y": 1}}"#, "only numbers, strings"),
    ] {
        here.write("b.ron", format!("(secret: {secret})"));
        here.run("replay b.ron --rules guess.py -- true").exits(2).complains("b.ron:1:").complains(cause);
    }
}

#[test]
fn shrinking_reaches_the_least_case() {
    let Some(here) = with_guess() else { return };
    for (bug, least) in [
        ("'n >= 137'", r#"{"n": 137, "x": 1}"#),
        ("'low > 20 && low == n'", r#"{"n": 21, "x": 21}"#),
        ("'last > 5 && n > 1'", r#"[{"n": 6, "x": 6}, {"n": 2, "x": 1}]"#),
    ] {
        here.run(&format!("stress guess.py --runs 360 -o bug.ron -- sh solver.sh {bug}"))
            .exits(1)
            .says("--rules guess.py");
        assert_eq!(secret_of(&here, "bug.ron"), least, "{bug}");
    }
    here.write("big.ron", r#"(secret: [{"n": 9, "x": 2}, {"n": 900, "x": 555}, {"n": 30, "x": 1}])"#);
    here.run("shrink big.ron --rules guess.py -o small.ron -- sh solver.sh 'low >= 7'")
        .exits(1)
        .says("from 3 tests with n = 900");
    assert_eq!(secret_of(&here, "small.ron"), r#"{"n": 7, "x": 7}"#);
}

#[test]
fn a_sound_solver_passes_and_is_compared_with_another() {
    let Some(here) = with_guess() else { return };
    here.run("stress guess.py --runs 40 --strict --against 'sh solver.sh' -- sh solver.sh")
        .exits(0)
        .says("needs more in 0 cases")
        .says("every secret up to n = ");
    here.run("stress guess.py --runs 10 --adaptive -- sh solver.sh").exits(0);
}

#[test]
fn a_conversation_with_no_secret_is_held_to_every_case() {
    let Some(here) = with_guess() else { return };
    let table: [(&str, Value); 6] = [
        ("<1/<4/>? 2/<no/>? 3/<yes/>! 3", json!({"verdict": "accepted", "determined": true})),
        ("<1/<4/>? 2/<no/>! 3", json!({"verdict": "accepted", "determined": false})),
        ("<1/<4/>? 2/<no/>! 2", json!({"verdict": "wrong-answer"})),
        ("<1/<4/>? 2/<no/>? 1/<yes/>! 1", json!({"verdict": "inconsistent", "at_query": 2})),
        ("<2/<1/>! 1/<2/>? 2/<no", json!({"verdict": "inconsistent", "at_test": 2})),
        ("<1/<4/>? 2/<no", json!({"verdict": "no-answer"})),
    ];
    for (lines, keys) in table {
        here.write("a.ron", conversation("", lines)).run("check a.ron --rules guess.py --json").has(keys);
    }
    here.write("a.ron", conversation("", "<2/<8/>? 7/<no/>! 8"));
    here.run("replay a.ron --rules guess.py -o b.ron -- sh solver.sh").exits(0);
    assert!(secret_of(&here, "b.ron").starts_with(r#"[{"n": 8, "x": 8}, "#));
}

#[test]
fn what_can_not_be_walked_is_unknown() {
    let Some(here) = with_guess() else { return };
    here.write("a.ron", conversation("", "<1/<2/>? 1/<no/>! 2"));
    for (old, new, why) in [
        ("s.x = draw(1, s.n)", "s.x = draw(1, s.n); s.salt = permutation(30)", "too many cases"),
        ("rules(", "rules(complete=False, ", "can't draw every secret"),
        ("s.x = draw(1, s.n)", "import random; s.x = random.randint(1, s.n)", "randomness other than"),
        (
            "s.x = draw(1, s.n)",
            "import random; s.x = random.Random(5).randint(1, s.n)",
            "randomness other than",
        ),
        ("s.x = draw(1, s.n)", "import time; s.x = 2; s.at = time.time_ns()", "randomness other than"),
        ("s.x = draw(1, s.n)", "s.n = 5; s.x = 1", "no case that @case draws"),
    ] {
        here.write("odd.py", GUESS.replace(old, new));
        here.run("check a.ron --rules odd.py --json")
            .has(json!({"verdict": "unjudged", "determined": null}))
            .says(why);
        if !why.starts_with("no case") {
            here.run("record odd.py --n 2 --adaptive -- sh solver.sh").exits(2).complains(why);
        }
    }
    here.write("odd.py", GUESS.replace("draw(1, s.n)", "1"));
    here.write("b.ron", conversation(r#"secret: {"n": 2, "x": 2},"#, "<1/<2/>? 1/<no/>! 2"));
    here.run("check b.ron --rules odd.py").exits(0).says("@case misses some secrets");
}

#[test]
fn a_handler_that_draws_repeats_but_proves_nothing() {
    let Some(here) = with_guess() else { return };
    here.write("liar.py", GUESS.replace("if s.x <= y", "if draw(0, 1)"));
    here.run("record liar.py --n 1000 -o a.ron -- sh solver.sh").exits(1);
    here.run("replay a.ron --rules liar.py --json -- sh solver.sh").has(json!({"identical": true}));
    here.run("check a.ron --rules liar.py").exits(1).says("wrong-answer").never_says("the file says");
    here.run("record liar.py --n 2 --adaptive -- sh solver.sh").exits(3).says("the jury can't be adaptive");
}

#[test]
fn an_imported_sample_has_no_secret() {
    let Some(here) = with_guess() else { return };
    here.write("sample.txt", "Input\n1\n2\nno\n\nOutput\n? 1\n! 2\n");
    here.run("import sample.txt --rules guess.py -o a.ron").exits(0);
    here.run("check a.ron --rules guess.py --json").has(json!({"verdict": "accepted", "determined": true}));
}

#[test]
fn the_adversary_takes_any_chance_to_fault_the_solver() {
    let Some(here) = with_guess() else { return };
    here.write("lucky.sh", "read t; read n; echo '? 1'; read reply; echo '! 2'");
    here.run("record guess.py --n 3 --adaptive -o a.ron --json -- sh lucky.sh")
        .has(json!({"verdict": "wrong-answer"}));
    assert_eq!(secret_of(&here, "a.ron"), r#"{"n": 3, "x": 3}"#);
    here.run("check a.ron").exits(1);
    here.run("record guess.py --n 513 --adaptive -o a.ron --json -- sh solver.sh")
        .has(json!({"verdict": "accepted", "queries": 10}));
}

#[test]
fn a_jury_may_lead_keep_state_choose_among_replies_and_score() {
    let Some(here) = with_guess() else { return };
    here.write(
        "game.py",
        r#"from toolkit import *
rules(opening="n:3..3")
@prepare
def start(s): s.total = 0
@setup("goal g:1..9")
def aim(s, g): s.goal = g
@prompt("now:0..99")
def tell(s): return s.total
@query("add k:1..5 -> sign:a|b half:real(0, 99, 2) until sign == 'b' and k == 5")
def add(s, k):
    legal(k != 4, "never four")
    s.total += k
    s.score = s.total
    right(s.total <= s.goal, "too far")
    return ("b", s.total / 2) if k == 5 else any_of(("a", s.total / 2), ("b", s.total / 2))
"#,
    );
    let play = |moves: &str| {
        here.run(&format!("record game.py -o a.ron --json -- sh -c 'echo goal 8; for k in {moves}; do echo add $k; done; cat >/dev/null'"))
    };
    play("4").has(json!({"verdict": "illegal-query", "at_query": 1})).says("never four");
    play("3 3 5").has(json!({"verdict": "wrong-answer", "at_query": 3})).says("too far");
    play("2 5").has(json!({"verdict": "accepted", "score": 7.0}));
    assert!(here.read("a.ron").contains("Jury(\"b 3.50\")"));
    for sign in ["a", "b"] {
        here.write(
            "b.ron",
            conversation("", &format!("<3/>goal 8/<0/>add 2/<{sign} 1.00/<2/>add 5/<b 3.50")),
        );
        here.run("check b.ron --rules game.py").exits(0).says("accepted");
    }
}

#[test]
fn rules_that_misbehave_are_named_by_their_line() {
    let Some(here) = with_guess() else { return };
    let with_reply = |code: &str| {
        here.write("odd.py", GUESS.replace("def at_most(s, y):", &format!("def at_most(s, y):\n    {code}")));
        here.run("record odd.py --time-limit 0.5 -o a.ron -- sh solver.sh")
    };
    with_reply("1 // 0").exits(3).says("odd.py:8: ZeroDivisionError");
    with_reply("raise SystemExit").exits(3).says("odd.py:8: a rules file must not exit");
    with_reply("input()").exits(3).says("odd.py:8:").says("must not read standard input");
    with_reply("import os; os._exit(7)").exits(3).says("code 7");
    with_reply("return 'maybe'").exits(3).says("\"maybe\"");
    with_reply("return -1").exits(3).says("breaks its form");
    with_reply("return").exits(3).says("`at_most` must return r");
    with_reply("print('asked', y)").exits(0).complains("asked 5");
    with_reply("import os; open('pid', 'w').write(str(os.getpid()))\n    while True: y += 1")
        .exits(3)
        .says("odd.py:9: the rules are still running");
    here.shell("kill -0 $(cat pid)").exits(1);
    with_reply("if any_of(True, False): pass").exits(3).says("odd.py:8:").says("to be returned");
    for (old, new, advice) in [
        ("from toolkit import *", "", "start the file with"),
        ("? y:1..n", "? y", "`at_most` must take (s)"),
        ("s.x = draw", "global x; x = draw", "sets a global"),
        ("s.x = draw", "return draw", "must return nothing"),
        ("\"t:1..50\"", "50", "`tests` is a string"),
    ] {
        here.write("odd.py", GUESS.replace(old, new));
        here.run("record odd.py -- true").exits(2).complains("odd.py:").complains(advice);
    }
    with_reply("(").exits(2).complains("odd.py:").complains("SyntaxError");
    here.write("odd.py", GUESS.replace("y:1..n", "y:1..m"))
        .run("record odd.py -- true")
        .exits(2)
        .complains("odd.py:6:16");
    here.shell("PATH=/nowhere $(command -v toolkit) record guess.py -- true").exits(2).complains("python3");
}

#[test]
fn python_is_never_run_on_a_transcripts_word() {
    let Some(here) = with_guess() else { return };
    here.run("record guess.py -o a.ron -- sh solver.sh").exits(0);
    here.write("guess.py", "open('ran', 'w')")
        .write("toolkit.ron", r#"(problems: {"guess": (rules: "guess.py")})"#);
    for command in ["check a.ron", "show a.ron", "diff a.ron a.ron", "export a.ron"] {
        here.run(command).exits(0);
    }
    assert!(!here.path("ran").exists());
}

#[test]
fn a_model_that_can_t_tell_is_not_asked_for_again() {
    let Some(here) = with_guess() else { return };
    here.write("wide.py", GUESS.replace("budget=", "complete=False, budget=").replace("draw(1, s.n)", "1"));
    here.write("log.interaction", "<1\n<4\n>? 2\n<no\n>! 3\n")
        .run("import log.interaction -o run.ron")
        .exits(0);
    here.run("check run.ron").says("unjudged").says("(--rules rules.py) would");
    here.run("check run.ron --rules wide.py").says("unjudged").never_says("(--rules rules.py) would");
}

#[test]
fn the_cost_of_a_lone_test_is_told_once() {
    let Some(here) = with_guess() else { return };
    here.write("cost.py", "from toolkit import *\nrules(total_budget=50)\nquery('? cost 4')(lambda s: None)\nanswer('!')(lambda s: True)\n");
    here.run("record cost.py -- printf '?\\n!\\n'").exits(0).says("1 query, cost 4 of 50 in all)");
}
