//! What `pack` did, in words.

use std::path::Path;

use super::{Screen, Tone, report};
use crate::base::text::{counted, shown, visible};
use crate::ops::notes::BY_CHANCE;
use crate::ops::pack::{ContestJudge, FileChange, FileFate, NotPacked, Packed, SolverRole};
use crate::ops::verify::Verification;

/// The report names at most this many of the tests that reject a solver.
const MOST_NAMED: usize = 3;

pub(crate) fn packed(packed: &Packed, folder: &Path) -> String {
    let (tests, limit) = (counted(packed.tests, "test"), packed.time_limit);
    let mut out = format!("packed {}: {tests}, a time limit of {limit} s\n", shown(folder));
    out += &files(&packed.changes);
    let mut lines = vec![who_takes_it(packed)];
    if packed.layout.judge.is_none() && !packed.has_a_short_name {
        lines.push(
            "the format wants a folder whose name has only a-z and 0-9; rename it before you hand it in"
                .to_owned(),
        );
    }
    lines.push(format!("the model survives {} of the samples", counted(packed.mutations, "mutation")));
    let (python, runs) = (visible(&packed.python), counted(packed.runs, "run"));
    lines.push(format!("under {python}, the interactor and the testing tool agree with the model on {runs}"));
    if !packed.unchecked.is_empty() {
        let names = Vec::from_iter(packed.unchecked.iter().map(|name| format!("s.{}", visible(name))));
        lines.push(format!(
            "in a large test, the validator can't tell whether @case could draw {}",
            names.join(", ")
        ));
    }
    if let Some(name) = &packed.hand_written_statement {
        lines.push(format!(
            "{name} has a section on the interaction of its own, which does not follow the model"
        ));
    }
    out + &lines.iter().map(|line| format!("  {line}\n")).collect::<String>()
        + &by_chance(packed.runs_by_chance)
}

fn by_chance(runs: usize) -> String {
    if runs == 0 { String::new() } else { format!("  note: in {} {BY_CHANCE}\n", counted(runs, "run")) }
}

fn who_takes_it(packed: &Packed) -> String {
    let has_passes = packed.layout.passes > 1;
    if let Some(archive) = &packed.archive {
        let version = if has_passes { " 9.0 or later" } else { "" };
        return format!("for DOMjudge{version}: import {}", shown(archive));
    }
    match packed.layout.judge {
        Some(ContestJudge::Kattis) => {
            return "for Kattis, in the legacy format; Kattis works out the time limit on its own machines"
                .to_owned();
        }
        Some(_) => return "for BAPCtools, in the format 2025-09".to_owned(),
        None => {}
    }
    let suits_kattis = !has_passes && !packed.waits_for_the_end;
    if !packed.has_calls && !packed.has_scores {
        let others = if suits_kattis { "the others, give --judge kattis or" } else { "DOMjudge, give" };
        return format!("in the format 2025-09, which BAPCtools takes; for {others} --judge domjudge");
    }
    let feature = if packed.has_calls { "a stub" } else { "scores" };
    let passes = if has_passes { " and passes" } else { "" };
    let advice = if suits_kattis { "; for Kattis, give --judge kattis" } else { "" };
    format!(
        "in the format 2025-09 with {feature}{passes}, which BAPCtools, DOMjudge and Kattis don't take{advice}"
    )
}

/// `search` starts a command that searches the same model.
pub(crate) fn stop(screen: Screen, stop: &NotPacked, search: &str) -> String {
    let why = match stop {
        NotPacked::AcceptedFails(solver, run) => {
            let (solver, run) = (shown(solver), report::full(screen, run));
            format!(
                "the accepted solver {solver} fails\n{run}to find a small case: {search} --solver {solver}"
            )
        }
        NotPacked::Survives { solver, role, runs, by_chance: runs_by_chance } => {
            let note = by_chance(*runs_by_chance);
            let (solver, runs) = (shown(solver), counted(*runs, "run"));
            let what = match role {
                SolverRole::Partial => format!("the partial solver {solver} earns all the points in"),
                _ => format!("the rejected solver {solver} survives"),
            };
            format!("{what} {runs}\n{note}to search longer: {search} --solver {solver} --for 10m")
        }
        NotPacked::RejectedByChance(solver) => format!(
            "the solver {} fails only by chance: with another random seed it passes the same tests, so a judge may accept it",
            shown(solver)
        ),
        NotPacked::BarelyTooSlow { solver, seconds, time_limit } => format!(
            "the solver {} is right, and only just too slow: it takes {seconds:.2} s, and must take twice the limit of {time_limit} s\ngive a lower --time-limit, or allow larger cases",
            shown(solver)
        ),
        NotPacked::Interrupted => "interrupted".to_owned(),
        NotPacked::Error(error) => error.to_string(),
    };
    format!("{}: {why}\n", screen.paint(Tone::Bad, "nothing was packed"))
}

fn files(changes: &[FileChange]) -> String {
    let paths = |wanted| changes.iter().filter(move |it| it.fate == wanted).map(|it| visible(&it.path));
    let mut out = String::new();
    if paths(FileFate::Added).count() > 0 {
        out += &format!("  added {}\n", counted(paths(FileFate::Added).count(), "file"));
    }
    for (fate, verb) in [(FileFate::Replaced, "replaced"), (FileFate::Removed, "removed")] {
        paths(fate).for_each(|path| out += &format!("  {verb} {path}\n"));
    }
    for path in paths(FileFate::Kept) {
        out += &format!("  kept {path}, which was edited since it was packed; delete it to regenerate it\n");
    }
    out
}

/// Which tests reject each submission that any test does.
pub(crate) fn rejections(verification: &Verification) -> String {
    let mut out = String::new();
    for result in &verification.results {
        let cases = verification.package.cases.iter().zip(&result.attempts);
        let failed = cases.filter(|(_, attempt)| attempt.as_ref().is_some_and(|it| !it.verdict.passes()));
        let mut names = Vec::from_iter(failed.map(|(case, _)| visible(&case.name)));
        let more = names.len().saturating_sub(MOST_NAMED);
        names.truncate(MOST_NAMED);
        if !names.is_empty() {
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            out += &format!("  {} is rejected by {}{more}\n", visible(result.label()), names.join(", "));
        }
    }
    out
}
