//! Problems in which the solver is a C++ function.

use serde_json::json;

use crate::support::{Sandbox, has, repository};

fn with_coins() -> Option<Sandbox> {
    let here = Sandbox::new();
    here.shell(&format!("cp '{}'/* .", repository("examples/models/coins").display())).exits(0);
    (has("python3") && has("g++")).then_some(here)
}

#[test]
fn a_function_is_searched_recorded_and_replayed_with_no_stub_of_one_s_own() {
    let Some(here) = with_coins() else { return };
    let noisy = here.read("halves.cpp").replace("int side", r#"std::printf("! 0\n"); int side"#);
    here.shell("mkdir elsewhere").exits(0);
    here.write("elsewhere/noisy.cpp", format!("#include <cstdio>\n{noisy}"));
    here.run("stress rules.py --solver elsewhere/noisy.cpp --runs 60 --no-shrink -o bug.ron")
        .exits(1)
        .says("the test \"");
    here.run("check bug.ron --json").has(json!({"verdict": "over-budget", "at_query": 8}));
    here.run("show bug.ron").says("budget: 7,");
    here.run("replay bug.ron --rules rules.py --solver thirds.cpp").exits(0);
    here.run("replay bug.ron --solver thirds.cpp").exits(2).complains("give --rules");

    here.write("test.txt", "3 1")
        .run("record rules.py --input test.txt --solver thirds.cpp -o run.ron")
        .exits(0);
    let lines = here.run("export run.ron --format interaction").stdout;
    assert_eq!(lines, "<find_heavy 3\n>weigh 1 0 1 1\n<1\n>find_heavy returns 1\n");
}

#[test]
fn a_solver_that_is_called_once_ends_though_its_input_stays_open() {
    let Some(here) = with_coins() else { return };
    here.write("judge.sh", "echo find_heavy 2; read weighing; echo 1; read answer; cat > /dev/null");
    here.run("record --interactor 'sh judge.sh' --rules rules.py --solver thirds.cpp --json")
        .has(json!({"verdict": "accepted"}));
}

#[test]
fn a_solver_that_is_called_again_is_not_packed_for_kattis() {
    let Some(here) = with_coins() else { return };
    here.write("rules.py", here.read("rules.py").replace("budget=7", "budget=7, tests=\"t:1..3\""));
    here.write("any.py", "")
        .run("pack rules.py --accepted any.py --judge kattis -o coins")
        .exits(2)
        .complains("more than once");
}

#[test]
fn a_sanitizer_names_the_solver_s_own_line() {
    let Some(here) = with_coins() else { return };
    here.write("wild.cpp", "#include \"coins.h\"\nint find_heavy(int N) {\n  return N * 2000000000;\n}\n");
    here.run("record rules.py --solver wild.cpp --sanitize").says("wild.cpp:3");
}

#[test]
#[cfg(linux_path)]
fn the_debugger_stops_in_the_solver_and_not_in_the_stub() {
    let Some(here) = with_coins().filter(|_| has("gdb")) else { return };
    here.write("test.txt", "256 0")
        .run("record rules.py --input test.txt --solver halves.cpp -o bug.ron")
        .exits(1);
    here.shell("echo frame | toolkit debug bug.ron halves.cpp --rules rules.py").says("find_heavy (N=256)");
}

#[test]
fn values_of_every_supported_type_go_both_ways() {
    let Some(here) = with_coins() else { return };
    let header = "#include <array>\n#include <string>\n#include <utility>\n#include <vector>
using namespace std;
void init(int n, const long long big[], int edges[][2], vector<vector<bool>> grid, const char* name);
pair<int, string> turn(double x, char letter, const vector<pair<int, int>>& pairs);
vector<string> look(bool flag, const int* two, string text, array<unsigned long long, 2> wide);
void note(vector<vector<int>> rows, double half, char letter);";
    let model = r#"from toolkit import *
rules(header="all.h", opening="init n:2..2 big:[int]*n edges:[u:0..9 v:0..9]*(n-1) grid:[[0|1]*n]*n name:word")
@case
def make(s): s.big, s.edges, s.grid, s.name = [-2**63, 2**63 - 1], [[3, 4]], [[0, 1], [1, 1]], "it"
@query("init returns cost 0 -> turn x:real letter:a|b pairs:list([0..9]*2, 0..3)")
def start(s): return 0.25, "b", [[1, 2], [3, 4]]
@query("look flag:0|1 two:[0..9]*n text:chars('a-z', 0..5) wide:[0..2**64]*2 -> words:list(chars('a-z', 0..3), 0..3)")
def look(s, *values):
    legal(values == (1, [3, 4], "", [2**64 - 1, 0]), values)
    return ["ab", ""]
@query("note rows:list(list(0..9, 0..2), 0..2) half:real letter:word")
def note(s, *values): legal(values == ([[], [2, 4]], 0.125, "b"), values)
@answer("turn returns count:0..9 text:word")
def end(s, count, text): return (count, text) == (2, "itab")"#;
    let solver = r#"#include "all.h"
string known;
void init(int n, const long long big[], int edges[][2], vector<vector<bool>> grid, const char* name) {
    auto words = look(big[0] < -9e18 && big[1] > 9e18 && grid[0][1] && !grid[0][0], edges[0], "", {~0ull, 0});
    known = name + words[0] + words[1];
}
pair<int, string> turn(double x, char letter, const vector<pair<int, int>>& pairs) {
    note({{}, {pairs[0].second, pairs[1].second}}, x / 2, letter);
    return {pairs.size(), known};
}"#;
    here.write("all.h", header).write("all.py", model).write("all.cpp", solver);
    here.run("record all.py --solver all.cpp --json").has(json!({"verdict": "accepted"}));
}

#[test]
fn an_encoder_and_a_decoder_share_no_memory() {
    let Some(here) = with_coins() else { return };
    let model = r#"from toolkit import *
rules(header=["encoder.h", "decoder.h"], opening="encode x:1..99")
@answer("encode returns digits:[0..9]*2")
def send(s, digits): s.digits = digits; return True
next_pass(opening="decode digits:[0..9]*2")
@answer("decode returns found:0..99")
def read(s, found): return found == s.x"#;
    here.write("two.py", model)
        .write("encoder.h", "#include <vector>\nstd::vector<int> encode(int x);")
        .write("decoder.h", "#include <vector>\nint decode(std::vector<int> digits);")
        .write(
            "encoder.cpp",
            "#include <vector>\nint kept;\nstd::vector<int> encode(int x) {\
                if (x == 7) return {7}; kept = x; return {x / 10, x % 10}; }",
        )
        .write(
            "decoder.cpp",
            "#include <vector>\nextern int kept;\n\
                int decode(std::vector<int> it) { return it[0] ? it[0] * 10 + it[1] : kept; }",
        );
    for (x, verdict, message) in
        [(42, "accepted", ""), (5, "wrong-answer", ""), (7, "wrong-answer", "1_items_instead_of_2")]
    {
        here.run(&format!("record two.py --set x={x} --solver 'encoder.cpp decoder.cpp' --json"))
            .says(message)
            .has(json!({"verdict": verdict}));
    }
}

#[test]
fn a_type_that_no_stub_passes_leads_to_a_stub_of_one_s_own() {
    let Some(here) = with_coins() else { return };
    here.write(
        "coins.h",
        "#include <set>\nint weigh(std::set<int> left, std::set<int> right);\nint find_heavy(int N);",
    )
    .write("sets.cpp", "#include \"coins.h\"\nint find_heavy(int) { return weigh({0}, {1}) > 0; }");
    here.run("record rules.py --n 2 --solver sets.cpp")
        .exits(2)
        .complains("the type of parameter 1 of `weigh` can't hold `left`")
        .complains("`stub` in toolkit.ron");
    let stub = r#"#include <cstdio>
#include "coins.h"
int weigh(std::set<int> left, std::set<int> right) {
    int side = 0;
    printf("weigh 1 %d 1 %d\n", *left.begin(), *right.begin()), fflush(stdout);
    return scanf("%d", &side), side;
}
int main() { int n; if (scanf("%*s %d", &n) == 1) printf("find_heavy returns %d\n", find_heavy(n)); }"#;
    here.write("own.cpp", stub).write(
        "toolkit.ron",
        r#"(problems: {"coins": (rules: "rules.py", stub: "own.cpp", solver: "sets.cpp")})"#,
    );
    here.run("record coins --n 2 -o run.ron").exits(0);
    here.run("replay run.ron").exits(0);
    here.run("stress coins --n 2 --runs 4 --against sets.cpp").exits(0);
}

#[test]
fn a_form_that_is_no_call_is_refused_at_its_place() {
    let Some(here) = with_coins() else { return };
    let model = here.read("rules.py");
    for (from, to, complaint) in [
        ("opening=\"find_heavy N", "opening=\"N", "a function's name and then a value for each parameter"),
        ("find_heavy returns", "find_light returns", "no opening, prompt or reply calls `find_light`"),
        ("coins.h", "coin.h", "can't read coin.h"),
    ] {
        here.write("rules.py", model.replace(from, to));
        here.run("record rules.py --solver thirds.cpp").exits(2).complains(complaint);
    }
}
