//! `verify` as a whole: its table, reports, filters and time limits, on small Kattis packages.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{Output, Sandbox, has};

/// Says the input, and wants it back.
pub const ECHO_VALIDATOR: &str = r#"read -r n < "$1"; echo "$n"; read -r line
[ "$line" = "$n" ] && exit 42
echo "not $line" > "$3/judgemessage.txt"; exit 43
"#;
pub const ECHO: &str = "read -r n; echo $n\n";

/// A solver that echoes, but does `action` on the input `n`.
pub fn echo_unless(n: &str, action: &str) -> String {
    format!("read -r n; case $n in {n}) {action};; esac; echo $n\n")
}

/// A folder in which a `.sh` file is a program.
pub fn workshop() -> Sandbox {
    let here = Sandbox::new();
    here.write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#);
    here
}

/// The package `p`, in which each case's input is its place in the list, from 1.
pub fn kattis(settings: &str, cases: &[&str]) -> Sandbox {
    let here = workshop();
    here.write("p/problem.yaml", settings).write("p/output_validator/run", ECHO_VALIDATOR);
    here.write("p/submissions/accepted/echo.sh", ECHO);
    for (index, name) in cases.iter().enumerate() {
        here.write(&format!("p/data/{name}.in"), format!("{}\n", index + 1))
            .write(&format!("p/data/{name}.ans"), "");
    }
    here
}

pub fn plain() -> Sandbox {
    kattis("type: interactive\nlimits: {time_limit: 1}\n", &["sample/1", "secret/1", "secret/2"])
}

/// These keys of each submission's object, by the name of its file.
pub fn table(output: &Output, keys: &[&str]) -> Value {
    let mut table = serde_json::Map::new();
    for object in output.json_lines().iter().filter(|object| object.get("submission").is_some()) {
        let name = object["submission"].as_str().unwrap().rsplit('/').next().unwrap();
        table.insert(name.to_owned(), keys.iter().map(|&key| object[key].clone()).collect());
    }
    table.into()
}

pub fn summary(output: &Output) -> Value {
    output.json_lines().pop().unwrap()
}

/// The first command that a report gives for a replay.
pub fn replay_command(output: &Output) -> String {
    output
        .stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("toolkit "))
        .expect(&output.stdout)
        .to_owned()
}

pub fn listing(here: &Sandbox) -> String {
    here.shell("find p | sort; find p -type f | sort | xargs cat | cksum").stdout
}

#[test]
fn each_submission_is_held_to_its_folder() {
    let here = plain();
    here.write("p/submissions/wrong_answer/wrong.sh", echo_unless("2", "n=0"));
    here.write("p/submissions/run_time_error/crash.sh", echo_unless("3", "exit 9"));
    here.write("p/submissions/time_limit_exceeded/stuck.sh", echo_unless("2", "read n"));
    here.write("p/submissions/rejected/mixed.sh", echo_unless("2) n=0;; 3", "exit 9"));
    here.write("p/submissions/brute_force/brute.sh", echo_unless("3", "exit 9"));
    let before = listing(&here);
    let output = here.run("verify p --json").exits(0);
    let expected = json!({
        "echo.sh": ["accepted", "accepted", null, true],
        "brute.sh": ["brute_force", "crashed", null, true],
        "mixed.sh": ["rejected", "wrong-answer", null, true],
        "crash.sh": ["run_time_error", "crashed", null, true],
        "stuck.sh": ["time_limit_exceeded", crate::support::stalled(), null, true],
        "wrong.sh": ["wrong_answer", "wrong-answer", null, true],
    });
    assert_eq!(table(&output, &["expected", "verdict", "score", "as_expected"]), expected);
    let first = &output.json_lines()[0];
    assert_eq!(first["submission"], "submissions/accepted/echo.sh");
    assert!(first["max_cpu_seconds"].is_number() && first["max_queries"] == 0);
    assert!(summary(&output).get("submission").is_none());
    assert_eq!(listing(&here), before);
    assert!(!here.path("p-surprises").exists());
}

#[test]
fn a_surprise_is_kept_with_the_command_that_replays_it() {
    let here = plain();
    here.write("p/submissions/accepted/bad.sh", echo_unless("2|3", "n=0"));
    let output =
        here.run("verify p").exits(1).says("only AC is permitted, but secret/1 gets wrong-answer (not 0)");
    let output = output.says("1 of 2 submissions as expected, 1 surprise");
    assert!(here.path("p-surprises/accepted/bad.sh/secret/2.ron").exists());
    here.run(&replay_command(&output)).exits(1).says("not 0").says("identical to the recording");
    here.write("p/submissions/accepted/bad.sh", ECHO).run(&replay_command(&output)).exits(0);

    here.write("p/submissions/wrong_answer/right.sh", ECHO);
    let output = here.run("verify p --transcripts kept").exits(1).says("no case gets WA");
    here.run(&replay_command(&output)).exits(0).says("kept/wrong_answer/right.sh/sample/1.ron: accepted");
}

