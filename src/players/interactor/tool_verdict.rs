//! What a testing tool's words mean. Many exit with 0 on a fault, so the code alone accepts nothing.

use std::collections::HashSet;

use super::protocol;
use crate::base::text::quoted;
use crate::base::verdict::Verdict;
use crate::process::Exit;
use crate::session::Ruling;
use crate::transcript::{Events, Kind};

/// Starts of words.
#[rustfmt::skip]
const FAULTS: [&str; 20] = [
    "wrong", "incorrect", "invalid", "illegal", "error", "fail", "exceed", "unrecogni", "unexpected", "expected",
    "traceback", "abort", "exception", "panic", "violat", "reject", "unknown", "malformed", "crash", "assert",
];
const FAULTY_PHRASES: [&str; 6] =
    ["too many", "out of range", "out of bounds", "not correct", "not accepted", "wa"];
const SUCCESSES: [&str; 10] = [
    "success",
    "successfully",
    "ok",
    "correct",
    "correctly",
    "accepted",
    "ac",
    "passed",
    "congratulations",
    "solved",
];
const NEGATIONS: [&str; 6] = ["not", "no", "t", "never", "but", "was"];
/// A line with only these words, and numbers, just counts something.
#[rustfmt::skip]
const COUNTING: [&str; 39] = [
    "used", "use", "using", "made", "asked", "query", "queries", "question", "questions", "guess", "guesses",
    "moves", "steps", "operations", "rounds", "limit", "is", "of", "in", "the", "number", "total", "max", "maximum",
    "program", "solution", "submission", "judge", "exit", "exited", "return", "code", "with", "time", "s", "ms",
    "seconds", "score", "seed",
];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Fault,
    Success,
    Nothing,
    Unknown,
}

fn words(line: &str) -> Vec<String> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn meaning(line: &str) -> Meaning {
    let words = words(&line.replace("standard error", ""));
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let spaced = format!(" {} ", words.join(" "));
    let numbers = || line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let is_bad_exit = (spaced.contains(" exit code ") || spaced.contains(" return code "))
        && numbers().next_back().is_some_and(|code| code != "0");
    let is_fault =
        |word: &String| FAULTS.iter().any(|start| word.starts_with(start)) || word.ends_with("error");
    let is_denied = |at: usize| at > 0 && ["no", "without"].contains(&words[at - 1].as_str());
    let has_fault = words.iter().enumerate().any(|(at, word)| is_fault(word) && !is_denied(at))
        || FAULTY_PHRASES.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")));
    // "Correct answer: 5" tells what the solver should have said.
    let tells_the_answer = spaced.contains(" correct answer ") && numbers().next().is_some();
    let is_success = |word: Option<&String>| word.is_some_and(|word| SUCCESSES.contains(&word.as_str()));
    let has_success = is_success(words.first()) && !has(&["but", "was"])
        || (is_success(words.last()) || spaced.contains(" as correct ")) && !has(&NEGATIONS);
    if has_fault || is_bad_exit {
        Meaning::Fault
    } else if has_success && !tells_the_answer {
        Meaning::Success
    } else if words.iter().all(|word| COUNTING.contains(&word.as_str())) {
        Meaning::Nothing
    } else {
        Meaning::Unknown
    }
}

/// Whether the line only shows one of the conversation's, perhaps after a label such as `>` or `Judge:`.
fn is_echo(line: &str, said: &HashSet<&[u8]>) -> bool {
    let cuts = line.match_indices(['<', '>', ':', ']']).map(|(at, _)| at + 1).take(3);
    std::iter::once(0).chain(cuts).any(|cut| {
        let (label, rest) = line.split_at(cut);
        let is_label =
            words(label).len() <= 2 && !matches!(meaning(label), Meaning::Fault | Meaning::Success);
        is_label && said.contains(rest.trim().as_bytes())
    })
}

/// Reads `NAME = NUMBER`, where the name is only words.
fn figure_in(line: &str) -> Option<(&str, f64)> {
    let (name, number) = line.split_once('=')?;
    let number: f64 = number.trim().parse().ok()?;
    let is_a_name = name.chars().all(|c| c.is_alphabetic() || c == ' ' || c == '_');
    if is_a_name && number.is_finite() { Some((name.trim(), number)) } else { None }
}

pub(super) fn ruling(exit: Exit, stdout: &str, stderr: &str, events: &Events) -> Ruling {
    let said: HashSet<&[u8]> = events.iter().map(|event| event.line.trim_ascii()).collect();
    let lines = stdout.lines().chain(stderr.lines()).map(str::trim);
    let mut own = Vec::from_iter(lines.filter(|line| !line.is_empty() && !is_echo(line, &said)));
    let mut figures = own.iter().filter_map(|line| figure_in(line));
    let score = figures.rfind(|(name, _)| *name == "Score").map(|(_, score)| score);
    // Beside a score, "Number of wrong answers = 3" only tells how it came about.
    if score.is_some() {
        own.retain(|line| figure_in(line).is_none());
    }
    let last_that = |wanted: Meaning| own.iter().rposition(|line| meaning(line) == wanted);
    let [fault, success, unknown] = [Meaning::Fault, Meaning::Success, Meaning::Unknown].map(last_that);

    if fault.is_some() || exit != Exit::Code(0) || score == Some(0.0) {
        // A traceback ends with its reason. Other tools start with theirs.
        let first_fault = own.iter().position(|line| meaning(line) == Meaning::Fault);
        let reason = match if protocol::has_died(stderr) { fault } else { first_fault }.or(unknown) {
            Some(index) => own[index].to_owned(),
            None if exit == Exit::Code(0) => "the score is 0".to_owned(),
            None => format!("the interactor {exit}"),
        };
        return Ruling {
            crashed: protocol::has_died(stderr),
            ..protocol::ruling(Verdict::WrongAnswer, &reason)
        };
    }
    let last_reply = events.iter().next_back().filter(|event| event.kind == Kind::Jury);
    let last_reply =
        String::from_utf8_lossy(last_reply.map(|event| event.line.trim_ascii()).unwrap_or_default());
    let may_have_refused = last_reply == "-1" || meaning(&last_reply) == Meaning::Fault;
    let doubt = match (success, unknown) {
        _ if score.is_some() => None,
        (_, Some(index)) if unknown > success => Some(own[index]),
        (None, _) if may_have_refused => Some(&*last_reply),
        _ => None,
    };
    match doubt {
        Some(line) => {
            let message =
                format!("the interactor exited with 0, but its {} may or may not mean success", quoted(line));
            protocol::ruling(Verdict::Unjudged, &message)
        }
        None => {
            Ruling { score, ..protocol::ruling(Verdict::Accepted, success.map_or("", |index| own[index])) }
        }
    }
}
