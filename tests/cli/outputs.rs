//! The one rule for every file that a command writes or removes.

use crate::support::Sandbox;

const SOURCE: &str = "int main() {}\n";

/// Each way to write a file, to `OUT`, by the kind of file that it writes.
const WRITERS: &[&[&str]] = &[
    &[
        "record shuffle --n 3 -o OUT",
        "record fixtures/a.ron -o OUT",
        "replay transcripts/a.ron -o OUT",
        "import log.txt -o OUT",
        "stress shuffle --budget 1 -o OUT",
        "shrink failing.ron -o OUT",
        "jury transcripts/a.ron -o OUT",
    ],
    &[
        "show transcripts/a.ron -o OUT",
        "diff transcripts other -o OUT",
        "diff transcripts/a.ron other/a.ron -o OUT",
    ],
    &["show failing.ron --format html -o OUT", "diff transcripts other --format html -o OUT"],
    &["show failing.ron --json -o OUT", "diff transcripts other --json -o OUT"],
    &[
        "diff transcripts other --format unified -o OUT",
        "diff failing.ron other/a.ron --format unified -o OUT",
    ],
    &["diff transcripts other --format markdown -o OUT", "diff other other --format markdown -o OUT"],
    &["test --junit OUT"],
];

fn suite() -> Sandbox {
    let here = Sandbox::new();
    here.write("fixtures/a.ron", "(problem: \"shuffle\", n: 6)").write("log.txt", "<1\n>! 1\n");
    here.run("record").exits(0);
    here.run("record fixtures/a.ron --solver shuffle-basic -o other/a.ron").exits(0);
    here.run("record fixtures/a.ron --budget 2 -o failing.ron").exits(1);
    here
}

#[test]
fn only_an_earlier_output_of_the_same_kind_is_replaced() {
    let here = suite();
    let mut earlier = SOURCE.to_owned();
    for kind in WRITERS {
        for command in *kind {
            let command = command.replace("OUT", "out");
            for foreign in [SOURCE, &earlier] {
                here.write("out", foreign).run(&command).exits(2).complains("--force replaces it");
                assert_eq!(here.read("out"), foreign, "{command}");
            }
            here.run(&format!("{command} --force")).never_says("error");
            assert_ne!(here.read("out"), earlier, "{command}");
            here.run(&kind[0].replace("OUT", "out")).never_says("error");
            here.write("out", "").run(&command).never_says("error");
            here.run(&kind[0].replace("OUT", "out.gz")).never_says("error");
        }
        earlier = here.read("out");
        std::fs::remove_file(here.path("out.gz")).unwrap();
    }
    here.run("man -o man").exits(0);
    here.run("man -o man").exits(0);
    here.write("man/toolkit-diff.1", SOURCE).run("man -o man").exits(2).complains("not a man page");
}

#[test]
fn a_read_only_file_stays_even_with_force() {
    let here = suite();
    here.shell("cp other/a.ron transcripts/a.ron && cp other/a.ron transcripts/orphan.ron && chmod a-w transcripts/*").exits(0);
    for command in ["record", "record --force", "test --update a.ron", "test --update --force orphan"] {
        here.run(command).exits(2).complains("read-only");
    }
    here.shell("cmp other/a.ron transcripts/a.ron && cmp other/a.ron transcripts/orphan.ron").exits(0);
}

#[test]
fn no_link_leads_a_command_out_of_its_folder() {
    let here = suite();
    let kept = here.read("other/a.ron");
    here.shell("ln -s ../other transcripts/linked").exits(0);
    here.run("test --update").exits(2).complains("leads out of transcripts");
    here.write("fixtures/linked/a.ron", "(problem: \"shuffle\", n: 2)");
    here.shell("cp fixtures/a.ron fixtures/b.ron && ln -s ../absent.ron transcripts/b.ron").exits(0);
    for command in ["test --update", "record", "record fixtures -o transcripts"] {
        here.run(command)
            .exits(2)
            .complains("linked/a.ron: this leads out")
            .complains("b.ron: this leads out");
    }
    assert!(here.read("other/a.ron") == kept && !here.path("absent.ron").exists());

    // A link that the user names is theirs to follow, and stays a link.
    here.run("record fixtures/b.ron -o transcripts/b.ron").exits(0);
    assert!(here.path("transcripts/b.ron").is_symlink() && here.path("absent.ron").is_file());
    here.run("test --update --force").exits(0);
    assert_ne!(here.read("other/a.ron"), kept);
}

#[test]
fn what_a_person_adds_to_a_recording_is_kept() {
    let here = suite();
    let recorded = here.read("other/a.ron");
    for (from, to) in [
        ("    verdict:", "    expect: \"accepted\",\n    verdict:"),
        ("    verdict:", "    note: \"from round 3\",\n    verdict:"),
        ("    verdict:", "    pin: 3, verdict:"),
        ("    ],\n", "    ],\n  pin: 3,\n"),
        ("    ],\n", "    ], // the last query is the point\n"),
    ] {
        let edited = recorded.replace(from, to);
        for command in ["record", "test --update"] {
            here.write("transcripts/a.ron", &edited).run(command).exits(2).complains("left alone");
            assert_eq!(here.read("transcripts/a.ron"), edited);
        }
    }
    let conflict = recorded
        .replace("    verdict:", "<<<<<<< HEAD\n    queries: 1,\n=======\n>>>>>>> side\n    verdict:");
    for unedited in [conflict, recorded.replace('\n', "\r\n")] {
        here.write("transcripts/a.ron", unedited).run("test --update").exits(0);
    }
}

#[test]
fn a_file_that_appears_during_the_run_is_kept() {
    let here = Sandbox::new();
    here.run("record shuffle --n 1 -o a.ron -- sh -c 'echo mine > a.ron; echo ! 1'")
        .exits(2)
        .complains("left alone");
    assert_eq!(here.read("a.ron"), "mine\n");
}

#[test]
fn an_input_too_long_for_one_line_is_still_read_back() {
    let here = Sandbox::new();
    here.write("big.in", b"\xff\xff\xff\xff ".repeat(2_100_000))
        .write("jury.sh", "read answer; cmp big.in \"$1\"");
    let jury = "--interactor 'sh jury.sh' --protocol testlib";
    here.run(&format!("record {jury} --input big.in -o a.ron -- echo ! 1")).exits(0);
    here.run(&format!("check a.ron {jury}")).exits(0).says("accepted");
}
