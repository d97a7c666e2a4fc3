//! The forms have two readers: the referee in Rust, and the one in a packed program. On generated models, and
//! conversations both legal and corrupted, they must give the same verdict at the same query.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::json;

use super::files::json_input;
use super::trial::{self, TrialRun};
use crate::base::error::Result;
use crate::base::output::scratch_folder;
use crate::base::parallel;
use crate::base::rng::Rng;
use crate::base::verdict::Outcome;
use crate::catalogue::Catalogue;
use crate::model::{Oracle, PackOrder};
use crate::ops::case::{Case, CaseFlags};
use crate::ops::run::{Concluded, Run};
use crate::session::{Session, SolverPlayer, converse};
use crate::transcript::{CaseSpec, Instance, Kind, Players, Recipe};

const MODELS: u64 = 24;
const CONVERSATIONS: u64 = 60;

/// What every generated model starts with. Now and then a function faults the solver, or gives a bad reply.
const PRELUDE: &str = r#"import random
from toolkit import *
R = random.randint
def mishap(result):
    legal(R(0, 80))
    right(R(0, 80))
    return result if R(0, 60) else random.choice([-1, "zz", 99, [], [1] * 9, (1, 2, 3), None, "1 1"])
def ending(result):
    end_test(R(0, 5))
    return result
def made(s, move):
    s.made = {**getattr(s, "made", {}), move: getattr(s, "made", {}).get(move, 0) + 1}
    return s.made[move]
"#;

/// A value of a form.
#[derive(Clone)]
enum Piece {
    UpToN,
    Signed,
    Words,
    Digits,
    Real,
    Word,
    Chars,
    /// A string of one length, which is 0 where n is 1, and a list of such strings.
    Fixed,
    Grid,
    Bits,
    Permutation,
    /// A count, and then a list of that many: of integers, or of rows of these.
    Counted(Vec<Piece>),
    /// The same tokens, as one value.
    List(Vec<Piece>),
    /// Only outside lists: a list that ends with its line, from this least length, and a string that may be empty.
    Line(usize),
    MaybeEmpty,
    Break,
}

fn one_of<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len())].clone()
}

fn pieces(rng: &mut Rng, depth: usize, most: usize) -> Vec<Piece> {
    use Piece::*;
    let piece = |rng: &mut Rng| match rng.below(if depth < 2 { 11 } else { 8 }) {
        8 => Counted(pieces(rng, depth + 1, 2)),
        9 | 10 => List(pieces(rng, depth + 1, 2)),
        _ => one_of(
            rng,
            &[UpToN, UpToN, Signed, Words, Digits, Real, Word, Chars, Fixed, Grid, Bits, Permutation],
        ),
    };
    (0..rng.below(most + 1)).map(|_| piece(rng)).collect()
}

/// What may end a form: values that end with their line, each after the last value or on a line of its own.
fn tail(rng: &mut Rng) -> Vec<Piece> {
    use Piece::*;
    let mut tail = Vec::new();
    while rng.below(4) == 0 {
        tail.extend((!tail.is_empty() || rng.below(2) == 0).then_some(Break));
        tail.push(one_of(rng, &[Line(0), Line(2), MaybeEmpty, MaybeEmpty]));
    }
    tail
}

