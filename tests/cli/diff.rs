//! `toolkit diff` on files and on folders, in each format.

use serde_json::json;

use crate::support::{Output, Sandbox};

const FORMATS: [&str; 5] = ["", "--format unified", "--format markdown", "--format html", "--json"];

/// A run of an unknown problem, where each query gets the reply 0.
fn run_of(fields: &str, queries: impl IntoIterator<Item: AsRef<str>>) -> String {
    let exchange = |query: &str| format!("Solver({:?}),\nJury(\"0\"),\n", format!("? {query}"));
    let exchanges: String = queries.into_iter().map(|query| exchange(query.as_ref())).collect();
    format!("({fields} events: [\nJury(\"9\"),\n{exchanges}Solver(\"! 1\"),\n])\n")
}

fn run_with(fields: &str, queries: usize) -> String {
    run_of(fields, (0..queries).map(|query| query.to_string()))
}

fn pair(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.ron", old).write("new.ron", new);
    sandbox
}

fn diff(old: &[&str], new: &[&str], flags: &str) -> Output {
    pair(&run_of("", old), &run_of("", new)).run(&format!("diff old.ron new.ron {flags}"))
}

#[test]
fn the_summary_leads_and_changed_tokens_are_marked() {
    let (old, new) = (["1 2", "3 4"], ["1 2", "3 5", "6 7"]);
    let output = diff(&old, &new, "").exits(1).says("2 → 3 (+1)").says("at query 2");
    output.says("? 3 [-4-] → 0").says("? 3 {+5+} → 0").never_says("\x1b");
    let object =
        diff(&old, &new, "--json").exits(1).has(json!({"identical": false, "diverged_at": 2})).json();
    assert_eq!((&object["old"]["queries"], &object["new"]["verdict"]), (&json!(2), &json!("unjudged")));
    diff(&old, &new, "--format unified").says("@@ -1,4 +1,5 @@\n → 9\n ? 1 2 → 0\n-? 3 4 → 0\n+? 3 5 → 0\n");
}

#[test]
fn a_long_line_is_clipped_round_its_change() {
    let numbers = (1..=30_000).map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
    let changed = numbers.replace(" 23456 ", " 7 ");
    for width in [80, 160] {
        let sandbox = pair(&run_of("", [&numbers]), &run_of("", [&changed]));
        let output = sandbox.shell(&format!("COLUMNS={width} toolkit diff old.ron new.ron")).exits(1);
        let output = output.says("23455 [-23456-] ").says("23455 {+7+} ").says("before)");
        assert!(output.stdout.lines().all(|line| line.chars().count() <= width), "{}", output.stdout);
    }
}

#[test]
fn hunks_are_capped_until_all_is_given() {
    let changed = (0..200).map(|query| if query % 10 == 5 { format!("x{query}") } else { query.to_string() });
    let sandbox = pair(&run_with("", 200), &run_of("", changed));
    sandbox
        .run("diff old.ron new.ron")
        .exits(1)
        .says("x45")
        .never_says("x55")
        .says("15 more hunks not shown");
    sandbox.run("diff old.ron new.ron --all").exits(1).says("x195").never_says("not shown");
}

#[test]
fn spacing_and_metadata_do_not_count() {
    let sandbox = pair(&run_of("solver: \"a\",", ["1 2"]), &run_of("solver: \"b\", seed: 4,", ["  1\t2 \r"]));
    for format in FORMATS {
        sandbox.run(&format!("diff old.ron new.ron {format}")).exits(0);
    }
    sandbox.run("diff old.ron new.ron").says("identical");
    assert_eq!(sandbox.run("diff old.ron new.ron --format unified").stdout, "");
}

#[test]
fn a_difference_outside_the_lines_is_shown_in_every_format() {
    for (old, new) in [("budget: 70,", "budget: 81,"), ("score: 70.0,", "score: 81.0,")] {
        let sandbox = pair(&run_with(old, 2), &run_with(new, 2));
        sandbox.write("a/x.ron", run_with(old, 2)).write("b/x.ron", run_with(new, 2));
        for format in FORMATS {
            sandbox.run(&format!("diff old.ron new.ron {format}")).exits(1).says("70").says("81");
            sandbox.run(&format!("diff a b {format}")).exits(1);
        }
        sandbox.run("diff a b").says("70 → 81");
    }
}

