//! A report takes a small multiple of its file in memory.
#![cfg(target_os = "linux")]

use crate::support::Sandbox;

const FILE_MIB: usize = 8;

/// One message of four million tokens. A list of them alone would take eight times the file.
fn flood(token: char) -> String {
    let line = format!("Solver({:?}),\n", format!("{token} ").repeat(1 << 19));
    format!("(outside: \"any\", verdict: \"crashed\", events: [Jury(\"go\"),\n{}])", line.repeat(FILE_MIB))
}

#[test]
fn a_flood_of_tokens_is_reported_in_a_few_times_its_size() {
    let here = Sandbox::new();
    here.write("a.ron", flood('1')).write("b.ron", flood('2'));
    for (command, files, code) in [
        ("check a.ron", 1, 1),
        ("show a.ron --format html", 1, 0),
        ("diff a.ron b.ron", 2, 1),
        ("diff a.ron b.ron --format unified", 2, 1),
    ] {
        let kibibytes = (16 + 4 * files * FILE_MIB) << 10;
        here.shell(&format!("ulimit -d {kibibytes} && toolkit {command} > /dev/null")).exits(code);
    }
}
