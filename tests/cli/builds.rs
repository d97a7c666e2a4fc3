//! A build is never stale, and neither it nor the cache grows without bound.

use crate::support::{Output, Sandbox, has};

/// Runs a solver with a cache of the test's own, on a case whose answer is `! 1`.
fn solve(here: &Sandbox, variables: &str, solver: &str) -> Output {
    here.shell(&format!("{variables} TOOLKIT_CACHE=cache toolkit record shuffle --n 1 --solver {solver}"))
}

fn cached_programs(here: &Sandbox) -> usize {
    here.shell("ls cache/*/program").stdout.lines().count()
}

#[test]
fn whatever_the_compiler_read_counts() {
    let c = "int printf(const char *, ...);\n#define NAME <my answer.h>\nint main(void) { printf(\"! %d\\n\",\n#include NAME\n); }";
    let rust = "fn main() { println!(\"! {}\", include!(concat!(\"my lib/\", \"my answer.h\"))); }";
    let own_command = "(build: {\"c\": \"sh -c 'gcc -o $0 $1' {output} {source}\"})";
    for (tool, file, source, project) in
        [("gcc", "a.c", c, "()"), ("gcc", "a.c", c, own_command), ("rustc", "a.rs", rust, "()")]
    {
        if !has(tool) {
            continue;
        }
        let here = Sandbox::new();
        here.write(file, source).write("toolkit.ron", project).write("other/my answer.h", "2");
        for (answer, code, programs) in [("1", 0, 1), ("1", 0, 1), ("2", 1, 2), ("2", 1, 2), ("1", 0, 2)] {
            here.write("my lib/my answer.h", answer);
            solve(&here, "C_INCLUDE_PATH=\"$PWD/my lib\"", file).exits(code);
            assert_eq!(cached_programs(&here), programs, "{file} {project}");
        }
        if tool == "gcc" {
            solve(&here, "C_INCLUDE_PATH=$PWD/other", file).exits(1);
        }
    }
}

#[test]
fn a_build_that_never_ends_is_ended() {
    let here = Sandbox::new();
    here.write("toolkit.ron", r#"(build_time_limit: 0.3, build: {"toy": "sh {source} {output}"})"#);
    for build in ["sleep 100 & echo $! > pid; wait", "echo $$ > pid; while :; do :; done"] {
        here.write("a.toy", format!("echo still at it; {build}"));
        solve(&here, "", "a.toy").exits(2).complains("did not end within 0.3 s").complains("still at it");
        assert!(here.has_died("pid"));
    }
}

#[test]
fn the_cache_drops_what_was_used_longest_ago_but_nothing_in_use() {
    let here = Sandbox::new();
    here.write("toolkit.ron", r#"(cache_size: 1, build: {"toy": "sh cc.sh {source} {output}"})"#)
        .write(
            "cc.sh",
            "printf $1, >> builds; (echo '#!/bin/sh'; cat $1; yes '#' | head -c 400000) > $2; chmod +x $2",
        )
        .write("cache/notes/.finished", "someone else's");
    for name in ["a", "b", "a", "c", "a", "b"] {
        here.write(&format!("{name}.toy"), "echo ! 1; exit\n");
        solve(&here, "", &format!("{name}.toy")).exits(0);
        // File dates are coarser than the clock.
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_eq!(here.read("builds"), "a.toy,b.toy,c.toy,b.toy,");
    assert_eq!(cached_programs(&here), 2);

    let builds_others = "for x in a b c; do toolkit record shuffle --n 1 --solver $x.toy >&2; done";
    here.write("outer.toy", format!("{builds_others}; [ -f $0 ] && echo ! 1; exit\n"));
    solve(&here, "", "outer.toy").exits(0);
    assert_eq!(here.read("cache/notes/.finished"), "someone else's");
}

#[test]
fn a_package_of_a_go_module_counts() {
    if !has("go") {
        return;
    }
    let here = Sandbox::new();
    here.write("go.mod", "module mine\n");
    here.write(
        "a.go",
        "package main\nimport (\"fmt\"; \"mine/lib\")\nfunc main() { fmt.Println(\"!\", lib.Answer) }",
    );
    for (answer, code) in [(1, 0), (2, 1)] {
        here.write("lib/lib.go", format!("package lib\nconst Answer = {answer}"));
        solve(&here, "", "a.go").exits(code);
    }
}