#[test]
fn colour_yields_to_no_color_and_a_closed_pipe_is_quiet() {
    let sandbox = pair(&run_with("", 1), &run_with("", 20_000));
    sandbox.shell("CLICOLOR_FORCE=1 toolkit diff old.ron new.ron").says("\x1b[");
    sandbox.shell("CLICOLOR_FORCE=1 NO_COLOR=1 toolkit diff old.ron new.ron").never_says("\x1b");
    let cut = sandbox.shell("(toolkit diff old.ron new.ron --all; echo $? >&2) | head -n 1");
    assert_eq!((cut.stdout.as_str(), cut.stderr.as_str()), ("old.ron → new.ron\n", "1\n"));
}

#[test]
fn a_wide_terminal_gets_two_columns() {
    let sandbox = pair(&run_of("", ["1 2"]), &run_of("", ["1 3"]));
    let has_both = |width| {
        let output = sandbox.shell(&format!("COLUMNS={width} toolkit diff old.ron new.ron")).exits(1);
        output.stdout.lines().any(|line| line.contains("[-2-]") && line.contains("{+3+}"))
    };
    assert!(has_both(140) && !has_both(100));
}

#[test]
fn a_change_is_explained_in_the_solvers_terms() {
    let old = ["a", "b", "c"];
    diff(&old, &["c", "a", "b"], "").exits(1).says("queries only reordered");
    diff(&old, &["a", "c"], "").says("1 query dropped").never_says("reordered");
    diff(&old, &["a", "x", "y", "b", "c"], "").says("2 queries added").never_says("twice");
    diff(&old, &["x", "c"], "").says("2 queries dropped, 1 added, 1 kept");
    diff(&old, &["a", "b", "c", "b"], "").says("1 query asked twice (was 0); query 4 repeats query 2");
    let sandbox = pair(&run_of("", old), &run_of("", old).replace("! 1", "! 2"));
    sandbox.run("diff old.ron new.ron").exits(1).says("at the answer").says("none in the queries");
}

/// One case of each kind.
fn folders() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, old, new) in [
        ("same", run_with("", 5), run_with("", 5)),
        ("deep/more", run_with("", 100), run_with("", 104)),
        ("fewer", run_with("", 10), run_with("", 9)),
        ("other", run_with("input: \"1\",", 1), run_with("input: \"2\",", 50)),
        ("raised", run_with("budget: 5,", 1), run_with("budget: 60,", 50)),
    ] {
        sandbox.write(&format!("a/{name}.ron"), old).write(&format!("b/{name}.ron"), new);
    }
    sandbox.write("a/gone.ron", run_with("", 1)).write("b/fresh.ron", run_with("", 1));
    sandbox.write("b/same.unfinished.ron", "(").shell("gzip b/same.ron").exits(0);
    sandbox
}

