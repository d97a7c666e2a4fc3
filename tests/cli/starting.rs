//! `init`, the statement's sample, and commands that name no problem.

use serde_json::json;

use crate::support::{Sandbox, has};

const NUMBER: &str = "Input\n1\n4\nno\n\nOutput\n? 2\n! 3\n";
const TREE: &str = "Input\n1\n8\n2 1\n7 8\n3 2\n3 4\n5 4\n6 5\n6 7\n5\n0\nOutput\n? 4\n? 5\n! 5\n";
const TWICE: &str = "InputCopy\nfirst\n1\n2\nOutputCopy\nab\nInputCopy\nsecond\nab\nOutputCopy\n1\n2\n";

fn started(kind: &str, sample: &str) -> Option<Sandbox> {
    let here = Sandbox::new();
    here.write("sample.txt", sample).run(&format!("init mine --like {kind} --sample sample.txt")).exits(0);
    has("python3").then_some(here)
}

#[test]
fn each_kind_fits_its_sample_and_accepts_its_solver() {
    for (kind, sample) in [
        ("number", "\u{feff}Input \r\n1\r\n4\r\nno\r\n\r\nOutput\r\n? 2\r\n! 3\r\n"),
        ("permutation", "Input\n1\n2\n>\nOutput\n? 1 2\n! 2 1\n"),
        ("tree", TREE),
        ("game", "Input\tOutput\n5 2\t\n\tfirst\n\t2\n1\t\n\t2\n"),
        ("twice", TWICE),
        ("subtasks", "Input\n3\n1\nOutput\n? 100\n! 1\n"),
    ] {
        let Some(here) = started(kind, sample) else { return };
        assert_eq!(here.read("samples/mine-1.txt"), sample);
        here.run("stress solver.py --runs 3 --n 30").exits(0).complains("rules.py fits samples/mine-1.txt");
        here.run("record rules.py solver.py -o run.ron --json").has(json!({"problem": "mine"})).exits(0);
    }
}

#[test]
fn a_model_that_misreads_the_sample_is_blamed_and_the_solver_is_not_run() {
    for (kind, sample, [right, wrong], cause) in [
        ("number", NUMBER, ["yes|no", "YES|NO"], "is not YES or NO"),
        ("number", NUMBER, ["s.x <= y", "s.x > y"], "`judge` finds it wrong"),
        ("number", &NUMBER.replace("no\n", "no\nCorrect\n"), ["", ""], "\"Correct\""),
        ("tree", TREE, ["return s.parent[v]", "return v"], "fits no secret"),
        ("twice", TWICE, ["found == s.numbers", "found != s.numbers"], "`read` finds it wrong"),
    ] {
        let Some(here) = started(kind, sample) else { return };
        here.write("rules.py", here.read("rules.py").replace(right, wrong));
        for problem in ["", "mine", "./rules.py", "--rules mine"] {
            here.run(&format!("stress {problem} -- touch ran"))
                .exits(2)
                .complains("rules.py does not fit samples/mine-1.txt")
                .complains(cause);
        }
        assert!(!here.path("ran").exists());
    }
}

#[test]
fn a_sample_with_too_many_secrets_is_held_only_to_the_forms() {
    let Some(here) = started("number", &NUMBER.replace('4', "4000000")) else { return };
    here.run("stress solver.py --runs 1").exits(0).complains("too many cases").never_says("rules.py fits");
}

#[test]
fn the_only_problem_needs_no_name() {
    let Some(here) = started("number", NUMBER) else { return };
    here.write("hasty.py", here.read("solver.py").replace("low < high", "low + 1 < high"));
    here.run("stress hasty.py --no-shrink").exits(1).says("wrote mine-failure.ron");
    here.run("shrink mine-failure.ron hasty.py -o small.ron").exits(1).says("wrong-answer");
    here.run("replay mine-failure.ron solver.py").exits(0).says("accepted (mine");
    here.run("record solver.py --n 9 -o fixtures/a.ron").exits(0).says("accepted (mine, n = 9");
    here.run("test solver.py --update").exits(0);
    here.run("test hasty.py").exits(1);
    here.run("import sample.txt -o sample.ron").exits(0);
    here.run("check sample.ron --json").has(json!({"problem": "mine", "verdict": "unjudged"}));
    here.run("check sample.ron --json --rules").has(json!({"verdict": "accepted", "determined": false}));
    here.run("check sample.txt").exits(2).complains("toolkit import sample.txt");
    here.run("pack -o package --accepted hasty.py").exits(1).says("wrong-answer");
    // The starter's solver belongs to the starter's model, so it is never a default.
    here.run("stress").exits(2).complains("no solver to run");
}

#[test]
fn a_model_is_not_run_unless_it_is_named() {
    let here = Sandbox::new();
    here.write("rules.py", "open('ran', 'w')").write("sol.py", "open('ran', 'w')");
    for command in ["stress sol.py", "record sol.py", "stress", "pack -o p --accepted sol.py"] {
        here.run(command)
            .exits(2)
            .complains("toolkit init NAME")
            .complains("toolkit stress rules.py sol.cpp");
    }
    assert!(!here.path("ran").exists());
}

