//! A packed interactor, run as a process of its own, against the model. `src/ops/pack/properties.rs` holds the
//! two readers of the forms together on many more models, but never starts a packed program as a judge does.

use serde_json::Value;

use crate::games;
use crate::shapes::with_examples;
use crate::support::Sandbox;

const CONVERSATIONS: u64 = 8;

/// Says the lines of its next pass, whatever it hears. As an argument, FOLDER would become the pass's own copy.
const SAYER: &str = "cd 'FOLDER'; echo >> passes; cat pass-$(($(wc -l < passes)))";

/// What the example models leave out: tests, costs, limits, prompts, rows, reals, any case, chance and scores.
const ALL_THE_REST: &str = r#"from toolkit import *
rules(tests="t:1..3 cap:5..9", opening="n:1..4 ; rows:[u:1..n v:1..u]*2", budget="cap", total_budget=20,
      sums={"n": 10}, ignore_case=True, score="mean")
@case
def hide(s): s.cell = (draw(1, s.n), draw(1, 2))
@setup("hello name:chars('a-c', 1..3) -> x:real(0, 9, 2)")
def greet(s, name): return len(name) / 3
@prompt("news k:1..2 -> () | go")
def lead(s):
    s.turn = getattr(s, "turn", 0) + 1
    return "go" if s.turn % 3 else ("news", 1)
@query("ask k:0..2 n:[1..n]*k where distinct(n) cost k + 1 -> -1 | m:1..2 found:[1..9]*m")
def ask(s, k, n): return (k, n) if k else -1
@query("ask all limit 1 -> r:yes|no")
def ask_all(s): return any_of("yes", "no")
@query("x:real(0, 1) pairs:[to a:1..n side:L|R]*1")
def move(s, x, pairs): legal(pairs[0] != [2, "R"])
@answer("! y:1..2 times 2 -> ok:ok|bad")
def judge(s, y):
    s.score = y + hash(s.cell) % 2
    return y <= s.cell[1]
"#;
const ITS_SOLVER: &str = r#"read t cap; for _ in $(seq $t); do
    printf '%s\n' 'Hello ab' 'ask 1 1' 'ASK all' '0.5 to 1 l' 'ask 0' '! 1' '! 1'
done; cat > /dev/null"#;

/// Python as people write it: `*` over the forms' own names, chance of every kind, and a helper found by its decorator.
const PLAIN_PYTHON: &str = r#"from math import *
from os.path import *
from pathlib import Path
from typing import Any
import random
from toolkit import *
LABELS = random.sample(range(9), 9)
HELPERS: Any = []
@HELPERS.append
def noise(): return draw(0, 9) + random.Random().randrange(9) + floor(random.random() * 9)
rules(opening="n:3..3", budget="2*log2(n)")
@query("? y:0..8 -> r:int")
def ask(s, y): return any_of(LABELS[y], HELPERS[0]())
@answer("! x:int")
def judge(s, x): return x == s.n
"#;

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Spoils the lines in one way, which may leave them legal.
fn mutate(lines: &mut Vec<String>, dice: &mut Dice) {
    const TOKENS: [&str; 14] =
        ["0", "1", "2", "3", "-1", "+1", "01", "1e0", "1_0", "x", "?", "!", "nan", "99999999999999999999"];
    if lines.is_empty() {
        return;
    }
    let at = dice.below(lines.len());
    let mut tokens: Vec<&str> = lines[at].split(' ').collect();
    let (place, token) = (dice.below(tokens.len()), TOKENS[dice.below(TOKENS.len())]);
    match dice.below(11) {
        0 => return lines.truncate(at),
        1 => return drop(lines.remove(at)),
        2 => return lines.insert(at, lines[at].clone()),
        3 => return lines.push(token.to_owned()),
        4 => return lines[at] = lines[at].replace(' ', ["\n", " \t", "\r\n\n"][dice.below(3)]),
        5 => drop(tokens.remove(place)),
        6 => tokens.push(token),
        7 => tokens.reverse(),
        _ => tokens[place] = token,
    }
    lines[at] = tokens.join(" ");
}

/// Gives the report, and the jury's lines.
fn play(here: &Sandbox, jury: &str) -> (Value, Vec<String>) {
    here.write("passes", "");
    let report = here.run(&format!("record {jury} --json -o run.ron --force -- sh say.sh"));
    let lines = here.run("export run.ron").stdout;
    (report.json(), lines.lines().filter(|line| line.starts_with('<')).map(str::to_owned).collect())
}