#[test]
fn folders_open_with_one_table() {
    let table = "\
a → b
  case           verdict   queries         change
  raised.ron     unjudged  1 → 50 (+49)    budget 5 → 60; 49 queries added
  deep/more.ron  unjudged  100 → 104 (+4)  4 queries added
  fewer.ron      unjudged  10 → 9 (-1)     1 query dropped
  other.ron      unjudged  1 → 50          not comparable: the input differs
  fresh.ron      unjudged  1               added
  gone.ron       unjudged  1               removed
  same.ron       unjudged  5               same

  result    7 cases: 4 changed, 1 added, 1 removed, 1 same
  total     116 → 168 (+52) queries in 4 comparable cases
  worst     raised.ron: 1 → 50 (+49) queries
";
    let sandbox = folders();
    assert!(sandbox.run("diff a b").exits(1).says(table).stdout.starts_with(table));
    for format in FORMATS {
        sandbox.run(&format!("diff a b {format}")).exits(1).says("fresh.ron").says("gone.ron");
        sandbox.run(&format!("diff a a {format}")).exits(0);
    }
    let objects = sandbox.run("diff a b --json").json_lines();
    let statuses: Vec<_> = objects.iter().map(|object| object["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["changed", "changed", "added", "removed", "changed", "changed", "same"]);
    assert_eq!((&objects[0]["diverged_at"], &objects[2]["old"]), (&json!(101), &json!(null)));
}

#[test]
fn the_gate_stops_a_change_for_the_worse() {
    let sandbox = folders();
    sandbox.shell("rm a/gone.ron b/fresh.ron ?/other.ron ?/raised.ron").exits(0);
    for format in FORMATS {
        for (flags, code) in
            [("--gate", 1), ("--margin 3", 1), ("--margin 4", 0), ("--margin 3.9%", 1), ("--margin 4%", 0)]
        {
            sandbox.run(&format!("diff a b {flags} {format}")).exits(code);
        }
    }
    sandbox.run("diff a b --gate").says("failed: 1 case with more queries than the margin of 0");
    sandbox.run("diff a b --margin 4").says("passed");
    sandbox.run("diff a b --margin many").exits(2).complains("2.5%");

    sandbox.write("b/fewer.ron", run_with("verdict: \"crashed\",", 1));
    sandbox
        .run("diff a b --margin 99")
        .exits(1)
        .says("a worse verdict")
        .says("fewer.ron: unjudged → crashed");
    // A fix may take more queries than the crash did.
    sandbox.run("diff b/fewer.ron a/fewer.ron --gate").exits(0);
}

#[test]
fn an_unreadable_case_fails_alone_and_no_case_is_an_error() {
    let sandbox = folders();
    sandbox.write("b/fewer.ron", "(events: [Jury(");
    for format in FORMATS {
        let output = sandbox.run(&format!("diff a b --margin 9 {format}")).exits(2);
        output.says("unreadable").says("more.ron").complains("b/fewer.ron");
    }
    sandbox.write("b/same.ron", run_with("", 5)).run("diff a b").exits(2).complains("remove one of them");
    sandbox.shell("mkdir c d && toolkit diff c d").exits(2).complains("neither c nor d");
    sandbox.run("diff a a/same.ron").exits(2).complains("two files or two folders");
    sandbox.run("diff a nowhere").exits(2).complains("nowhere");
}

#[test]
fn hostile_text_stays_text_in_markdown() {
    let sandbox = Sandbox::new();
    let name = "<b>`x`|[y](z).ron";
    sandbox.write(&format!("a/{name}"), run_of("outside: \"p\",", ["1"]));
    sandbox.write(&format!("b/{name}"), run_of("outside: \"<img>|\",", ["```` </details> \x1b[2J"]));
    let page = sandbox.run("diff a b --format markdown").exits(1).never_says("\x1b").stdout;
    let [before, fenced, after] = page.split("\n`````").collect::<Vec<_>>().try_into().unwrap();
    assert!(fenced.contains("```` </details> \\x1b[2J"), "{page}");
    assert_eq!(after.trim(), "</details>");
    assert!(!["<b>", "<img", "](", "`x`"].iter().any(|markup| before.contains(markup)), "{page}");
    assert!(before.lines().take(3).all(|row| row.matches('|').count() == 5), "{page}");
}

#[test]
fn markdown_fits_in_a_comment_and_keeps_the_worst() {
    let sandbox = Sandbox::new();
    for case in 0..400 {
        let name = format!("{}-{case:03}.ron", "long".repeat(30));
        sandbox.write(&format!("a/{name}"), run_with("", 1));
        sandbox.write(&format!("b/{name}"), run_with("", if case == 399 { 9000 } else { 30 }));
    }
    for flags in ["", "--all"] {
        let output = sandbox.run(&format!("diff a b --format markdown {flags}")).exits(1);
        let page = output.says("more cases |").says("don't fit").says("400 changed").stdout;
        assert!(page.len() < 65_536 && page.lines().nth(2).unwrap().contains("399.ron"));
        assert_eq!(page.matches("<details>").count(), page.matches("</details>").count());
    }
}

#[test]
fn the_case_that_fails_the_gate_is_marked_and_comes_first() {
    let sandbox = Sandbox::new();
    for (name, old, new) in [("big", 1000, 1015), ("small", 10, 15)] {
        sandbox.write(&format!("a/{name}.ron"), run_with("", old));
        sandbox.write(&format!("b/{name}.ron"), run_with("", new));
    }
    for format in &FORMATS[..4] {
        let text = sandbox.run(&format!("diff a b --margin 2% {format}")).exits(1).stdout;
        assert_eq!(text.matches("fails the gate").count(), 1, "{text}");
        assert!(text.contains("(+50.0%)") && text.find("small.ron") < text.find("big.ron"), "{text}");
    }
    sandbox.run("diff a b --margin 2%").says("worst     small.ron");
    sandbox.run("diff a b").says("worst     big.ron");
}

#[test]
fn the_gate_stops_what_it_can_not_show_to_be_no_worse() {
    let here = Sandbox::new();
    let run = |fields: &str, reply: &str, answer: &str| {
        format!(r#"({fields} events: [Solver("? 1"), Jury("{reply}"), Solver("! {answer}")])"#)
    };
    let with = |fields: &str| Some(run(fields, "5", "5"));
    let accepted = r#"verdict: "accepted","#;
    here.write("a/kept.ron", run(accepted, "5", "5")).write("b/kept.ron", run(accepted, "5", "5"));
    // The old and the new file, the objection, and whether naming the case lets it through.
    for (old, new, objection, can_be_accepted) in [
        (with(accepted), None, "no new run", true),
        (None, with(r#"verdict: "crashed","#), "a failure that its fixture does not declare", false),
        (None, with(""), "a new run that nobody judged", true),
        (with(r#"input: "1","#), with(r#"input: "2","#), "another secret, input or rules", true),
        (with(""), Some(run("", "6", "6")), "another secret, input or rules", true),
        (with(""), Some(run("", "5", "6")), "another answer that nobody judged", true),
        (with(r#"verdict: "crashed","#), with(r#"verdict: "time-limit","#), "another failure", false),
        (with(""), with(r#"verdict: "accepted", digest: "0","#), "edited after it was recorded", true),
        (
            with(r#"verdict: "accepted", score: 1.0,"#),
            with(r#"verdict: "accepted", score: 0.5, objective: "min","#),
            "another objective and score",
            true,
        ),
    ] {
        here.shell("rm -f ?/x.ron");
        for (name, text) in [("a/x.ron", old), ("b/x.ron", new)] {
            text.inspect(|text| _ = here.write(name, text));
        }
        here.run("diff a b --gate").exits(1).says(objection);
        here.run("diff a b --accept x").exits(i32::from(!can_be_accepted));
    }
    here.shell("rm a/x.ron");
    here.write("b/x.ron", run(r#"verdict: "crashed", expect: "crashed","#, "5", "5"));
    here.run("diff a b --gate").exits(0).says("1 added (1 failing)");
    here.run("diff a b --accept y").exits(2).complains("no such case");
}

#[test]
fn a_misstated_count_gets_its_warning_in_every_format() {
    let sandbox = Sandbox::new();
    for case in 0..30 {
        sandbox.write(&format!("a/{case}.ron"), run_with("", 2));
        sandbox.write(&format!("b/{case}.ron"), run_with(if case == 9 { "queries: 1," } else { "" }, 2));
    }
    for (paths, format) in
        ["a b", "a/9.ron b/9.ron"].into_iter().flat_map(|it| FORMATS.map(|format| (it, format)))
    {
        sandbox.run(&format!("diff {paths} {format}")).exits(0).says("the file says queries: 1");
    }
}

#[test]
fn a_table_keeps_within_a_narrow_terminal() {
    let output =
        folders().shell("COLUMNS=60 toolkit diff a b").exits(1).says("\n      not comparable: the input");
    assert!(output.stdout.lines().take_while(|line| !line.is_empty()).all(|line| line.chars().count() <= 60));
}

#[test]
fn a_clipped_end_is_marked_if_it_differs() {
    let line = |changed: &[usize]| {
        (1..200)
            .map(|at| if changed.contains(&at) { 0 } else { at }.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    diff(&[&line(&[])], &[&line(&[50])], "").says("more) →");
    diff(&[&line(&[])], &[&line(&[50, 150])], "").says("more)+} →");
}

#[test]
fn counts_that_cant_be_compared_get_no_difference() {
    let sandbox = pair(&run_with("input: \"1\",", 1), &run_with("input: \"2\",", 5));
    sandbox.run("diff old.ron new.ron").exits(1).says("1 → 5\n");
}
