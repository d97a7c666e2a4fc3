//! One run for the terminal: the verdict first, then what explains it.

use super::{Screen, Tone, row};
use crate::base::limits::MIB;
use crate::base::paths::shown;
use crate::base::text::{clipped, counted, visible};
use crate::base::verdict::Verdict;
use crate::model::Certainty;
use crate::ops::report::{Replay, Report};
use crate::turns::Exchanges;

/// Exchanges shown before a fault or a divergence.
const CONTEXT: usize = 3;

pub(crate) fn full(screen: Screen, report: &Report) -> String {
    let mut lines = vec![headline(screen, report)];
    lines.extend(explanation(screen, report));
    lines.extend(facts(screen, report).into_iter().map(|fact| format!("  {fact}")));
    lines.join("\n") + "\n"
}

/// One line for each of many files, unless there is something to explain.
pub(crate) fn brief(screen: Screen, report: &Report) -> String {
    let is_as_hoped =
        report.expected.map_or(report.verdict().passes(), |expected| expected == report.verdict());
    if !is_as_hoped || !report.disagreements.is_empty() {
        return full(screen, report);
    }
    let wrote = report.output.as_ref().map(|path| format!(" → {}", shown(path)));
    let luck =
        report.alternative().filter(|_| !report.is_live).map(|other| format!("; a lucky guess: {other}"));
    let solver = report
        .run
        .solver()
        .filter(|_| report.is_live)
        .map(|solver| format!(", solver {}", clipped(solver, 40)));
    let expected = report.expected.map(|_| ", as expected".to_owned());
    [Some(headline(screen, report)), solver, expected, luck, wrote].into_iter().flatten().collect::<String>()
        + "\n"
}

pub(crate) fn headline(screen: Screen, report: &Report) -> String {
    let file = report.input.as_ref().map_or_else(String::new, |path| format!("{}: ", shown(path)));
    let problem = report.run.case().problem_name().map(|name| clipped(name, 40));
    let about = [problem, report.run.n().map(|n| format!("n = {n}")), Some(budget_used(report))];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("{file}{} ({about})", screen.verdict(report.verdict()))
}

/// "6 of 13 queries".
pub(crate) fn budget_used(report: &Report) -> String {
    match report.run.judgement.budget {
        Some(budget) => format!("{} of {}", report.run.judgement.queries, counted(budget, "query")),
        None => counted(report.run.judgement.queries, "query"),
    }
}

/// Says so if the budget is not the problem's own.
pub(crate) fn budget_note(report: &Report) -> Option<String> {
    let (budget, own) = report
        .run
        .judgement
        .budget
        .zip(report.run.judgement.own_budget)
        .filter(|(budget, own)| budget != own)?;
    Some(format!("the budget of {budget} is not the problem's own, which is {own}"))
}

fn indented(text: impl ToString) -> Vec<String> {
    text.to_string().lines().map(|line| format!("  {line}")).collect()
}

pub(super) fn explanation(screen: Screen, report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let (verdict, message) = (report.verdict(), clipped(&report.run.judgement.message, 600));
    match verdict {
        _ if message.is_empty() => {}
        Verdict::Accepted => lines.push(format!("  the jury says: {message}")),
        _ => lines.push(format!("  {}", screen.paint(Tone::Strong, message))),
    }
    if !verdict.passes() {
        let place = report.fault_place();
        lines.extend(place.iter().flat_map(indented));
        if place.is_none() {
            lines.extend(last_exchanges(screen, report));
        }
        lines.extend(stderr_tail(screen, report));
    }
    if let Some(expected) = report.expected.filter(|&expected| expected != verdict) {
        lines.push(format!("  {}", screen.paint(Tone::Bad, format!("the fixture expects {expected}"))));
    }
    for (message, place) in &report.disagreements {
        lines.push(format!("  {}", screen.paint(Tone::Bad, message)));
        lines.extend(place.iter().flat_map(indented));
    }
    if let Some(replay) = &report.replay {
        lines.extend(divergence(screen, report, replay));
    }
    lines
}

fn context(screen: Screen, exchanges: &Exchanges, end: usize) -> Vec<String> {
    let shown = exchanges.iter().take(end).skip(end.saturating_sub(CONTEXT));
    shown.map(|exchange| format!("  {}", row::line(screen, Tone::Plain, exchange, None))).collect()
}

fn last_exchanges(screen: Screen, report: &Report) -> Vec<String> {
    let exchanges = report.run.exchanges();
    // The divergence shows the same exchanges, and more.
    let diverges_at_the_end = report
        .replay
        .as_ref()
        .and_then(|replay| replay.divergence.as_ref())
        .is_some_and(|it| it.exchange + 1 >= exchanges.len());
    if exchanges.len() == 0 || diverges_at_the_end {
        return Vec::new();
    }
    [vec!["  the conversation ends:".to_owned()], context(screen, exchanges, exchanges.len())].concat()
}