/// The names start with `prefix`. Some values get a line of their own.
fn notation(pieces: &[Piece], prefix: &str) -> String {
    let written = pieces.iter().enumerate().map(|(at, piece)| {
        let name = format!("{prefix}{at}");
        match piece {
            Piece::UpToN => format!("{name}:1..n"),
            Piece::Signed => format!("{name}:-n**2..clog2(n+1)"),
            Piece::Words => format!("{name}:yes|No|é"),
            Piece::Digits => format!("{name}:0|1"),
            Piece::Real => format!("{name}:real(-1, n, 2)"),
            Piece::Word if at > 0 => format!("; {name}:word"),
            Piece::Word => format!("{name}:word"),
            Piece::Chars => format!("{name}:chars('a-c', 1..n)"),
            Piece::Permutation => format!("{name}:perm0(n)"),
            Piece::Counted(row) if row.is_empty() => format!("k{name}:0..3 {name}:[1..n]*k{name}"),
            Piece::Counted(row) => {
                format!("k{name}:0..3 {name}:[{}]*k{name}", notation(row, &format!("{name}_")))
            }
            Piece::List(row) => match &row[..] {
                [] => format!("{name}:list(1..n, 0..3)"),
                [Piece::Chars] => format!("{name}:list(chars('a-c', 1..n), 0..3)"),
                [Piece::List(inner)] if inner.is_empty() => format!("{name}:list(list(1..n, 0..3), 0..3)"),
                _ => format!("{name}:list({}, 0..3)", notation(row, &format!("{name}_"))),
            },
            Piece::Fixed => format!("{name}:chars('a-c', n - 1)"),
            Piece::Grid => format!("{name}:[chars('a-c', n - 1)]*2"),
            Piece::Bits => format!("{name}:[0|1]*(n - 1)"),
            Piece::Line(least) => format!("{name}:[1..n]*{least}..4"),
            Piece::MaybeEmpty => format!("{name}:chars('a-c', 0..n)"),
            Piece::Break => ";".to_owned(),
        }
    });
    Vec::from_iter(written).join(" ")
}

/// A list in Python of values that fit these pieces.
fn in_python(pieces: &[Piece]) -> String {
    let values = pieces.iter().map(|piece| match piece {
        Piece::UpToN => "R(1, s.n)".to_owned(),
        Piece::Signed => "R(-s.n, 1)".to_owned(),
        Piece::Words => "random.choice(['yes', 'No', 'é'])".to_owned(),
        Piece::Digits => "R(0, 1) == 1".to_owned(),
        Piece::Real => "random.choice([-0.001, 1, 0.125, 1 / 3])".to_owned(),
        Piece::Word => "random.choice(['w', 'x_y', '0.5e'])".to_owned(),
        Piece::Chars => "'b' * R(1, s.n)".to_owned(),
        Piece::Permutation => "range(s.n)".to_owned(),
        Piece::Counted(row) | Piece::List(row) => {
            let is_one_value = row.len() == 1 && !matches!(row[0], Piece::Counted(_));
            let element = if row.is_empty() { "R(1, s.n)".to_owned() } else { in_python(row) };
            let element = if is_one_value { format!("{element}[0]") } else { element };
            match piece {
                Piece::List(_) => format!("[{element} for _ in range(R(0, 3))]"),
                _ => format!("*(lambda k: (k, [{element} for _ in range(k)]))(R(0, 3))"),
            }
        }
        Piece::Fixed => "'c' * (s.n - 1)".to_owned(),
        Piece::Grid => "['c' * (s.n - 1)] * 2".to_owned(),
        Piece::Bits => "[1] * (s.n - 1)".to_owned(),
        Piece::Line(least) => format!("[s.n] * random.choice([{least}, 3, 4])"),
        Piece::MaybeEmpty => "'a' * R(0, 1)".to_owned(),
        Piece::Break => "*[]".to_owned(),
    });
    format!("[{}]", Vec::from_iter(values).join(", "))
}

