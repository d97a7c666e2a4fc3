//! `import` and `export`. The formats' own cases are beside their readers.

use serde_json::json;

use crate::support::Sandbox;

const SAMPLE: &str =
    "Input\n5\n<\n>\n>\n<\n>\n>\n\nOutput\n? 5 4\n? 5 1\n? 5 3\n? 3 1\n? 2 1\n? 5 2\n! 2 3 1 5 4\n";

#[test]
fn an_imported_sample_is_checked_and_replayed_like_any_transcript() {
    let here = Sandbox::new();
    here.write("sample.txt", SAMPLE);
    here.run("import sample.txt --problem SHUFFLE -o s.ron")
        .exits(0)
        .says("two blocks")
        .says("problem's rules");
    here.run("check s.ron --json")
        .exits(0)
        .has(json!({"verdict": "accepted", "queries": 6, "determined": true}));
    here.run("replay s.ron --json").exits(0).has(json!({"verdict": "accepted", "n": 5}));
}

#[test]
fn every_export_is_imported_as_the_same_file() {
    let here = Sandbox::new();
    for problem in ["shuffle --n 40", "binary-tree --n 15", "guess-tree --n 40"] {
        here.run(&format!("record {problem} -o run.ron")).exits(0);
        let name = problem.split(' ').next().unwrap();
        let copies = ["interaction", "sample", "columns"].map(|format| {
            let script =
                format!("toolkit export run.ron --format {format} | toolkit import - -o copy.ron --json");
            here.shell(&format!("{script} --problem {name}")).exits(0).has(json!({"format": format}));
            here.run("check copy.ron --json").exits(0).has(json!({"verdict": "accepted"}));
            assert_eq!(here.run("export copy.ron").stdout, here.run("export run.ron").stdout);
            here.read("copy.ron")
        });
        assert!(copies.iter().all(|copy| *copy == copies[0]));
    }
}

#[test]
fn a_log_of_an_outside_problem_is_an_oracle() {
    let here = Sandbox::new();
    here.write("toolkit.ron", r#"(interactors: {"word": (command: "jury", budget: 3)})"#);
    here.write("1.interaction", "< go\n> 7\n< correct\n");
    here.run("import 1.interaction --outside word -o 1.ron").exits(0);
    let solver = r#"sh -c 'IFS= read -r word; [ "$word" = go ] && echo 7 && read reply'"#;
    let expected = json!({"problem": "word", "identical": true, "queries": 1, "budget": 3});
    here.run(&format!("replay 1.ron --json -- {solver}")).exits(0).has(expected);
}

#[test]
fn the_format_and_the_first_speaker_can_be_named() {
    let here = Sandbox::new();
    here.write("bare.txt", "higher\nyes\n\n5\n7\n");
    here.run("import bare.txt -o b.ron").exits(2).complains("--from");
    here.run("import bare.txt -o b.ron --from sample --first solver").exits(0);
    assert_eq!(here.run("export b.ron").stdout, ">5\n<higher\n>7\n<yes\n");
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let here = Sandbox::new();
    here.write("sample.txt", SAMPLE)
        .write("cut.log", "[  0.001s/9]>: 5")
        .write("mine.ron", "(problem: \"shuffle\")");
    here.run("import sample.txt --problem shufle -o s.ron").exits(2).complains("did you mean \"shuffle\"");
    here.run("import cut.log -o s.ron").exits(2).complains("cut off").complains("cut.log:1:1");
    here.run("import absent.txt -o s.ron").exits(2).complains("absent.txt");
    assert!(!here.path("s.ron").exists());
    here.run("import sample.txt -o mine.ron").exits(2).complains("--force");
    here.run("import sample.txt -o sample.txt").exits(2);
    assert_eq!(here.read("sample.txt"), SAMPLE);
    here.run("export mine.ron").exits(2).complains("no events");
    here.write("bytes.ron", r#"(events: [Jury(b"\xff"), Solver("1")])"#);
    here.run("export bytes.ron --format sample").exits(2).complains("--format interaction");
}

#[test]
fn a_truncated_log_is_imported_as_an_unfinished_run() {
    let sandbox = Sandbox::new();
    let records = "[  0.001s/2]>: 3\n\n[  0.002s/6]<: ? 1 2\n\n[  0.003s/2]>: <\n\n[  0.004s/6]<: ? 2";
    sandbox.write("pipe.log", format!("{records}\n[output storage truncated after 80 B]\n"));
    sandbox.run("import pipe.log --problem shuffle -o a.ron").exits(0).says("1 query").says("was truncated");
    sandbox.run("check a.ron").says("is unfinished").never_says("illegal");
}

#[test]
fn what_pasting_and_old_editors_leave_behind_changes_nothing() {
    let here = Sandbox::new();
    let table = "| Input | Output |\n\n| --- | --- |\n\n| 2 | |\n\n| | ? 1 2 |\n\n| > | |\n\n| | ! 2 1 |\n";
    here.write("pasted", table).run("import pasted --outside x -o run.ron").exits(0);
    assert_eq!(here.run("export run.ron --format interaction").stdout, "<2\n>? 1 2\n<>\n>! 2 1\n");
    // This format holds exact bytes, so an odd space is kept, and shown.
    here.write("pasted", "<2\n>?\u{a0}1 2\n").run("import pasted --problem shuffle -o run.ron");
    here.run("check run.ron").exits(1).says("found \"?\\u{a0}1\"");
    here.write("case.ron", "// old\r(problem: \"shuffle\", secret: [2, 1])\n")
        .run("replay case.ron")
        .exits(0);
    here.write("toolkit.ron", "(time_limit: 2,5)").run("replay case.ron").exits(2).complains("not a comma");
}

#[test]
fn markup_around_a_sample_is_no_part_of_it() {
    for sample in [
        "| Input | Output |\n|:-:|-|\n| 3 | |\n| | ? 1 2 |\n| 0 | |\n| | ! 2 |\n",
        "| Input | Output |\n|-|-|\n| <code>3</code> | |\n| | <code>? 1 2</code> |\n| 0 | |\n| | ! 2 |\n",
        "```text\n3\n        ? 1 2\n0\n        ! 2\n```\n",
        "```\n<3\n>? 1 2\n<0\n>! 2\n```\n",
        "3\n>>> ? 1 2\n0\n>>> ! 2\n",
    ] {
        let here = Sandbox::new();
        here.write("sample.txt", sample).run("import sample.txt -o a.ron").exits(0);
        assert_eq!(
            here.run("export a.ron --format interaction").stdout,
            "<3\n>? 1 2\n<0\n>! 2\n",
            "{sample}"
        );
    }
}
