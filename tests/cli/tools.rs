//! Testing tools, which start the solver themselves.

use serde_json::json;

use crate::support::{Output, Sandbox, has, stalled};

/// Says its case, takes one line, and prints its first argument if that is the case again, or else its second.
const TOOL: &str = r#"import subprocess, sys
good, bad, *command = sys.argv[1:]
secret = input()
solver = subprocess.Popen(" ".join(command), shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
print(secret, file=solver.stdin, flush=True)
print("<", secret)
said = solver.stdout.readline().strip()
print(">", said)
solver.wait()
print(*(good if said == secret else bad).split("|"), sep="\n")
"#;

fn record(good: &str, bad: &str, solver: &str) -> Output {
    let here = Sandbox::new();
    here.write("tool.py", TOOL).write("1.in", "7\n").write("solver.sh", solver);
    let tool = format!("--interactor 'tool.py \"{good}\" \"{bad}\" {{solver}}'");
    here.run(&format!("record {tool} --input 1.in --time-limit 1 --json -o run.ron -- sh solver.sh"))
}

#[test]
fn a_fault_that_is_only_printed_is_never_accepted() {
    if !has("python3") {
        return;
    }
    for (good, bad, verdict) in [
        ("Success.", "Wrong answer: 8", "wrong-answer"),
        ("", "Program printed incorrect solution", "wrong-answer"),
        ("Used 0 queries, limit is 5.", "Used too many queries", "wrong-answer"),
        ("[*] OK: no errors", "The correct answer was 7", "unjudged"),
        ("Correct!", "Correct answer: 7", "unjudged"),
        ("Exit code: 0", "Nope", "unjudged"),
        ("Correct|judge: Seed: 5", "Correct|judge: Too small a sum", "unjudged"),
        ("Score = 12", "Score = 0", "wrong-answer"),
        ("Score = 12|Number of wrong answers = 3", "Number of wrong answers = 3", "wrong-answer"),
        ("Mean error = 0.5|Score = 12", "Wrong answer: x = 8|Score = 12", "wrong-answer"),
    ] {
        record(good, bad, "read n; echo $n").exits(0).has(json!({"verdict": "accepted"}));
        record(good, bad, "read n; echo 8").has(json!({"verdict": verdict}));
    }
    record("Score = 12", "", "read n; echo $n").has(json!({"score": 12.0}));
    record("", "Nope", "read n; echo Score = 99").has(json!({"verdict": "unjudged"}));
}

#[test]
fn the_solver_keeps_its_limits_and_its_own_failures() {
    if !has("python3") {
        return;
    }
    record("Success", "Success", "read n; echo $n; exit 3").exits(1).has(json!({"verdict": "crashed"}));
    record("Success", "Success", "while :; do :; done").exits(1).has(json!({"verdict": "time-limit"}));
    record("Success", "Success", "read n; read more").exits(1).has(json!({"verdict": stalled()}));
}

#[test]
fn each_start_of_the_solver_is_a_pass() {
    let here = Sandbox::new();
    here.write("1.in", "3\n").write("solver.sh", "read n; echo $((n * 2))");
    here.write("tool.sh", "one=$($2 < $1); two=$(echo $one | $2); [ $two = 12 ] && echo Success");
    here.run("record --interactor 'sh tool.sh {input} {solver}' --input 1.in -o run.ron -- sh solver.sh")
        .exits(0);
    assert_eq!(here.run("export run.ron").stdout, "<3\n>6\n---\n<6\n>12\n");
    here.run("replay run.ron -- sh solver.sh").exits(0).says("identical");
}

#[test]
fn a_tool_that_never_starts_the_solver_is_at_fault() {
    let here = Sandbox::new();
    here.write("tool.sh", "echo usage: tool COMMAND");
    here.run("record --interactor 'sh tool.sh {solver}' -- true")
        .exits(3)
        .says("before it had started the solver");
    here.run("record --interactor 'sh tool.sh {input} {solver}' -- true").exits(2).complains("--input");
}