fn add_tokens(pieces: &[Piece], n: usize, rng: &mut Rng, tokens: &mut Vec<String>) {
    for piece in pieces {
        match piece {
            Piece::UpToN => tokens.push((1 + rng.below(n)).to_string()),
            Piece::Fixed => tokens.push("b".repeat(n - 1)),
            Piece::Grid => tokens.extend(vec!["b".repeat(n - 1); 2]),
            Piece::Bits => tokens.extend((1..n).map(|_| rng.below(2).to_string())),
            Piece::Line(least) => tokens.extend(vec![n.to_string(); one_of(rng, &[*least, 4])]),
            Piece::MaybeEmpty => tokens.push("a".repeat(rng.below(2))),
            Piece::Break => tokens.push("\n".to_owned()),
            Piece::Signed => tokens.push((1 - rng.below(n * n + 2) as i64).to_string()),
            Piece::Words => tokens.push(one_of(rng, &["yes", "No", "é"]).to_owned()),
            Piece::Digits => tokens.push(rng.below(2).to_string()),
            Piece::Real => tokens.push(one_of(rng, &["-1", ".5", "1.", "+1e-3", "0.25"]).to_owned()),
            Piece::Word => tokens.push(one_of(rng, &["w", "?", "ü"]).to_owned()),
            Piece::Chars => tokens.push("ca".repeat(n)[..1 + rng.below(n)].to_owned()),
            Piece::Permutation => tokens.extend(rng.permutation(n).iter().map(|it| (it - 1).to_string())),
            Piece::Counted(row) | Piece::List(row) => {
                let count = rng.below(4);
                tokens.push(count.to_string());
                let row = if row.is_empty() { &[Piece::UpToN][..] } else { row };
                (0..count).for_each(|_| add_tokens(row, n, rng, tokens));
            }
        }
    }
}

/// What the solver can say.
struct Said {
    marks: &'static str,
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct PassPlan {
    setup: Option<Said>,
    /// The queries, and last the answer.
    moves: Vec<Said>,
}

/// The jury's shapes, and an expression in Python for a result that has one of them.
fn reply(rng: &mut Rng, may_end: bool, extra: &[&str]) -> (String, String) {
    let mut values = pieces(rng, 0, 2);
    values.insert(
        0,
        one_of(rng, &[Piece::UpToN, Piece::Real, Piece::Counted(Vec::new()), Piece::List(Vec::new())]),
    );
    if rng.below(6) == 0 {
        values = vec![one_of(rng, &[Piece::Line(0), Piece::MaybeEmpty, Piece::Fixed]), Piece::Break];
    }
    values.extend(tail(rng));
    let mut shapes = vec![notation(&values, "r")];
    let mut results =
        vec![format!("(lambda it: tuple(it) if len(it) > 1 else it[0])({})", in_python(&values))];
    for shape in ["far d:-3..3", "far away", "done until done"].iter().chain(extra) {
        let result = match *shape {
            _ if rng.below(3) > 0 => continue,
            "far d:-3..3" => "('far', R(-3, 3))",
            "far away" => "any_of(('far', 'away'), ('far', 'away'))",
            "done until done" if may_end => "ending('done')",
            "done until done" => continue,
            "()" => "None",
            _ => "'news'",
        };
        shapes.push((*shape).to_owned());
        results.push(result.to_owned());
    }
    let options = Vec::from_iter(results.iter().map(|result| format!("lambda: {result}")));
    (shapes.join(" | "), format!("mishap(random.choice([{}])())", options.join(", ")))
}

/// An expression over the integer q0, the real q1 and the list of reals q2. Many give an infinity or NaN.
fn real(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return one_of(rng, &["q1", "q1", "sum(q2)", "(q0 - 1.0)", "0.1", "-999.0", "(q0 / 3)"]).to_owned();
    }
    let (left, right) = (real(rng, depth - 1), real(rng, depth - 1));
    match one_of(rng, &["+", "-", "*", "/", "**", "**", "min", "max", "abs", "sqrt"]) {
        name @ ("min" | "max") => format!("{name}({left}, {right})"),
        name @ ("abs" | "sqrt") => format!("{name}({left})"),
        sign => format!("({left} {sign} {right})"),
    }
}