#[test]
fn nothing_is_written_to_the_package_even_from_inside_it() {
    let here = plain();
    here.write("p/submissions/accepted/litter.sh", "echo x > litter; read n; echo 0");
    here.write("p/output_validator/run", format!("echo x > litter\n{ECHO_VALIDATOR}"));
    if has("python3") {
        here.write("p/submissions/accepted/two/__main__.py", "import say");
        here.write("p/submissions/accepted/two/say.py", "print(input())");
    }
    let before = listing(&here);
    here.shell("mkdir tmp; export TMPDIR=$PWD/tmp; cd p; toolkit verify . --case sample")
        .exits(1)
        .says("/tmp/toolkit-");
    assert_eq!(listing(&here), before);
}

#[test]
fn a_jury_that_fails_is_exit_3_and_a_submission_that_does_not_build_is_1() {
    let here = plain();
    here.write("p/submissions/accepted/notes.hs", "").run("verify p").exits(0).says("notes.hs was not run");
    here.run("verify p --strict").exits(1);
    here.write("p/submissions/accepted/broken/build", "echo no luck >&2; exit 1");
    here.run("verify p").exits(1).says("not built").says("no luck");

    // The solver leaves early, but a judge reports the jury that trips over that.
    here.write("p/submissions/wrong_answer/silent.sh", "read n");
    here.write("p/output_validator/run", "cat $1; read line || kill -SEGV $$; exit 42");
    let output =
        here.run("verify p --submission silent.sh").exits(3).says("the jury fails: sample/1 gets jury-error");
    output.says("signal 11");
}

#[test]
fn each_way_of_failing_is_told() {
    let here = plain();
    here.write("p/submissions/rejected/mixed.sh", "read n; [ $n = 3 ] && exit 1; echo 0");
    here.run("verify p --submission mixed.sh").says("WA +RTE");
    here.run("verify p --submission mixed.sh --format markdown").says("WA +RTE");

    let crash = r#"case $(cat $1) in 3) echo "no 'key'";; *) echo "bad 'x$(cat $1)'";; esac >&2; exit 1"#;
    here.write("p/output_validator/run", format!("cat $1; read line; {crash}"));
    here.run("verify p --submission echo.sh").exits(3).says("bad 'x1'), with 1 more case").says("no 'key'");
}

#[test]
fn filters_and_shards_choose_what_runs() {
    let here = kattis("type: interactive\n", &["secret/g1/a", "secret/g10/a", "secret/g10/b"]);
    here.write("p/submissions/wrong_answer/wrong.sh", echo_unless("3", "n=0"));
    let run = |flags: &str| {
        table(&here.run(&format!("verify p --json {flags}")).exits(0), &["verdict", "as_expected"])
    };
    assert_eq!(run("--case g1"), json!({"echo.sh": ["accepted", true], "wrong.sh": ["accepted", null]}));
    assert_eq!(run("--case 'g*/b' --submission wrong"), json!({"wrong.sh": ["wrong-answer", true]}));
    assert_eq!(run("--submission p/submissions/accepted/ --jobs 1"), json!({"echo.sh": ["accepted", true]}));
    assert_eq!(run("--shard 1/2"), json!({"echo.sh": ["accepted", true]}));
    assert_eq!(run("--shard 2/2"), json!({"wrong.sh": ["wrong-answer", true]}));
    here.run("verify p --case nothing")
        .exits(2)
        .complains("no case matches \"nothing\"; there are secret/g1/a");
}

#[test]
fn a_linked_test_runs_once_and_counts_in_each_group() {
    let here = kattis("type: interactive\nlimits: {time_limit: 1}\n", &["secret/a/1"]);
    here.shell("cd p/data/secret && ln -s a b").exits(0);
    here.write(
        "p/submissions/accepted/echo.sh",
        format!("echo ran >> {}; read n; echo 0", here.path("runs").display()),
    );
    let output = here.run("verify p --json").exits(1);
    assert_eq!(output.json_lines()[0]["surprises"][0]["cases"], json!(["secret/a/1", "secret/b/1"]));
    assert_eq!(here.read("runs"), "ran\n");
}

