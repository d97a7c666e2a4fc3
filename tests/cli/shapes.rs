//! Replies and prompts of several shapes.

use serde_json::json;

use crate::support::{Sandbox, has, repository};

/// Checks lines such as `<5` and `>? 1` against rules in RON.
fn checked(rules: &str, lines: &str) -> serde_json::Value {
    let here = Sandbox::new();
    here.write("rules.ron", rules).write("log.interaction", lines.replace('/', "\n"));
    here.run("import log.interaction -o run.ron").exits(0);
    here.run("check run.ron --rules rules.ron --json").json()
}

/// A folder with each example's model as `NAME.py`, and its solvers in `solvers/`.
pub fn with_examples() -> Option<Sandbox> {
    let here = Sandbox::new();
    here.shell(&format!("cp -R '{}'/. .", repository("examples/models").display())).exits(0);
    for (folder, name) in [("take-away", "take_away"), ("postcard", "postcard"), ("lamps", "lamps")] {
        for file in std::fs::read_dir(repository("examples").join(folder)).unwrap().map(|it| it.unwrap()) {
            let copy = match file.file_name().to_str().unwrap() {
                "rules.py" => format!("{name}.py"),
                "solver.py" => format!("solvers/{name}.py"),
                other if other.ends_with(".py") => format!("solvers/{name}_{other}"),
                _ => continue,
            };
            here.write(&copy, std::fs::read(file.path()).unwrap());
        }
    }
    if has("python3") { Some(here) } else { None }
}

#[test]
fn a_reply_s_first_tokens_choose_its_shape() {
    let rules = r#"(opening: "n:1..9", queries: "? x:1..n -> -1 | won | k:0..n a:[1..n]*k | near d:-3..3 until won")"#;
    for (lines, verdict) in [
        ("<5/>? 1/<-1/>? 2/<2 4 5/>? 2/<0/>? 3/<near -2/>? 1/<won", "unjudged"),
        ("<5/>? 1/<-1", "no-answer"),
        ("<5/>? 1/<won/>? 1", "wrong-answer"),
        ("<5/>? 1/<near 4/>? 1", "jury-error"),
        ("<5/>? 1/<lost/>? 1", "jury-error"),
        ("<5/>? 1/<won | 2", "jury-error"),
    ] {
        assert_eq!(checked(rules, lines)["verdict"], verdict, "{lines}");
    }
}

#[test]
fn a_reply_may_be_left_out() {
    let free = r#"(queries: "? x:0..9 -> hit:1..9 | ()", answer: "!")"#;
    assert_eq!(checked(free, ">? 1/>? 2/<4/>? 3/>!")["legal"], true);
    let bound = r#"(queries: "? x:0..9 -> hit:1..9 | () where x == 0", answer: "!")"#;
    assert_eq!(checked(bound, ">? 0/>? 2/<4/>!")["verdict"], "unjudged");
    assert_eq!(checked(bound, ">? 0/<4/>!")["verdict"], "jury-error");
    assert_eq!(checked(bound, ">? 2/>!")["verdict"], "jury-error");
}

#[test]
fn a_prompt_can_end_the_test() {
    let rules = r#"(tests: "t:1..5", prompt: "add x:1..9 | stop until stop", queries: "y:0..99")"#;
    assert_eq!(checked(rules, "<2/<add 3/>3/<stop/<stop")["tests"], 2);
    assert_eq!(checked(rules, "<1/<add 3/>3/<stop/>4")["verdict"], "wrong-answer");
}

#[test]
fn a_prompt_may_need_no_move_and_a_list_may_end_with_its_line() {
    let rules =
        r#"(prompt: "add x:1..9 -> () | all ; now | stop until stop", queries: "? -> a:[1..9]*2..3")"#;
    assert_eq!(checked(rules, "<add 3/<add 4/<all/<now/>?/<3 4/<stop")["verdict"], "unjudged");
    assert_eq!(checked(rules, "<all/<now/>?/<3/<stop")["verdict"], "jury-error");
    assert_eq!(checked(rules, "<all/<now/>?/<3 4 5 6/<stop")["verdict"], "jury-error");
}

