//! `pack` on a folder that it has packed before, and in which the setter has worked since.

use crate::shapes::with_examples;
use crate::support::Sandbox;

pub const MODEL: &str = r#"from toolkit import *
rules(name="guess", opening="n:2..2", budget=3)
@case
def hide(s): s.x = draw(1, s.n)
@query("? y:1..n -> r:yes|no")
def equals(s, y): return "yes" if s.x == y else "no"
@answer("! x:1..n")
def judge(s, x):
    return x == s.x
"#;
pub const RIGHT: &str = "read n; x=1\nwhile [ $x -lt $n ] && echo \"? $x\" && read r && [ $r = no ]; do x=$((x + 1)); done\necho \"! $x\"\n";
/// A second job would cost more to start than it saves.
pub const PACK: &str = "pack rules.py -o p --accepted right.sh -j 1";

/// A model with two cases, so that packing it is quick.
pub fn guess() -> Option<Sandbox> {
    let here = with_examples()?.with_quick_starts();
    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#);
    here.write("rules.py", MODEL).write("right.sh", RIGHT);
    Some(here)
}

pub fn edit(here: &Sandbox, file: &str, old: &str, new: &str) {
    let text = here.read(file);
    assert!(text.contains(old), "{text}");
    here.write(file, text.replace(old, new));
}

fn contents(here: &Sandbox) -> String {
    here.shell("find p | sort; find p -type f | sort | xargs cat | cksum").stdout
}

#[test]
fn the_setters_keys_story_and_tests_stay_while_ours_follow_the_model() {
    let Some(here) = guess() else { return };
    let (settings, statement) = ("p/problem.yaml", "p/statement/problem.en.tex");
    here.run(PACK).exits(0);
    let uuid = here.shell("grep uuid p/problem.yaml").stdout;
    edit(&here, settings, "name: \"guess\"", "name: My Title # Agreed\nlicense: public domain");
    edit(&here, settings, "time_limit: 1", "time_limit: 2\n  memory: 512");
    edit(&here, statement, "% Tell the story", "Once upon a time.\n% Tell the story");
    here.write(statement, here.read(statement) + "The end.\n");
    here.write("p/data/secret/mine.in", "{\"n\": 2, \"x\": 2}\n").write("p/data/secret/mine.ans", "");
    here.write("p/data/sample/1.in", here.read("p/data/sample/1.in").replace('\n', "\r\n"));
    here.run("verify p").exits(3).says("not CRLF");
    edit(&here, "rules.py", "budget=3", "budget=2");
    here.run(PACK).exits(0).says("a time limit of 2 s").says("replaced data/sample/1.in");
    let text = here.read(statement);
    assert!(text.contains("Once upon") && text.ends_with("The end.\n"), "{text}");
    assert!(text.contains("at most $2$ queries") && !text.contains("$3$"), "{text}");
    assert!(here.path("p/data/secret/mine.in").exists());

    here.run(&format!("{PACK} --time-limit 3")).exits(0).never_says("replaced statement");
    let head =
        "problem_format_version: 2025-09\ntype: interactive\nname: My Title # Agreed\nlicense: public domain";
    assert_eq!(here.read(settings), format!("{head}\n{uuid}limits:\n  time_limit: 3\n  memory: 512\n"));
    here.write("p/packed.sums", "0 ../right.sh\n").run(PACK).exits(2).complains("packed.sums: line 1");
}

#[test]
fn a_story_in_markdown_gets_the_section_and_an_edit_of_that_is_not_lost() {
    let Some(here) = guess() else { return };
    let statement = "p/statement/problem.en.md";
    here.write(statement, "\u{feff}My story.\r\n");
    here.run(&format!("{PACK} --judge bapctools")).exits(2).complains("only in LaTeX");
    here.run(PACK).exits(0);
    let text = here.read(statement);
    assert!(text.starts_with("My story.\n") && text.contains("## Interaction"), "{text}");
    assert!(!here.path("p/statement/problem.en.tex").exists());
    edit(&here, statement, "an interactive", "a fine");
    edit(&here, "rules.py", "budget=3", "budget=2");
    here.run(PACK).exits(2).complains("problem.en.md: nothing was packed");
    assert!(here.read(statement).contains("a fine"));
}

#[test]
fn a_refusal_leaves_the_old_package_whole_and_no_solver_is_lost() {
    let Some(here) = guess() else { return };
    let (interactor, mine) = ("p/output_validator/interactor.py", "p/submissions/accepted/mine.sh");
    here.write(mine, RIGHT).run(&format!("pack rules.py -o p --accepted {mine}")).exits(0);
    here.write(interactor, here.read(interactor) + "# Ours\n");
    edit(&here, "rules.py", "budget=3", "budget=1");
    let before = contents(&here);
    here.run(PACK).exits(2).complains(&format!("old rules: {interactor}"));
    here.shell("chmod a-w p/statement/problem.en.tex").exits(0);
    here.run(&format!("{PACK} --force")).exits(2).complains("read-only");
    here.shell("chmod u+w p/statement/problem.en.tex").exits(0);
    here.write("p/data/secret/test_group.yaml", "max_score: 5\n");
    here.run(&format!("{PACK} --force")).exits(2).complains("p/data/secret/test_group.yaml:1");
    here.shell("rm p/data/secret/test_group.yaml").exits(0);
    assert_eq!(contents(&here), before);
    here.run(&format!("{PACK} --force")).exits(0);
    assert!(here.read(interactor).contains("budget=1"));
    // A solver that was given from inside the package is its only copy.
    assert_eq!(here.read(mine), RIGHT);
}

#[test]
fn test_reruns_what_record_stored_of_a_package() {
    let Some(here) = guess() else { return };
    here.write("second.sh", RIGHT).run(&format!("{PACK} --accepted second.sh")).exits(0);
    here.run("test --package p").exits(1).says("no transcript").says("toolkit test --update --package p");
    here.run("record --package p --solver accepted/second.sh").exits(0);
    here.run("test --package p").exits(0).says("2 passed, 0 failed");
    edit(&here, "p/submissions/accepted/second.sh", "read n;", "read n; echo '? 1'; read r;");
    here.run("test --package p").exits(1).says("queries 1 → 2");
    here.run("test --package p --update").exits(0);
    here.run("test --package p").exits(0);
    here.shell("rm p/data/sample/*").exits(0);
    here.run("test --package p").exits(1).says("a transcript with no test in the package");

    here.run("record --package p -o runs -- sh right.sh").exits(0);
    here.run("test --package p --transcripts runs").exits(2).complains("give it with --solver");
    here.run("test --package p --transcripts runs -- sh right.sh").exits(0);
}
