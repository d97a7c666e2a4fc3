//! Deadlocks in real programs, and programs that only look stalled.

use serde_json::json;

use crate::support::{Sandbox, has, stalled};

const UNFLUSHED: &str = "\"? 1 2\" came only once its input was closed, so either it did not flush";
const NO_NEWLINE: &str = "wrote \"? 1 2\" with no newline";
const WAITS: &str = ", and the jury waits for query 1";

#[track_caller]
fn run(file: &str, source: &str, stall: Option<&str>) {
    let here = Sandbox::new();
    if stall.is_some() {
        here.expect_a_stall();
    }
    let output = here
        .write(file, source)
        .run(&format!("record shuffle --n 2 --shape identity -o run.ron --solver {file}"));
    match stall {
        Some(cause) => drop(output.exits(1).says(stalled()).says(cause)),
        None => drop(output.exits(0)),
    }
    here.run("check run.ron --json")
        .has(json!({"verdict": if stall.is_some() { stalled() } else { "accepted" }}));
}

#[test]
fn cpp() {
    if !has("g++") {
        return;
    }
    let program = |body: &str| {
        format!("#include <cstdio>\n#include <unistd.h>\nint main() {{ int n; char r; {body} }}")
    };
    run("a.cpp", &program(r#"scanf("%d", &n); puts("? 1 2"); scanf(" %c", &r);"#), Some(UNFLUSHED));
    run("a.cpp", &program(r#"scanf("%d\n", &n); puts("? 1 2"); fflush(stdout);"#), Some("reads too much"));
    run(
        "a.cpp",
        &program(r#"scanf("%d", &n); printf("? 1 2"); fflush(stdout); scanf(" %c", &r);"#),
        Some(NO_NEWLINE),
    );
    run("a.cpp", &program(r#"scanf("%d", &n); usleep(600000); puts("! 1 2");"#), None);
}

#[test]
fn python() {
    if !has("python3") {
        return;
    }
    run("a.py", "import sys\nsys.stdin.readline()\nprint('? 1 2')\nsys.stdin.readline()", Some(UNFLUSHED));
    run("a.py", "import sys\nsys.stdin.read()\nprint('? 1 2', flush=True)", Some("reads too much"));
    run("a.py", "import select\ninput()\nselect.select([0], [], [])", Some(WAITS));
    run("a.py", "input()\nprint('? 1')\ninput()", Some("the jury waits for j of query 1"));
    run("a.py", "import select\ninput()\nselect.select([0], [], [], 0.6)\nprint('! 1 2')", None);
    let reader = "import sys, threading, time\nthreading.Thread(target=lambda: __import__('os').read(0, 9) and __import__('os').read(0, 9), daemon=True).start()\n";
    run("a.py", &format!("{reader}threading.Event().wait(0.6)\nprint('! 1 2')"), None);
    run(
        "a.py",
        &format!("{reader}end = time.time() + 0.6\nwhile time.time() < end: pass\nprint('! 1 2')"),
        None,
    );
}

#[test]
fn java() {
    if !has("javac") {
        return;
    }
    let program = |body: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) throws Exception {{ var in = new java.util.Scanner(System.in); in.nextLine(); {body} }} }}"
        )
    };
    run(
        "Main.java",
        &program(r#"var out = new java.io.PrintWriter(System.out); out.println("? 1 2"); in.nextLine();"#),
        Some("did not flush"),
    );
    let reader = "var reader = new Thread(in::hasNextLine); reader.setDaemon(true); reader.start();";
    run("Main.java", &program(&format!(r#"{reader} Thread.sleep(600); System.out.println("! 1 2");"#)), None);
}

#[test]
fn go() {
    if !has("go") {
        return;
    }
    let program = |body: &str| {
        format!(
            "package main\nimport (\"bufio\"; \"fmt\"; \"os\"; \"time\")\nvar _ = time.Now\n\
             func main() {{ out := bufio.NewWriter(os.Stdout); defer out.Flush(); var s string; fmt.Scan(&s); {body} }}"
        )
    };
    run("a.go", &program(r#"fmt.Fprintln(out, "? 1 2"); fmt.Scan(&s)"#), Some(UNFLUSHED));
    let timer = r#"go func() { time.Sleep(600 * time.Millisecond); fmt.Println("! 1 2") }(); fmt.Scan(&s)"#;
    run("a.go", &program(timer), None);
}

#[test]
fn node() {
    if !has("node") {
        return;
    }
    let on_line = |body: &str| {
        format!(
            "require('readline').createInterface({{input: process.stdin}}).on('line', () => {{ {body} }});"
        )
    };
    run("a.js", &on_line("process.stdout.write('? 1 2');"), Some(NO_NEWLINE));
    let fill_the_heap = "globalThis.kept = Array.from({length: 1e6}, (_, i) => ({i}));";
    run("a.js", &on_line(&format!("{fill_the_heap} process.stdout.write('? 1 2');")), Some(NO_NEWLINE));
    run("a.js", &on_line("setTimeout(() => console.log('! 1 2'), 600);"), None);
}

#[test]
fn a_pipeline_is_stalled_only_when_all_of_it_is() {
    let here = Sandbox::new();
    let record = "record shuffle --n 2 --shape identity -- sh -c";
    here.expect_a_stall().run(&format!("{record} 'cat | (read n; read more)'")).exits(1).says(WAITS);
    here.run(&format!("{record} 'cat | (read n; sleep 0.6; echo ! 1 2)'")).exits(0);
}