#[test]
fn after_ctrl_c_what_was_not_finished_is_undecided() {
    let here = plain();
    // The second case's solver interrupts the program that started it.
    here.write("p/submissions/accepted/echo.sh", echo_unless("2", "kill -INT $PPID; read n"));
    here.run("verify p --jobs 1").exits(130).says("undecided").says("0 of 1 submission as expected");
}

/// Computes until it has used this many hundredths of a second, however busy the machine is.
#[cfg(target_os = "linux")]
fn burn(ticks: usize) -> String {
    format!(
        "while read -r s < /proc/$$/stat; set -- $s; [ $((${{14}} + ${{15}})) -lt {ticks} ]; do :; done; {ECHO}"
    )
}

#[test]
#[cfg(target_os = "linux")]
fn a_package_with_no_time_limit_gets_the_format_s() {
    let here = kattis("validation: custom interactive\nlimits: {time_multiplier: 10}\n", &["secret/1"]);
    here.write("p/submissions/accepted/echo.sh", burn(11));
    let found = summary(&here.run("verify p --json --case 1").exits(0));
    assert_eq!((&found["time_limit"], &found["time_limit_from"]), (&json!(2.0), &json!("rule")));
    here.run(&format!("record --package p -- sh -c '{ECHO}'"))
        .exits(0)
        .complains("gives no time limit, so it is 10 s");

    here.write(
        "p/problem.yaml",
        "type: interactive\nlimits: {time_resolution: 0.4, time_multipliers: {time_limit_to_tle: 4}}\n",
    );
    here.write("p/submissions/time_limit_exceeded/slow.sh", burn(50));
    let output = here
        .run("verify p --submission slow.sh")
        .exits(0)
        .says("the format's rule gives 0.4 s, which was used");
    output.says("slow.sh is only just too slow").never_says("echo.sh");

    here.write("p/problem.yaml", "type: interactive\nlimits: {time_limit: 0.2}\n");
    here.run("verify p --budget 4")
        .exits(0)
        .says("0.2 s is too tight")
        .says("not a multiple of `time_resolution`");
}

fn hostile() -> Sandbox {
    let here = plain();
    here.write("p/submissions/accepted/a|<b>.sh", ECHO);
    here.write("p/submissions/accepted/marks.sh", "read n; printf '<img src=x>```\\033[2J]]>\\n'");
    here
}

#[test]
fn reports_keep_the_package_s_text_as_text() {
    let here = hostile();
    here.run("verify p --junit report.xml").exits(1).never_says("\x1b");
    let xml = here.read("report.xml");
    assert!(
        xml.contains(r#"tests="3" skipped="1""#) && xml.contains(r#"failures="1""#) && !xml.contains("<img"),
        "{xml}"
    );
    let markdown = here
        .run("verify p --format markdown")
        .exits(1)
        .says("| `submissions/accepted/echo.sh` | `accepted` | AC | AC |");
    markdown.says("a|<b>.sh is ignored").says("````text");
    here.run("verify p --format html").exits(1).says("&lt;img src=x&gt;").never_says("<img");
}

#[test]
fn on_the_page_a_cell_opens_its_conversation() {
    let Some(browser) = Browser::find() else { return };
    let here = hostile();
    let steps = r#"
        const shown = () => [...document.querySelectorAll(".run")].filter((run) => run.offsetWidth > 0);
        same(shown().length, 0);
        document.querySelector("td.group a.verdict.bad").click();
        same(shown().map((run) => run.querySelector(".jury").textContent).join(), "1");
        same(shown()[0].querySelector(".solver").textContent.slice(0, 11), "<img src=x>");
        shown()[0].querySelector("header a").click();
        same(shown().length, 0);"#;
    browser.drive(&here, &here.run("verify p --format html").stdout, steps);
}

#[test]
fn the_page_s_headline_leads_to_a_rejected_submission_s_last_line_in_both_browsers() {
    let here = plain();
    let jury = "echo 1; while read line && [ $line != end ]; do echo ok; done; exit 43";
    here.write("p/output_validator/run", jury);
    here.write(
        "p/submissions/accepted/echo.sh",
        "read n; for i in $(seq 99); do echo $i; read r; done; echo end",
    );
    let page = here.run("verify p --format html").stdout;
    let steps = r#"click(".outcome a");
        await navigation();
        same(texts(".run:target .fault"), ["end"]);
        check(one(".run:target .lines").scrollTop > 0, "the lines are too few to scroll");
        check(isInside(".run:target .fault", ".run:target .lines"), "the line is out of sight");
        press("Escape");
        await navigation();
        same(all(".run").filter((run) => run.checkVisibility()).length, 0);"#;
    for browser in Browser::both() {
        browser.drive(&here, &page, steps);
    }
}
