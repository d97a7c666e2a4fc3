//! From a failed run to the line at fault: sanitizers, debuggers, and what a jury choked on.
#![cfg(linux_path)]

use serde_json::json;

use crate::support::{Output, Sandbox, has, needs_to_see_waits, stalled};

/// Asks three queries from line 4, and then does as `ending` on line 10.
fn cpp(ending: &str) -> String {
    format!(
        "#include <iostream>\n#include <vector>\nchar ask(int j) {{\n\
         std::cout << \"? 1 \" << j << std::endl;\n\
         char reply; std::cin >> reply; return reply; }}\n\
         int main() {{\nint n; std::cin >> n;\nfor (int j = 2; j <= n; j++) ask(j);\nstd::vector<int> v(n);\n\
         {ending}\nstd::cout << \"! 1 2 3 4\" << std::endl; }}\n"
    )
}

fn python(ending: &str) -> String {
    format!(
        "import json\ndef ask(j):\n    print('? 1', j, flush=True)\n    return input()\n\
         n = int(input())\nfor j in range(2, n + 1): ask(j)\n{ending}\nprint('! 1 2 3 4')\n"
    )
}

fn sandbox(file: &str, source: &str) -> Sandbox {
    let here = Sandbox::new();
    here.write(file, source).write("case.ron", "(problem: \"shuffle\", secret: [1, 2, 3, 4])");
    here
}

fn debug(here: &Sandbox, arguments: &str, commands: &str) -> Output {
    here.write("commands", commands).shell(&format!("toolkit debug case.ron {arguments} < commands")).exits(0)
}

#[test]
fn a_finding_comes_with_its_source_line() {
    if !has("g++") {
        return;
    }
    for (ending, verdict, finding) in [
        ("v.data()[n] = 1;", "crashed", "AddressSanitizer: heap-buffer-overflow"),
        ("v[n] = 1;", "crashed", "the assertion '__n < this->size()' failed"),
        ("v[0] = n + 2147483647; new int;", "accepted", "undefined behaviour: signed integer overflow"),
    ] {
        let here = sandbox("my sol.cpp", &cpp(ending));
        let replay = "replay case.ron --sanitize --memory-limit 4 --solver 'my sol.cpp'";
        here.run(replay)
            .says(verdict)
            .says(finding)
            .says(" my sol.cpp:10")
            .says(ending)
            .never_says("Shadow byte");
        let found = &here.run(&format!("{replay} --json")).json()["findings"];
        assert_eq!(found.as_array().map(Vec::len), Some(1), "{found}");
        assert_eq!((&found[0]["file"], &found[0]["line"]), (&json!("my sol.cpp"), &json!(10)));
    }
}

#[test]
fn a_search_stops_at_undefined_behaviour() {
    if has("g++") {
        let here = sandbox(
            "sol.cpp",
            "#include <cstdio>\nint main(int c, char **) { printf(\"! %d\\n\", c + 2147483647 != 5); }",
        );
        here.run("stress shuffle --n 1 --solver sol.cpp").exits(0);
        here.run("stress shuffle --n 1 --solver sol.cpp --sanitize").exits(1).says("signed integer overflow");
    }
}

#[test]
fn rust_checks_for_overflow() {
    let source =
        "fn main() {\nlet x = std::env::args().count() as u8 + 255;\nprintln!(\"! {} 2 3 4\", x + 1); }";
    let here = sandbox("sol.rs", source);
    here.run("replay case.ron --solver sol.rs").exits(0);
    here.run("replay case.ron --solver sol.rs --sanitize")
        .exits(1)
        .says("panic: attempt to add with overflow")
        .says("as u8 + 255;");
    here.write("toolkit.ron", "(build: {\"rs\": \"sh build.sh {source} {output}\"})");
    here.run("replay case.ron --solver sol.rs --sanitize").exits(2).complains("start it with the compiler");
}

#[test]
fn gdb_stops_in_the_users_frame() {
    if !has("g++") || !has("gdb") {
        return;
    }
    let here = sandbox("sol.cpp", &cpp("v.at(n) = 1;"));
    for query in [1, 3] {
        let output = debug(&here, &format!("sol.cpp --at-query {query}"), "print j\n");
        output.says("at sol.cpp:4").says(&format!("$1 = {}", query + 1));
    }
    // The jury is still there, so the run can go on.
    debug(&here, "sol.cpp --at-query 1", "break 9\ncontinue\nprint n\n").says("$1 = 4");
    debug(&here, "sol.cpp", "print n\n").says("SIGABRT").says("at sol.cpp:10").says("$1 = 4");
    here.run("debug case.ron sol.cpp --at-query 4").exits(2).complains("ends after 3 queries");

    // A wrong answer, a deadlock, an endless loop and an exit code. One build serves them all.
    let endings = r#"switch (*getenv("ENDING")) { case '1': std::cout << "! 4 3 2 1" << std::endl; break; \
        case '2': std::cin >> n; case '3': for (volatile int k = 0; k < n;) {} case '4': exit(3); }"#;
    here.write("sol.cpp", cpp(&endings.replace("\\\n", ""))).write("commands", "print n\n");
    for ending in 1..=4 {
        here.shell(&format!("ENDING={ending} toolkit debug case.ron sol.cpp --time-limit 0.3 < commands"))
            .exits(0)
            .says("at sol.cpp:10")
            .says("$1 = 4");
    }
}

