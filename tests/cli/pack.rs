//! `pack`: the package, and its programs.

use crate::pack_again::{self, edit, guess};
use crate::shapes::with_examples;
use crate::support::{Sandbox, has};
use crate::verify::listing;

const PACK: &str = "pack treasure.py -o p --accepted right.sh --rejected wrong.sh";

/// `$slip` is a condition under which it walks off the end.
const SOLVER: &str = r#"read high; low=1 n=$high
while y=$(((low + high) / 2)); echo "? $((slip ? 0 : y))"; read word d; do
    case $word in here) exit;; near) low=$((y + d)) high=$low;; left) high=$((y - 4));; *) low=$((y + 4));; esac
done"#;

fn solver(slip: &str) -> String {
    SOLVER.replace("slip", &format!("({slip})"))
}

fn treasure() -> Option<Sandbox> {
    let here = with_examples()?.with_quick_starts();
    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#);
    here.write("right.sh", solver("0")).write("wrong.sh", solver("n == 2 && low == 2"));
    Some(here)
}

#[test]
fn a_package_is_whole_repeats_and_needs_no_toolkit() {
    let Some(here) = treasure() else { return };
    here.write("treasure.py", here.read("treasure.py").replace("1_000_000", "10**6"));
    // No drawn test shows this bug, so the search must find one.
    here.write("wrong.sh", solver("n == 13 && low == 13"));
    here.run(&format!("{PACK} --testlib"))
        .exits(0)
        .says("submissions/wrong_answer/wrong.sh is rejected by secret/")
        .says("rejects-wrong-sh")
        .says("sample/1 is the interactor's real conversation")
        .says("2 of 2 submissions as expected\n");
    let tests: usize = here.shell("ls p/data/secret/*.in | wc -l").stdout.trim().parse().unwrap();
    assert!((10..=60).contains(&tests), "{tests}");
    assert_eq!(
        here.shell("cat p/data/secret/*-largest-n1000000-x1.in").stdout,
        "{\"n\": 1000000, \"x\": 1}\n"
    );
    assert!((5..=20).contains(&here.read("p/data/sample/1.interaction").lines().count()));
    here.shell("grep -Fxf p/data/sample/1.in p/data/secret/*.in").exits(1);
    let statement = here.read("p/statement/problem.en.tex");
    assert!(
        statement.contains("at most $20$ queries") && statement.contains(r"n \le 10^{6}$"),
        "{statement}"
    );
    let first = listing(&here);
    here.shell("rm -r p").exits(0);
    here.run(&format!("{PACK} --testlib -j 1")).exits(0);
    assert_eq!(listing(&here), first);

    here.write("1.in", "{\"n\": 2, \"x\": 2}\n").write("wrong.sh", solver("n == 2 && low == 2"));
    here.shell("python3 -I p/attachments/testing_tool.py -f 1.in sh right.sh")
        .exits(0)
        .says("> ? 2\n< here\nSuccess");
    here.shell("python3 -I p/attachments/testing_tool.py -f 1.in sh wrong.sh")
        .exits(1)
        .says("y = 0 is outside 1..2");
    let tool = "--interactor 'p/attachments/testing_tool.py -f {input} {solver}'";
    for jury in [tool, "--interactor p/testlib/interactor.py --protocol testlib"] {
        here.run(&format!("record {jury} --input 1.in --solver right.sh -o run.ron")).exits(0);
        here.run(&format!("record {jury} --input 1.in --solver wrong.sh -o run.ron"))
            .exits(1)
            .says("outside");
    }
    for (input, code) in [
        ("{\"n\": 2, \"x\": 2}\n", 42),
        ("{\"n\": 2, \"x\": 3}\n", 43),
        ("{\"n\": 1000001, \"x\": 3}\n", 43),
        ("{\"n\": 2}\n", 43),
        ("{\"n\": 2, \"x\": 2}\n{\"n\": 2, \"x\": 2}\n", 43),
        ("", 43),
    ] {
        here.write("1.in", input).shell("python3 -I p/input_validators/validator.py < 1.in").exits(code);
    }
}

#[test]
fn a_model_that_a_wrong_solver_would_break_is_refused() {
    let Some(here) = guess() else { return };
    edit(&here, "rules.py", "y:1..n", "y:int");
    edit(&here, "rules.py", "s.x == y", "s.x / y == 1");
    here.run(pack_again::PACK)
        .exits(2)
        .complains("rules.py:6: ZeroDivisionError")
        .complains("the solver's line 1 with \"0\" as token 2");
    assert!(!here.path("p").exists());
}

#[test]
fn a_model_that_does_not_fit_the_statement_s_sample_is_refused() {
    let Some(here) = guess() else { return };
    here.write("sample.interaction", "<2\n>? 1\n<no\n>! 1\n").write(
        "toolkit.ron",
        r#"(problems: {"guess": (rules: "rules.py", samples: ["sample.interaction"])})"#,
    );
    here.run(pack_again::PACK).exits(2).complains("does not fit sample.interaction");
}

#[test]
fn nothing_is_written_if_a_solver_is_in_the_wrong_folder() {
    let Some(here) = treasure() else { return };
    here.write("treasure.py", here.read("treasure.py").replace("1_000_000", "4"));
    here.run("pack treasure.py -o p --accepted wrong.sh").exits(1).says("the accepted solver wrong.sh fails");
    here.write("also.sh", solver("0"));
    here.run("pack treasure.py -o p --accepted right.sh --rejected also.sh")
        .exits(1)
        .says("also.sh survives");
    assert!(!here.path("p").exists());
}