#[test]
fn shapes_that_can_t_be_told_apart_are_refused() {
    for (rules, cause) in [
        (r#"(queries: "? -> a:1..9 | b:int c:int")"#, "can't be distinguished from `a:1..9`"),
        (r#"(prompt: "p:1..9", queries: "? -> a:1..9 | ()")"#, "say when it is left out"),
        (r#"(queries: "? -> ()")"#, "one alternative of a reply"),
        (r#"(queries: "? -> a:1..9 |")"#, "a form is missing"),
    ] {
        let here = Sandbox::new();
        here.write("rules.ron", rules).write("run.ron", "(events: [])");
        here.run("check run.ron --rules rules.ron").exits(2).complains(cause).complains("rules.ron:1:");
    }
}

#[test]
fn a_bar_in_a_file_of_format_2_is_still_a_token() {
    let here = Sandbox::new();
    let file = r#"(version: 2, rules: (queries: ["? -> a:1..9 | b:1..9"], answer: "!"), verdict: "accepted",
        events: [Solver("?"), Jury("1 | 2"), Solver("!")])"#;
    here.write("run.ron", file).run("check run.ron").exits(0).says("accepted");
}

#[test]
fn treasure_is_recorded_proved_and_searched() {
    let Some(here) = with_examples() else { return };
    here.write("case.ron", r#"(outside: "treasure", secret: {"n": 100, "x": 48})"#);
    here.run("record case.ron --rules treasure.py --solver solvers/treasure.py -o run.ron").exits(0);
    assert_eq!(here.run("export run.ron").stdout, "<100\n>? 50\n<near -2\n>? 48\n<here\n");
    here.run("check run.ron --rules treasure.py --json").exits(0).has(json!({"determined": true}));
    here.write("lie.ron", here.read("run.ron").replace("near -2", "left"));
    here.run("check lie.ron --rules treasure.py").exits(3).says(r#"it is "left", but would be "near -2""#);
    here.run("record treasure.py --n 200 --adaptive --solver solvers/treasure.py -o late.ron").exits(0);
    here.run("stress treasure.py --solver solvers/treasure_wrong.py").exits(1).says(r#"{"n": 3, "x": 1}"#);
}

#[test]
fn a_result_of_no_shape_names_the_function_and_the_shapes() {
    let Some(here) = with_examples() else { return };
    here.write("treasure.py", here.read("treasure.py").replace("\"near\", s.x - y", "s.x - y"));
    here.run(
        "record treasure.py --n 4 --seed 1 -o run.ron -- sh -c 'read n; echo ? 1; read r; echo ? 2; read r'",
    )
    .exits(3)
    .says("treasure.py:13")
    .says("`dig` must return ('here') or ('near', d) or ('left') or ('right')");
}

#[test]
fn a_secret_keeps_its_tuples_and_a_wrong_answer_shows_the_right_one() {
    let Some(here) = with_examples() else { return };
    let model = "from toolkit import *\nrules(opening='N:1..9')\n@case\ndef hide(s): s.cells = [(s.N, draw(1, 1))]\n\
                 @answer('! x:1..N y:1..N')\ndef judge(s, x, y): return (x, y) in set(s.cells) and [x, y] in s.cells";
    here.write("cell.py", model);
    here.run("record cell.py --n 7 -o run.ron -- echo ! 7 1").exits(0);
    here.run("check run.ron --rules cell.py").exits(0);
    here.run("record cell.py --n 7 -o bad.ron -- echo ! 1 1")
        .exits(1)
        .says("a right answer has x = 7, y = 1");
    here.run("check bad.ron --rules cell.py").exits(1).says("a right answer has x = 7, y = 1");
}