#[test]
fn gdb_stops_at_a_panic() {
    if has("gdb") {
        let here = sandbox(
            "sol.rs",
            "fn main() {\nlet list = vec![1];\nlet index = 7;\nprintln!(\"{}\", list[index]); }",
        );
        debug(&here, "sol.rs", "print index\n").says("at sol.rs:4").says("$1 = 7");
    }
}

#[test]
fn lldb_stops_at_the_query() {
    if has("g++") && has("lldb") {
        let here = sandbox("sol.cpp", &cpp(""));
        debug(&here, "sol.cpp --at-query 2 --debugger lldb", "quit\n").says("ask(j=3) at sol.cpp:4");
    }
}

#[test]
fn pdb_stops_in_the_users_frame() {
    if !has("python3") {
        return;
    }
    let here = sandbox("sol.py", &python("json.loads('{')"));
    debug(&here, "sol.py --at-query 2", "p j * 100\nnext\nnext\n")
        .says("sol.py(3)ask()")
        .says("300")
        .says("->'<'");
    debug(&here, "--at-query 1 -- python3 sol.py", "break 7\ncontinue\np j * 100\n").says("400");
    debug(&here, "sol.py", "p n * 100\n").says("JSONDecodeError").says("sol.py(7)<module>()").says("400");
    // Ctrl-C after `continue` is one more stop.
    here.write("sol.py", python("import os; os.kill(os.getpid(), 2)"));
    debug(&here, "sol.py --at-query 1", "continue\np j * 100\n").says("sol.py(7)<module>()").says("400");
    here.write("sol.py", python("input()"));
    debug(here.expect_a_stall(), "sol.py", "").says(stalled()).says("sol.py(7)<module>()");
}

#[test]
fn a_later_pass_is_debugged_against_its_interactor() {
    if !has("python3") {
        return;
    }
    let here = Sandbox::new();
    here.write("case.ron", "(input: \"1\")")
        .write("sol.py", "x = int(input())\nprint('!', x + 1, flush=True)\n");
    here.write(
        "jury.sh",
        "x=$(cat $1); echo $x; read _ y; [ $x = 1 ] || exit 43; echo $y > $3nextpass.in; exit 42",
    );
    debug(&here, "sol.py --interactor 'sh jury.sh' --protocol kattis", "p x * 100\n")
        .says("sends \"! 3\"")
        .says("200");
}

#[test]
fn what_has_no_debugger_gets_a_way_out() {
    let here = sandbox("unused", "");
    here.run("debug case.ron").exits(2).complains("is built in");
    here.run("debug case.ron -- java Main").exits(2).complains("--format jury");
}

#[test]
fn the_jurys_lines_alone_repeat_a_run() {
    let here = Sandbox::new();
    here.run("record shuffle --n 30 -o run.ron").exits(0);
    let again = here
        .shell("toolkit export run.ron --format jury > replies; toolkit solve shuffle < replies")
        .exits(0);
    let said = here.shell("toolkit export run.ron | sed -n 's/^>//p'");
    assert_eq!(again.stdout, said.stdout);

    here.write(
        "two.ron",
        "(events: [Jury(\"a\"), Solver(\"b\"), NextPass, Jury(\"c \"), NoNewline, Jury(\"d\")])",
    );
    assert_eq!(here.run("export two.ron --format jury --pass 2").exits(0).stdout, "c d\n");
    here.run("export two.ron --format jury").exits(2).complains("--pass");
    here.run("export two.ron --format jury --pass 3").exits(2).complains("2 passes");
}

#[test]
fn a_jury_that_chokes_or_is_called_wrongly_is_explained() {
    if !has("python3") {
        return;
    }
    let here = Sandbox::new();
    here.write("jury.py", "print(5, flush=True)\nwhile True: print(int(input().split()[1]), flush=True)");
    let record =
        |solver: &str| here.run(&format!("record --interactor jury.py -- sh -c '{solver}'")).exits(3);
    // Only one that is seen to wait is known to have read all but the last line.
    if needs_to_see_waits() {
        record("echo ? 1; echo lo = 3; echo ? 2")
            .says("the solver's line \"lo = 3\"")
            .says("belongs on stderr");
        record("echo ? x").says("the solver's line \"? x\"").never_says("stderr");
    }

    here.write("usage.sh", "echo usage: jury INPUT >&2; exit 1");
    let output = here.run("record --interactor 'sh usage.sh' -- echo ! 1").exits(3);
    output.says("usage: jury INPUT").says("before it had read anything").says("no arguments");
}