/// A pass that is not interactive has only an answer.
fn pass_of_a_model(rng: &mut Rng, source: &mut String, is_batch: bool) -> PassPlan {
    let mut plan = PassPlan::default();
    let mut function = |decorator: &str, form: String, body: String| {
        *source += &format!("@{decorator}({})\ndef _(s, *values):\n    {body}\n", json!(form));
    };
    if !is_batch && rng.below(4) == 0 {
        let said = Said { marks: "hello", pieces: pieces(rng, 1, 2) };
        let (shapes, result) = reply(rng, false, &[]);
        function(
            "setup",
            format!("hello {} -> {shapes}", notation(&said.pieces, "h")),
            format!("return {result}"),
        );
        plan.setup = Some(said);
    }
    let has_prompt = !is_batch && rng.below(4) == 0;
    if has_prompt {
        let (shapes, result) = reply(rng, true, &["news -> ()"]);
        function("prompt", shapes, format!("return {result}"));
    }
    for marks in ["?", "? all", "ask for it", "", "? all now"] {
        if is_batch || rng.below(2) == 0 {
            continue;
        }
        let mut said = Said { marks, pieces: pieces(rng, 0, 3) };
        said.pieces.insert(0, Piece::UpToN);
        let mut condition = one_of(rng, &["", "", " where q0 != 2 or n % 2"]).to_owned();
        let mut clause = one_of(rng, &["", "", " cost q0 - 1", " limit 2", " times n"]);
        match rng.below(6) {
            0 => {
                said.pieces = vec![Piece::UpToN, Piece::Real, Piece::List(vec![Piece::Real])];
                condition = format!(
                    " where {} {} {} or q0 < n",
                    real(rng, 3),
                    one_of(rng, &["<", ">=", "!="]),
                    real(rng, 2)
                );
            }
            1 => {
                said.pieces = vec![one_of(rng, &[Piece::MaybeEmpty, Piece::Line(0), Piece::Fixed])];
                (condition, clause) = (String::new(), " limit 9");
            }
            _ => said.pieces.extend(tail(rng)),
        }
        let form = format!("{marks} {}{condition}{clause}", notation(&said.pieces, "q"));
        let (shapes, result) = match rng.below(5) {
            0 => (String::new(), "None".to_owned()),
            1 | 2 if condition.ends_with("q0 < n") => {
                (format!("z:real where z <= {} or q0 < n", real(rng, 2)), "-0.5".to_owned())
            }
            _ => reply(rng, true, if has_prompt || clause == " times n" { &[] } else { &["()"] }),
        };
        let rounds = if clause == " times n" {
            format!("if made(s, {marks:?}) == s.n: end_test()\n    ")
        } else {
            String::new()
        };
        let arrow = if shapes.is_empty() { "" } else { " -> " };
        function("query", format!("{form}{arrow}{shapes}"), format!("{rounds}return {result}"));
        plan.moves.push(said);
    }
    let said = Said { marks: "!", pieces: [pieces(rng, 0, 2), tail(rng)].concat() };
    let ending = one_of(rng, &["", "", " -> ok:1|-1", " -> Correct", " times 2 -> ok:ok|bad", " cost 1"]);
    let ending = if is_batch { "" } else { ending };
    let body = "s.score = R(1, 3) / 10\n    return R(0, 9) > 0".to_owned();
    function("answer", format!("! {}{ending}", notation(&said.pieces, "a")), body);
    plan.moves.push(said);
    plan
}