#[test]
fn what_can_t_be_packed_is_refused_at_its_line() {
    let Some(here) = treasure() else { return };
    let model = here.read("treasure.py").replace("1_000_000", "2");
    here.write("helper.py", "");
    for (addition, cause) in [
        ("import helper", "with only Python's own modules"),
        (
            "query('more')(lambda s: late())\ndef late(): import helper",
            "only Python's own modules, not `helper`",
        ),
        ("TEXT = open('helper.py').read()", "a packed program is one file"),
    ] {
        here.write("treasure.py", format!("{model}{addition}\n"));
        here.run("pack treasure.py -o p --accepted right.sh")
            .exits(2)
            .complains(cause)
            .complains("treasure.py:2");
    }
    here.run("pack postcard.py -o p --accepted right.sh --testlib").exits(2).complains("no passes");
    assert!(!here.path("p").exists());
}

#[test]
fn a_package_is_tried_under_pypy_as_a_judge_would_run_it() {
    let Some(here) = treasure().filter(|_| has("pypy3")) else { return };
    let model = here.read("treasure.py").replace("1_000_000", "2");
    here.write(
        "treasure.py",
        format!("{model}import sys\nassert sys.implementation.name != 'pypy', 'too new'\n"),
    );
    std::os::unix::fs::symlink(which::which("pypy3").unwrap(), here.path("pypy3")).unwrap();
    let pack = "PATH=$PWD:$PATH toolkit pack treasure.py -o p --accepted right.sh";
    here.shell(pack)
        .exits(2)
        .complains("under PyPy (Python 3.")
        .complains("treasure.py:21: AssertionError: too new");
    // PyPy hashes a string differently at each start.
    let by_hash =
        model.replace("-> here |", "-> here h:int |").replace("return \"here\"", "return 'here', hash('x')");
    here.write("treasure.py", by_hash).shell(pack).exits(2).complains("where the model says \"here ");
    here.write("treasure.py", model).shell(pack).exits(0).says("under PyPy (Python 3.");
}

#[test]
fn a_package_runs_the_file_as_it_is_and_takes_its_facts_from_what_that_does() {
    let Some(here) = with_examples() else { return };
    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#);
    let model = r#"import sys
from toolkit import *
sys.setrecursionlimit(50_000)
rules(opening="n:1..1")
# These break a greedy solver.
KILLERS = [918273]
class Player:
    def __init__(self): self.score = 0
@case
def hide(s): s.x, s.maze = choice(KILLERS), ((1, 1), [2, 3])
@query("any -> w:word")
def some(s): return next(iter(set("abcdefghijklmnop")))
@query("half -> h:0..n")
def half(s): return s.n / 2
@answer("! path:[1..3]*2")
def judge(s, path): return path == s.maze[1] and Player().score == 0 and sys.getrecursionlimit() == 50_000
"#;
    here.write("rules.py", model).write("one.sh", "echo ! 2 3");
    here.run("pack rules.py -o p --accepted one.sh").exits(0);
    assert!(here.read("p/output_validator/interactor.py").contains(model));
    assert!(!here.read("p/problem.yaml").contains("scoring"));
    let tool = here.read("p/attachments/testing_tool.py");
    assert!(!tool.contains("918273") && !tool.contains("greedy") && !tool.contains("class Strategy"));
    if cfg!(target_os = "linux") {
        // The testing tool has room for the replies to queries that come all at once.
        here.write("batch.sh", "yes 'any      ' | head -n 40000; echo ! 2 3; cat > /dev/null");
        here.shell(
            "timeout 60 python3 p/attachments/testing_tool.py -f p/data/sample/1.in sh batch.sh | tail -n 1",
        )
        .says("Success");
    }

    let packed = "--interactor 'python3 -I p/output_validator/interactor.py' --protocol kattis --input p/data/sample/1.in";
    for (file, jury) in [("a.ron", "rules.py"), ("b.ron", packed)] {
        let record = |says| {
            here.run(&format!("record {jury} -o {file} -- sh -c 'read n; echo {says}; read r; echo ! 2 3'"))
        };
        record("half").exits(3).says("breaks its form");
        record("any").exits(0);
    }
    assert_eq!(here.run("export a.ron").stdout, here.run("export b.ron").stdout);

    // The compiled modules are kept only where a judge's build has made a folder, and a damaged one is made again.
    let (kept, play) = ("p/output_validator/__pycache__", format!("record {packed} -o b.ron -- sh one.sh"));
    assert!(!here.path(kept).exists());
    here.shell(&format!(
        "mkdir {kept} && toolkit {play} && : > {kept}/$(ls {kept} | head -n 1) && toolkit {play}"
    ))
    .exits(0);
    assert_eq!(here.shell(&format!("find {kept} -empty")).stdout, "");
}

#[test]
fn a_packed_game_has_a_jury_that_plays_to_win() {
    let Some(here) = treasure() else { return };
    here.write("take_away.py", here.read("take_away.py").replace("n:1..100 k:1..10", "n:56..57 k:4..4"));
    here.run("pack take_away.py -o p --accepted solvers/take_away.py").exits(0);
    here.write("1.in", "{\"n\": 57, \"k\": 4}\n");
    let jury = "--interactor p/output_validator/interactor.py --protocol kattis --input 1.in";
    here.run(&format!("record {jury} --solver solvers/take_away_wrong.py"))
        .exits(1)
        .says("the jury takes the last stone");
    assert!(!here.read("p/attachments/testing_tool.py").contains("class Strategy"));
}
