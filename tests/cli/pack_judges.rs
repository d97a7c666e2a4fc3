//! What `pack` writes for each judge: the layout, the scores, the tests and the solvers' folders.
//! `.ci/judges` gives such packages to the judges' own tools.

use crate::pack_again::{MODEL, PACK, RIGHT, edit, guess};
use crate::support::has;

#[test]
fn each_judge_gets_its_own_layout_and_refuses_what_it_can_t_run() {
    let Some(here) = guess() else { return };
    here.run("pack postcard.py -o p --accepted right.sh --judge kattis").exits(2).complains("2 passes");
    here.run("pack rules.py -o My-Task --accepted right.sh --judge kattis").exits(2).complains("a-z and 0-9");
    here.run(PACK).exits(0).says("which BAPCtools takes; for the others").says("survives 25 mutations");
    here.run(&format!("{PACK} --judge domjudge")).exits(0).says("import p.zip").says("Kattis legacy");
    assert_eq!(here.shell("ls -A p | xargs").stdout.matches("output_validator").count(), 1);
    assert!(here.read("p/problem.yaml").contains("validation: custom interactive\n"));

    edit(&here, "p/problem_statement/problem.en.tex", "% Tell", "A 5\\% chance. % Use binary search\n% Tell");
    here.run(&format!("{PACK} --time-limit 3")).exits(0).says("import p.zip");
    here.shell("python3 -m zipfile -e p.zip z && diff -r p z | sort")
        .says("Only in p: packed.sums\nOnly in z: problem.txt\n");
    assert_eq!(here.read("z/.timelimit"), "3\n");
    let text = here.read("z/problem.txt");
    assert!(
        text.contains("A 5% chance.") && text.contains("(1 <= y <= n)") && text.contains("\n>? 1\n"),
        "{text}"
    );
    assert!(!text.contains("binary") && !text.contains('\\'), "{text}");
}

#[test]
fn a_scored_package_is_worth_what_the_model_says() {
    let Some(here) = guess() else { return };
    let scored = |score: &str| MODEL.replace("    return x", &format!("    s.score = {score}\n    return x"));
    here.write("rules.py", scored("-4")).run(PACK).exits(2).complains("negative score");
    here.write("rules.py", scored("100 * s.x"));
    here.run(&format!("{PACK} --judge bapctools")).exits(2).complains("only pass-fail");
    assert!(!here.path("p").exists());
    for judge in ["", "--judge kattis"] {
        here.run(&format!("{PACK} {judge}")).exits(0).says(" 100 ");
    }
}

#[test]
fn a_setter_adds_tests_and_chooses_the_samples() {
    let Some(here) = guess() else { return };
    edit(&here, "rules.py", "opening=\"n:2..2\", budget=3", "opening=\"n:2..3\", budget=3");
    here.write("mine/hack.in", "\u{feff}{\"n\":3,  \"x\":2} \r\n\r\n").write("mine/hack.ans", "");
    here.write("a.in", "{\"n\": 2, \"x\": 2}").write("b.in", "{\"n\": 4, \"x\": 3}");
    let pack = format!("{PACK} --test mine --sample a.in --sample b.in");
    here.run(&pack).exits(2).complains("b.in").complains("n = 4");
    here.write("b.in", "{\"n\": 3, \"x\": 3}").run(&pack).exits(0);
    assert_eq!(here.read("p/data/secret/01-hack.in"), "{\"n\": 3, \"x\": 2}\n");
    assert_eq!(here.read("p/data/sample/2.interaction"), "<3\n>? 1\n<no\n>? 2\n<no\n>! 3\n");
    here.shell("grep -Fxf p/data/sample/1.in p/data/secret/*.in").exits(1);
}