fn model(rng: &mut Rng) -> (String, Vec<PassPlan>) {
    let has_tests = rng.below(2) == 0;
    let tests = if has_tests { "tests='t:1..3 cap:5..9', sums={'n': 'cap + 3'}," } else { "" };
    let budget = one_of(rng, &["", "budget=3,", "budget='2*n',", "total_budget=5,"]);
    let own_budget =
        if budget.is_empty() && rng.below(2) == 0 { "budget=lambda s: s.n + 1," } else { budget };
    let is_batch = has_tests && rng.below(4) == 0;
    let (public, case) = (pieces(rng, 1, 2), one_of(rng, &["True", "False"]));
    let loose = one_of(rng, &["True", "False", "False"]);
    // A word has no bounds to be drawn within.
    let opening = notation(&public, "p").replace(":word", ":v|w");
    let mut source = format!(
        "{PRELUDE}rules({tests} opening='''n:1..3 ; {opening} ''', {own_budget} ignore_case={case}, loose={loose}, score='sum', batch={})\n",
        if is_batch { "True" } else { "False" }
    );
    if rng.below(3) == 0 {
        source += "subtask(30, 'n <= 3', budget=2)\nsubtask(70, score=lambda s: 1 / (1 + cost_spent()))\n";
    }
    let mut plans = vec![pass_of_a_model(rng, &mut source, is_batch)];
    if is_batch || rng.below(4) == 0 {
        let tests = match (has_tests, own_budget == budget) {
            (false, _) => "",
            (true, false) => "tests='again t:1..3',",
            (true, true) => "tests='again t:1..3', shuffle=True,",
        };
        source += &format!("next_pass({tests} opening='second ; n:1..3', {budget})\n");
        plans.push(pass_of_a_model(rng, &mut source, false));
    }
    (source, plans)
}

/// Makes legal moves, and corrupts one line in so many.
struct Player<'a> {
    plans: std::slice::Iter<'a, PassPlan>,
    n: usize,
    rng: Rng,
    slips: usize,
    is_loose: bool,
}

impl Player<'_> {
    fn corrupt(&mut self, tokens: &mut Vec<String>) {
        const JUNK: &str = "0 1 4 -1 -0 +1 01 1e0 1_0 ١ nan inf x ? ! all NO É ASK 99999999999999999999999999999999999999999";
        let (at, junk) =
            (self.rng.below(tokens.len()), one_of(&mut self.rng, &Vec::from_iter(JUNK.split(' '))));
        match self.rng.below(6) {
            0 => drop(tokens.remove(at)),
            1 => tokens.push(junk.to_owned()),
            2 => tokens.truncate(at),
            3 => tokens[at] = tokens[at].to_uppercase(),
            _ => tokens[at] = junk.to_owned(),
        }
    }
}

impl SolverPlayer for Player<'_> {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        let plan = self.plans.next().expect("there are no more passes than the forms have");
        while !session.is_over() {
            let (awaited, slips) = (session.expecting(), self.rng.below(self.slips) == 0);
            let said = match &plan.setup {
                _ if awaited.ends_with("to exit") && !slips => break,
                Some(setup) if awaited.ends_with("the setup") => setup,
                _ => &plan.moves[self.rng.below(plan.moves.len())],
            };
            let mut tokens = Vec::from_iter(said.marks.split_whitespace().map(str::to_owned));
            add_tokens(&said.pieces, self.n, &mut self.rng, &mut tokens);
            if slips && !tokens.is_empty() {
                self.corrupt(&mut tokens);
            }
            let gaps = [" ", " ", " ", " ", " ", " ", " ", " ", "\t ", "\n", "\r\n\n"];
            let has_empty_values =
                said.pieces.iter().any(|it| matches!(it, Piece::Line(_) | Piece::MaybeEmpty));
            let gaps = if has_empty_values && !slips { &gaps[..9] } else { &gaps };
            let mut text = String::new();
            for token in &tokens {
                let is_joined =
                    (self.is_loose || slips) && ["?", "!", "all", "0", "No"].contains(&token.as_str());
                let is_spread = (self.is_loose || slips) && token == "bb";
                text += if is_spread { one_of(&mut self.rng, &["bb", "b b", "b\nb"]) } else { token };
                text += if is_joined && self.rng.below(2) == 0 { "" } else { one_of(&mut self.rng, gaps) };
            }
            text.split('\n').for_each(|line| session.say(Kind::Solver, line.as_bytes()));
            if slips && self.rng.below(3) == 0 {
                break;
            }
        }
        Ok(None)
    }
}