fn field(transcript: &str, name: &str) -> Value {
    let text = transcript.split(&format!("\n    {name}: ")).nth(1).unwrap_or("[]").replace(",\n    ]", "]");
    serde_json::Deserializer::from_str(&text).into_iter().next().unwrap().unwrap()
}

/// The input file for the case of the last run, with the jury's seed and its picks.
fn input_of(transcript: &str, seed: u64) -> String {
    let (secret, picks) = (field(transcript, "secret"), field(transcript, "picks"));
    let tests = secret.as_array().cloned().unwrap_or(vec![secret]);
    let line = |(index, mut test): (usize, Value)| {
        (test["@seed"], test["@picks"]) =
            ((seed + index as u64).into(), picks.get(index).cloned().unwrap_or_default());
        test.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        format!("{test}\n")
    };
    tests.into_iter().enumerate().map(line).collect()
}

/// Gives the folder, with the package in `p`.
fn agree(model: &str, smaller: (&str, &str), solver: &str) -> Option<Sandbox> {
    let here = with_examples()?.with_quick_starts();
    here.write("rest.py", ALL_THE_REST)
        .write("plain.py", PLAIN_PYTHON)
        .write("toolkit.ron", r#"(build: {"sh": "sh {source}"})"#);
    here.write("model.py", here.read(model).replace(smaller.0, smaller.1));
    here.write("say.sh", SAYER.replace("FOLDER", &here.path("").to_string_lossy()));
    here.write("solver.sh", solver).run("pack model.py -o p --accepted solver.sh").exits(0);

    let mut verdicts = Vec::new();
    for seed in 0..CONVERSATIONS {
        let dice = &mut Dice(seed);
        here.run(&format!("record model.py --seed {seed} --solver solver.sh -o good.ron")).exits(0);
        let passes = here.run("export good.ron").stdout;
        let passes: Vec<&str> = passes.split("---\n").collect();
        let spoilt = dice.below(passes.len());
        for (index, pass) in passes.iter().enumerate() {
            let mut lines =
                pass.lines().filter_map(|line| line.strip_prefix('>')).map(str::to_owned).collect();
            if index == spoilt && seed > 1 {
                mutate(&mut lines, dice);
            }
            here.write(&format!("pass-{}", index + 1), lines.join("\n") + "\n");
        }
        let (ours, our_lines) = play(&here, &format!("model.py --seed {seed}"));
        here.write("1.in", input_of(&here.read("run.ron"), seed));
        let (its, its_lines) = play(
            &here,
            "--interactor 'python3 p/output_validator/interactor.py' --protocol kattis --input 1.in",
        );

        let context = format!("seed {seed}: {ours}\n{its}\n{}", here.read("run.ron"));
        let is_accepted = ours["verdict"] == "accepted";
        assert!(its["verdict"] != "jury-error" && ours["verdict"] != "jury-error", "{context}");
        assert_eq!((its["verdict"] == "accepted", &its["score"]), (is_accepted, &ours["score"]), "{context}");
        // After a fault, one of them may say a last word that the other keeps.
        let shared = our_lines.len().min(its_lines.len());
        assert_eq!(our_lines[..shared], its_lines[..shared], "{context}");
        assert!(our_lines.len().abs_diff(its_lines.len()) <= usize::from(!is_accepted), "{context}");
        verdicts.push(is_accepted);
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
    Some(here)
}

#[test]
fn on_take_away() {
    agree("take_away.py", ("n:1..100 k:1..10", "n:11..13 k:3..3"), games::SOLVER);
}

#[test]
fn on_postcard() {
    let smaller = ("n:1..100 ; numbers:[1..676]", "n:2..2 ; numbers:[26..27]");
    let solver = r#"read pass; case $pass in
        first) read n; read numbers; echo $numbers | sed 's/26/a/g; s/27/b/g; s/ //';;
        second) echo 2; sed 's/a/26 /g; s/b/27 /g; q';;
    esac"#;
    let Some(here) = agree("postcard.py", smaller, solver) else { return };
    // BAPCtools' check with junk gives the second pass the first input, and not nextpass.in.
    let pass =
        "mkdir -p feedback; echo a | python3 p/output_validator/interactor.py p/data/sample/1.in x feedback";
    here.shell(pass).exits(42).says("first\n");
    here.shell(pass).exits(43).says("second\na\n");
}

#[test]
fn on_all_the_rest_of_the_notation() {
    agree("rest.py", ("cap:5..9", "cap:6..9"), ITS_SOLVER);
}

#[test]
fn on_plain_python() {
    agree("plain.py", ("3..3", "3..3 k:1..2"), "printf '? 1\\n? 2\\n! 3\\n'; cat > /dev/null");
}