#[test]
fn a_solver_comes_whole_as_clean_text_under_a_name_that_judges_take() {
    let Some(here) = guess().filter(|_| has("gcc")) else { return };
    here.write("lib/x.h", "#define X 1\r\n").write("маша.sh", RIGHT).write("петя.sh", RIGHT);
    here.write(
        "src/one.c",
        "\u{feff}#include <stdio.h>\r\n#include \"../lib/x.h\"\r\nint main() { printf(\"! %d\\n\", X); }",
    );
    here.write("flag.c", "#include \"x.h\"\nint main() {}")
        .write("toolkit.ron", r#"(build: {"sh": "sh {source}", "c": "gcc -Ilib -o {output} {source}"})"#);
    here.run(&format!("{PACK} --rejected flag.c")).exits(2).complains("lib/x.h only by the -I");
    here.write("two.py", "import os, helper\n").write("helper.py", "raise ValueError\n");
    here.run(
        "pack rules.py -o p --accepted маша.sh --accepted петя.sh --rejected src/one.c --rejected two.py",
    )
    .exits(0);
    let files = "accepted/solver-2.sh accepted/solver.sh run_time_error/two-py/__main__.py run_time_error/two-py/helper.py \
                 wrong_answer/one-c/lib/x.h wrong_answer/one-c/src/one.c\n";
    assert_eq!(here.shell("cd p/submissions; find * -type f | LC_ALL=C sort | xargs").stdout, files);
    let copy = here.read("p/submissions/wrong_answer/one-c/src/one.c");
    assert!(copy.starts_with('#') && copy.ends_with("}\n") && !copy.contains('\r'), "{copy}");
}

#[test]
#[cfg(linux_path)]
fn a_solver_that_fails_only_by_chance_is_refused() {
    let Some(here) = guess().filter(|_| has("gcc")) else { return };
    here.write(
        "rules.py",
        "from toolkit import *\nrules(opening='n:1..999')\nanswer('y:0..1')(lambda s, y: y == 1)\n",
    );
    here.write("coin.c", "#include <stdio.h>\n#include <unistd.h>\nint main() { unsigned u; getentropy(&u, 4); puts(u % 60 ? \"1\" : \"0\"); }\n");
    here.write("right.sh", "echo 1")
        .run(&format!("{PACK} --rejected coin.c"))
        .exits(1)
        .says("only by chance");
}

#[test]
fn the_statement_reads_as_a_person_would_write_it_and_unchecked_secrets_are_named() {
    let Some(here) = guess() else { return };
    let model = r#"from toolkit import *
rules(opening="n:500000..500000 k:12..12", budget="5*n//3 + 5")
@case
def hide(s): s.p = permutation(s.k)
@query("'--' x:0..9 z:0..9 where x != z -> y:1..9 where y == x | () where x == 0")
def echo(s, x, z): return x or None
@query("e a:list(1..k, 0..3) ; edges:[u:1..n v:1..n]*(k-1) limit 1")
def edges(s, a, edges): pass
@answer("! x:1..n")
def judge(s, x): return x == s.n
"#;
    here.write("rules.py", model).write("right.sh", "read n k; echo ! $n");
    here.run(PACK).exits(0).says("whether @case could draw s.p\n");
    let statement = here.read("p/statement/problem.en.tex");
    for words in [
        r"$n = 5 \cdot 10^{5}$",
        r"``\texttt{-{}-} $x$ $z$'', where $x$ and $z$ are integers ($0 \le x, z \le 9$), and $x \ne z$.",
        r"Nothing, if and only if $x = 0$.",
        r"$|a|$ $a_{1}\ \ldots\ a_{|a|}$'', then $k - 1$ lines of the form ``$u$ $v$''",
        r"at most $\lfloor 5n / 3 \rfloor + 5$ queries",
    ] {
        assert!(statement.contains(words), "{words} in {statement}");
    }
}

#[test]
fn the_mean_of_a_model_is_the_mean_of_its_package() {
    let Some(here) = guess() else { return };
    edit(&here, "rules.py", "budget=3", "score='mean'");
    edit(&here, "rules.py", "    return x", "    s.score = 100 * s.x\n    return x");
    here.run(PACK).exits(0).says(" 150 ");
}

#[test]
fn subtasks_become_groups_of_tests_in_the_models_own_form() {
    let Some(here) = guess() else { return };
    let subtasks = "rules(opening='n:3..3', input='n x:1..n', budget=3)
subtask(30, 'x == 1', budget=1)
subtask(70, score=lambda s: 1 if queries_asked() <= 2 else 0.5)";
    edit(&here, "rules.py", MODEL.lines().nth(1).unwrap(), subtasks);
    here.write("wasteful.sh", RIGHT.replace("read n;", "read n; echo '? 1'; read r;"));
    here.write("hack.txt", "3   2\r\n");
    let pack = format!("{PACK} --partial wasteful.sh --test hack.txt");
    here.run(&format!("{pack} --judge domjudge")).exits(2).complains("only pass-fail");
    here.run(&format!("{PACK} --partial right.sh")).exits(1).says("earns all the points");
    for judge in ["", "--judge kattis"] {
        here.run(&format!("{pack} {judge}")).exits(0).says(" 100 ").says("2 of 2 submissions as expected");
        assert_eq!(
            here.read("p/submissions/submissions.yaml"),
            "partially_accepted/wasteful.sh:\n  score: 35\n"
        );
    }
    assert_eq!(
        here.shell("cat p/data/secret/subtask1/*.in p/data/secret/subtask2/01-hack.in").stdout,
        "3 1\n3 2\n"
    );
    let statement = here.read("p/problem_statement/problem.en.tex");
    for words in
        ["Subtask 1 (30 points): $x = 1$ and you may make at most $1$ query.", "file has a line ``$n$ $x$''"]
    {
        assert!(statement.contains(words), "{words} in {statement}");
    }
    assert!(
        here.read("p/data/secret/subtask1/testdata.yaml").contains("input_validator_flags: --subtask 1\n")
    );
    let validate =
        |input| here.write("1.in", input).shell("python3 p/input_validators/validator.py --subtask 1 < 1.in");
    validate("3 1\n").exits(42);
    validate("3 2\n").exits(43).complains("the subtask needs x == 1");
    validate("3 1\n\n").exits(43).complains("an empty line");
}

#[test]
fn a_solver_that_is_a_function_is_packed_with_its_header_and_its_stub() {
    let Some(here) = guess().filter(|_| has("g++")) else { return };
    edit(&here, "coins/rules.py", "N:2..1000", "N:3..3");
    let pack = "pack coins/rules.py -o p --accepted coins/thirds.cpp --judge";
    here.run(&format!("{pack} domjudge")).exits(2).complains("can't be a function");
    here.run(&format!("{pack} kattis")).exits(0).says("submissions/accepted/thirds.cpp ");
    assert_eq!(here.read("p/attachments/coins.h"), here.read("coins/coins.h"));
    assert!(here.read("p/include/cpp/stub.cpp").contains("#include \"coins.h\"\n"));
}

#[test]
fn in_the_legacy_format_the_first_of_mixed_failures_gives_the_folder() {
    let Some(here) = guess() else { return };
    here.write("mixed.sh", "read n; echo '? 1'; read r; [ $r = yes ] && exit 3; echo '! 1'");
    here.write("a.in", "{\"n\": 2, \"x\": 2}");
    here.run(&format!("{PACK} --rejected mixed.sh --sample a.in --judge kattis"))
        .exits(0)
        .says("wrong_answer/mixed.sh");
}