#[test]
fn a_folder_holds_several_problems_and_no_file_is_replaced() {
    let here = Sandbox::new();
    let own = "// Mine (and kept).\r\n(time_limit: 3)\r\n";
    here.write("toolkit.ron", own).write("solver.py", "mine").write("c_rules.py", "mine");
    here.run("init a").exits(0).says("a_rules.py").says("toolkit stress sol.cpp");
    here.run("init b --like tree").exits(0).says("toolkit stress b sol.cpp");
    let project = here.read("toolkit.ron");
    assert!(project.starts_with("// Mine (and kept).\r\n(") && project.ends_with("time_limit: 3)\r\n"));

    here.run("init A").exits(2).complains("already");
    here.run("init c").exits(2).complains("c_rules.py");
    here.run("init ../up").exits(2).complains("letters");
    here.run("init d --sample solver.py").exits(2).complains("solver.py");
    here.write("samples", "").write("sample.txt", NUMBER).run("init d --sample sample.txt").exits(2);
    assert!(!here.path("c_solver.py").exists() && !here.path("d_rules.py").exists());
    assert_eq!(
        [here.read("solver.py"), here.read("c_rules.py"), here.read("toolkit.ron")],
        ["mine", "mine", &project]
    );

    here.run("stress a_solver.py").exits(2).complains("name one of them: b, a");
    if has("python3") {
        here.run("record b b_solver.py -o b.ron").exits(0).says("accepted (b");
    }
}

#[test]
fn a_draft_from_a_header_says_what_is_left_and_works_once_that_is_written() {
    if !has("python3") || !has("g++") {
        return;
    }
    let here = Sandbox::new();
    here.copy("examples/models/coins");
    here.run("init heavy --header coins/coins.h")
        .exits(0)
        .says("you write find_heavy, and that the judge provides weigh");
    let search = || here.run("stress coins/thirds.cpp --runs 5");
    search().exits(2).complains("not finished").complains("draw the secret").complains("a call of weigh");

    let draft = here.read("rules.py");
    let mut model: String = draft.split_inclusive('\n').filter(|line| !line.starts_with("todo(")).collect();
    let mut fill = |blank: &str, text: &str| {
        assert!(model.contains(blank), "{blank}: {model}");
        model = model.replacen(blank, text, 1);
        here.write("rules.py", &model);
    };
    fill("MOST_CALLS", "7");
    search().exits(2).complains("LOW");
    fill("N:LOW..HIGH", "N:2..1000");
    fill("left:list(LOW..HIGH, SHORTEST..LONGEST)", "left:list(0..N-1, 1..N)");
    fill(
        "right:list(LOW..HIGH, SHORTEST..LONGEST) -> result:LOW..HIGH",
        "right:list(0..N-1, 1..N) -> result:-1..1",
    );
    fill("returns result:LOW..HIGH", "returns result:0..N-1");
    fill("raise NotImplementedError", "s.heavy = draw(0, s.N - 1)");
    search().exits(3).says("jury-error").says("NotImplementedError");
    fill("raise NotImplementedError", "return (s.heavy in right) - (s.heavy in left)");
    fill("raise NotImplementedError", "return result == s.heavy");
    search().exits(0);
}

#[test]
fn a_draft_has_a_form_for_each_type() {
    let header =
        "\u{feff}#pragma once\r\n#define TWICE(x) \\\r\n  int no(x);\r\n/* int no(); */ using namespace std;
typedef long long ll; using Grid = std::vector<std::vector<bool>>; const int MOST = max(1, 2);
struct Point { int no(); }; inline int defined() { return no(); }
extern \"C\" { void solve(int, const ll from[], int edges[][2], unsigned long long); }
std::pair<int, string> query(const Grid &s, vector<pair<int, double>> cost, char c = ';');
void answer(Point p); bool limit(void);";
    let here = Sandbox::new();
    here.write("all.h", header).write("none.h", "int x;");
    here.run("init a --header none.h").exits(2).complains("none.h: it declares no function");
    here.run("init a --header all.h --writes slove").exits(2).complains("solve");
    here.run("init a --header all.h --writes solve").exits(0).never_says("assumes");
    let draft = here.read("rules.py").replace("LOW..HIGH", "I").replace("SHORTEST..LONGEST", "L");
    let queries: Vec<&str> = draft.lines().filter(|line| line.starts_with("@query")).collect();
    assert_eq!(
        queries,
        [
            "@query(\"query s_:list(list(0|1, L), L) cost_:list(part1:I part2:real(LOW, HIGH), L) c:chars('a-z', 1) \
             -> result1:I result2:chars('a-z', L)\")",
            "@query(\"answer p:TYPE\")",
            "@query(\"'limit' -> result:0|1\")"
        ]
    );
    assert!(
        draft.contains("opening=\"solve arg1:I from_:[I]*LENGTH edges:[[I]*2]*LENGTH arg4:I\""),
        "{draft}"
    );
    if has("python3") {
        here.run("stress -- true")
            .exits(2)
            .complains("the type Point has no form")
            .complains("solve returns nothing");
    }
}

#[test]
fn a_program_that_is_named_after_a_problem_is_not_taken_for_the_solver() {
    let here = Sandbox::new();
    here.write("shuffle", "#!/bin/sh\n").shell("chmod +x shuffle").exits(0);
    here.run("record shuffle -o a.ron").exits(0).says("accepted (shuffle");
    here.run("record shuffle ./shuffle -o b.ron").exits(1).says("no-answer");
}

#[test]
fn a_sample_may_have_a_run_that_is_not_interactive() {
    let sample = "Input\nfirst\n2\n0\n27\nOutput\naa\nbb\nInput\nsecond\n2\nbb\naa\nOutput\n27\n0\n";
    let Some(here) = started("twice", sample) else { return };
    here.copy("examples/models").write("rules.py", here.read("models/notes.py"));
    here.run("stress models/solvers/notes.py --runs 2").exits(0).complains("every message fits its form");
}