fn stderr_tail(screen: Screen, report: &Report) -> Vec<String> {
    let stderr = report.run.observed.as_ref().map(|observed| &observed.stderr).or(report
        .run
        .transcript
        .result
        .stderr
        .as_ref());
    let Some(stderr) = stderr.filter(|stderr| !stderr.is_empty()) else { return Vec::new() };
    let quote = |line: &str| {
        // An endless line's last words are at its end.
        let tail = &line[line.ceil_char_boundary(line.len().saturating_sub(200))..];
        format!("    {} {}", screen.paint(Tone::Faint, "|"), visible(&tail.replace('\t', "    ")))
    };
    ["  the solver's stderr ends:".to_owned()].into_iter().chain(stderr.lines().take(20).map(quote)).collect()
}

fn divergence(screen: Screen, report: &Report, replay: &Replay) -> Vec<String> {
    let Some(divergence) = &replay.divergence else { return vec!["  identical to the recording".to_owned()] };
    let (recorded, run) = (&replay.recorded, report.run.exchanges());
    let (old, new) = (recorded.get(divergence.exchange), run.get(divergence.exchange));
    let mut lines = vec![format!("  leaves the recording at {} (- recorded, + this run):", divergence.title)];
    lines.extend(context(screen, run, divergence.exchange));
    for (tone, own, other, absent) in [
        (Tone::Old, old, new, "-        (the recording ends here)"),
        (Tone::New, new, old, "+        (this run ends here)"),
    ] {
        lines.push(format!(
            "  {}",
            own.map_or_else(|| screen.paint(tone, absent), |own| row::line(screen, tone, own, other))
        ));
    }
    lines
}

fn facts(screen: Screen, report: &Report) -> Vec<String> {
    let transcript = &report.run.transcript;
    let is_on_trust = !report.is_live
        && report.run.problem.model.is_none()
        && transcript.result.verdict.is_some()
        && report.verdict() == Verdict::Accepted;
    let facts = [
        budget_note(report),
        transcript.result.score.map(|score| format!("score: {score}")),
        proof(screen, report),
        report
            .run
            .subtasks_met()
            .filter(|_| matches!(report.verdict(), Verdict::Accepted | Verdict::OverBudget))
            .map(|met| {
                let numbers: Vec<String> = met.iter().map(usize::to_string).collect();
                format!(
                    "subtasks met: {}",
                    if met.is_empty() { "none".to_owned() } else { numbers.join(", ") }
                )
            }),
        is_on_trust
            .then(|| "this is the interactor's verdict; the problem's rules are not built in".to_owned()),
        solver(report),
        report
            .run
            .observed
            .as_ref()
            .and_then(|observed| observed.pin_failure.as_ref())
            .map(|why| screen.paint(Tone::Warning, visible(why))),
    ];
    let notes = report.notes.iter().map(|note| format!("note: {}", visible(note)));
    let unfinished = if transcript.result.unfinished { ", marked as unfinished" } else { "" };
    let wrote = report.output.as_ref().map(|path| format!("wrote {}{unfinished}", shown(path)));
    facts.into_iter().flatten().chain(notes).chain(wrote).collect()
}

fn proof(screen: Screen, report: &Report) -> Option<String> {
    Some(match (report.certainty.as_ref()?, report.verdict()) {
        (Certainty::Proved, _) => "proved: the replies determine the answer".to_owned(),
        (Certainty::Unknown(why), _) => {
            format!("unknown whether the replies determine the answer: {why}")
        }
        (Certainty::Lucky(_), Verdict::Accepted) => {
            format!(
                "{} another answer fits every reply: {}",
                screen.paint(Tone::Warning, "a lucky guess:"),
                report.alternative()?
            )
        }
        (Certainty::Lucky(_), _) => {
            format!("the replies don't determine the answer: {}", report.alternative()?)
        }
    })
}

fn solver(report: &Report) -> Option<String> {
    let mut line = format!("solver: {}", clipped(report.run.solver()?, 80));
    if let Some(usage) = report.run.observed.as_ref().map(|observed| observed.usage) {
        line += &format!(" ({:.2} s CPU", usage.cpu.as_secs_f64());
        if usage.peak_bytes > 0 {
            line += &format!(", {:.1} MiB peak memory", usage.peak_bytes as f64 / MIB as f64);
        }
        line.push(')');
    }
    let holds = report.run.observed.as_ref().is_none_or(|observed| observed.pin_failure.is_none());
    let pinned = if holds { "pinned" } else { "not fully pinned" };
    line.extend(report.run.case().pin.map(|seed| format!(", randomness {pinned} to seed {seed}")));
    Some(line)
}