fn record(base: &Case, plans: &[PassPlan], seed: u64) -> Run {
    let mut rng = Rng::new(seed);
    let (n, tests) = (1 + rng.below(3), 1 + rng.below(2));
    let recipe = Recipe { tests: Some(tests), ..Recipe::default() };
    let subtask = Some(rng.below(1 + base.problem.forms().unwrap().subtasks.len())).filter(|&it| it > 0);
    let instance = Instance { n: Some(n), seed: Some(seed), subtask, recipe, ..Instance::default() };
    let case = base.vary(CaseSpec { instance, ..base.spec.clone() }).unwrap();
    let oracle = case.problem.model.as_ref().unwrap().oracle(&case.spec, &case.file, None).unwrap();
    let Oracle::Honest(mut jury) = oracle else { panic!("a drawn case is honest") };
    let is_loose = case.problem.forms().unwrap().is_loose;
    let mut player =
        Player { plans: plans.iter(), n, slips: one_of(&mut rng, &[3, 10, 1000]), is_loose, rng };
    let played = converse(case.rules(), jury.as_mut(), None, &mut player, None).unwrap();
    let concluded = Concluded::new(&case.problem, case.spec.clone(), played).unwrap();
    let transcript = concluded.transcript(Players::default());
    Run { problem: case.problem.clone(), transcript, judgement: concluded.judgement, observed: None }
}

#[test]
fn a_packed_program_judges_as_the_referee_does() {
    if which::which("python3").is_err() {
        assert!(std::env::var_os("CI").is_none(), "python3 is not installed, and CI skips nothing");
        return std::io::stderr().write_all(b"skipped a test of pack: python3 is not installed\n").unwrap();
    }
    let mut verdicts = BTreeMap::<String, u64>::new();
    for verdict in
        parallel::map(&Vec::from_iter(0..MODELS), parallel::cores(), |&seed| agreed_verdicts(seed)).concat()
    {
        *verdicts.entry(verdict).or_default() += 1;
    }
    let wanted = ["accepted", "illegal-query", "jury-error", "no-answer", "over-budget", "wrong-answer"];
    assert!(verdicts.keys().eq(wanted) && verdicts.values().all(|&count| count >= 10), "{verdicts:?}");
    assert!(verdicts["accepted"] > MODELS * CONVERSATIONS / 5, "{verdicts:?}");
}

/// Plays the conversations of one model against both readers, and gives the verdict on each.
fn agreed_verdicts(seed: u64) -> Vec<String> {
    let folder = scratch_folder().unwrap();
    let (source, plans) = model(&mut Rng::new(seed));
    let path = folder.path().join(format!("model{seed}.py"));
    std::fs::write(&path, &source).unwrap();
    let catalogue = Catalogue::default();
    let flags = CaseFlags {
        rules: Some(catalogue.rules_called(path.to_str().unwrap()).unwrap()),
        ..CaseFlags::default()
    };
    let base = Case::described(CaseSpec::default(), &flags, &catalogue).unwrap();
    let runs = Vec::from_iter((0..CONVERSATIONS).map(|number| record(&base, &plans, 1000 * seed + number)));
    let trial_run =
        |run: &Run| TrialRun::of(String::new(), json_input(&run.case().instance, true), run).unwrap();
    let expected = Vec::from_iter(runs.iter().map(trial_run));

    let order = PackOrder {
        title: "model",
        wants_testlib: false,
        gave_a_score: true,
        used_its_seed: true,
        large_inputs: Vec::new(),
    };
    let programs = base.problem.model.as_ref().unwrap().pack(&order).unwrap();
    let program = if seed.is_multiple_of(4) { &programs.testing_tool } else { &programs.interactor };
    let (_, played) = trial::play("python3", program, &expected).unwrap();
    for ((run, expected), packed) in runs.iter().zip(&expected).zip(&played) {
        let lines = || crate::transcript::foreign::write_interaction(&run.transcript.events);
        let difference = expected.played.difference(packed);
        assert_eq!(difference, None, "model {seed}:\n{source}\n{}", String::from_utf8_lossy(&lines()));
    }
    played.into_iter().map(|result| result.verdict).collect()
}
