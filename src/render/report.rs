//! One run for the terminal: the verdict first, then what explains it.

use super::{Screen, Tone, findings, row};
use crate::base::limits::MIB;
use crate::base::paths::shown;
use crate::base::text::{clipped, counted, visible};
use crate::base::verdict::Verdict;
use crate::model::Certainty;
use crate::ops::report::Departure;
use crate::ops::report::{Replay, Report};
use crate::turns::{BudgetUse, Exchanges, Spending, Spot};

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
    let is_as_hoped = match report.expected {
        Some(expected) => expected == report.verdict(),
        None => report.verdict().passes(),
    };
    if !is_as_hoped || !report.disagreements.is_empty() || !findings::of(report).is_empty() {
        return full(screen, report);
    }
    let mut line = headline(screen, report);
    if let Some(score) = report.run.score() {
        line += &format!(", score {score}");
    }
    if let (Some(solver), true) = (report.run.solver(), report.is_live) {
        line += &format!(", solver {}", clipped(solver, 40));
    }
    if report.expected.is_some() {
        line += ", as expected";
    }
    if report.run.transcript.result.jury_by_chance {
        line += "; the jury made some moves at random";
    }
    if let (Some(other), false) = (report.alternative(), report.is_live) {
        line += &format!("; a lucky guess: {}", visible(other));
    }
    if let Some(path) = &report.output {
        line += &format!(" → {}", shown(path));
    }
    line + "\n"
}

pub(crate) fn headline(screen: Screen, report: &Report) -> String {
    let problem = report.run.case().problem_name().map(|name| clipped(name, 40));
    let about = [problem, report.run.n().map(|n| format!("n = {n}")), Some(budget_used(report))];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let outcome = format!("{} ({about})", screen.verdict(report.verdict()));
    match &report.input {
        Some(path) => format!("{}: {outcome}", shown(path)),
        None => outcome,
    }
}

/// "6 of 13 queries", or "40 tests, 230 queries, at most 7 of 7 in a test".
pub(crate) fn budget_used(report: &Report) -> String {
    let judgement = &report.run.judgement;
    let Spending { announced, cost, total_cost, total_budget, has_costs, closest, .. } =
        judgement.tally.unwrap_or_default();
    let of = |budget: Option<usize>| budget.map(|budget| format!(" of {budget}")).unwrap_or_default();
    let mut parts: Vec<_> = announced.map(|tests| counted(tests, "test")).into_iter().collect();
    let has_several = announced.is_some_and(|tests| tests > 1);
    parts.push(match judgement.budget {
        Some(budget) if !has_costs && !has_several => {
            format!("{} of {}", judgement.queries, counted(budget, "query"))
        }
        _ => counted(judgement.queries, "query"),
    });
    let (spent, most) = (if has_costs { "cost " } else { "" }, of(judgement.budget));
    if has_several {
        // The budget may differ from test to test, so it is told only with what its own test spent.
        parts.push(match closest {
            Some(used) if used.spent == cost => format!("{spent}at most {cost} of {} in a test", used.budget),
            Some(BudgetUse { test, spent, budget }) if has_costs => {
                format!("tightest test: {test}, with cost {spent} of {budget}")
            }
            Some(BudgetUse { test, spent, budget }) => {
                format!("tightest test: {test}, with {spent} of {}", counted(budget, "query"))
            }
            None if cost == 0 => format!("{spent}at most 0{most} in a test"),
            None => format!("{spent}at most {cost} in a test"),
        });
    } else if has_costs && (judgement.budget.is_some() || total_budget.is_none()) {
        parts.push(format!("cost {cost}{most}"));
    }
    if total_budget.is_some() {
        parts.push(format!("{spent}{total_cost}{} in all", of(total_budget)));
    }
    parts.join(", ")
}

/// Says so if the budget is not the problem's own.
pub(crate) fn budget_note(report: &Report) -> Option<String> {
    let (budget, own) = (report.run.judgement.budget?, report.run.judgement.own_budget?);
    if budget == own {
        return None;
    }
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
    lines.extend(findings::text(screen, report));
    if !verdict.passes() {
        lines.extend(match report.fault_place() {
            Some(place) => indented(place),
            None => last_exchanges(screen, report),
        });
        if let Some(rule) = &report.run.judgement.rule {
            lines.push("  the rule:".to_owned());
            lines.extend(indented(rule));
        }
        lines.extend(stderr_tail(screen, report));
    }
    if let Some(expected) = report.expected
        && expected != verdict
    {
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

fn context(screen: Screen, exchanges: &Exchanges, end: usize, fault: Option<&Spot>) -> Vec<String> {
    let shown = exchanges.iter().take(end).skip(end.saturating_sub(CONTEXT));
    shown.flat_map(|exchange| row::as_sent(screen, exchange, fault)).map(|line| format!("  {line}")).collect()
}

fn last_exchanges(screen: Screen, report: &Report) -> Vec<String> {
    let exchanges = report.run.exchanges();
    match &report.replay {
        _ if exchanges.len() == 0 => Vec::new(),
        // The divergence shows the same exchanges, and more.
        Some(Replay { departure: Some(Departure { at, .. }), .. }) if at.exchange + 1 >= exchanges.len() => {
            Vec::new()
        }
        _ => {
            let lines = context(screen, exchanges, exchanges.len(), report.run.judgement.spot.as_ref());
            [vec!["  the conversation ends:".to_owned()], lines].concat()
        }
    }
}

fn stderr_tail(screen: Screen, report: &Report) -> Vec<String> {
    let stderr = match &report.run.observed {
        Some(observed) => &observed.stderr,
        None => report.run.transcript.result.stderr.as_deref().unwrap_or_default(),
    };
    if stderr.is_empty() {
        return Vec::new();
    }
    let quote = |line: &str| {
        // An endless line's last words are at its end.
        let tail = &line[line.ceil_char_boundary(line.len().saturating_sub(200))..];
        format!("    {} {}", screen.paint(Tone::Faint, "|"), visible(&tail.replace('\t', "    ")))
    };
    ["  the solver's stderr ends:".to_owned()].into_iter().chain(stderr.lines().take(20).map(quote)).collect()
}

fn divergence(screen: Screen, report: &Report, replay: &Replay) -> Vec<String> {
    let Some(Departure { at: divergence, recorded }) = &replay.departure else {
        let words = if replay.is_exact {
            "identical to the recording"
        } else {
            "the same tokens as the recording, with different spacing"
        };
        return vec![format!("  {words}")];
    };
    let run = report.run.exchanges();
    let (old, new) = (recorded.get(divergence.exchange), run.get(divergence.exchange));
    let mut lines = vec![format!("  leaves the recording at {} (- recorded, + this run):", divergence.title)];
    lines.extend(context(screen, run, divergence.exchange, None));
    lines.extend(
        row::parting(screen, [old, new], ["the recording", "this run"]).map(|line| format!("  {line}")),
    );
    lines
}

fn facts(screen: Screen, report: &Report) -> Vec<String> {
    let (run, result) = (&report.run, &report.run.transcript.result);
    let score = result.score.map(|score| format!("score: {score}"));
    let mut facts: Vec<_> =
        [budget_note(report), score, proof(screen, report)].into_iter().flatten().collect();
    if let (Some(met), Verdict::Accepted | Verdict::OverBudget) = (run.subtask_points(), run.verdict()) {
        let name = |&(number, earned): &(usize, f64)| match run.subtasks().get(number.wrapping_sub(1)) {
            Some(subtask) if earned != subtask.points as f64 => {
                format!("{number} ({earned} of {} points)", subtask.points)
            }
            _ => number.to_string(),
        };
        let numbers: Vec<String> = met.iter().map(name).collect();
        facts.push(format!(
            "subtasks met: {}",
            if met.is_empty() { "none".to_owned() } else { numbers.join(", ") }
        ));
    }
    if !report.is_live
        && run.problem.model.is_none()
        && result.verdict.is_some()
        && run.verdict() == Verdict::Accepted
    {
        facts.push(
            match run.case().rules {
                Some(_) => {
                    "the forms and the budgets were checked; the answers were accepted by the recorded jury"
                }
                None => "this is the interactor's verdict; the problem's rules are not built in",
            }
            .to_owned(),
        );
    }
    if let Some(solver) = solver(report) {
        facts.push(solver);
    }
    if let Some(why) = pin_failure(report) {
        facts.push(screen.paint(Tone::Warning, visible(why)));
    }
    facts.extend(report.notes.iter().map(|note| format!("note: {}", visible(note))));
    if let Some(path) = &report.output {
        let unfinished = if result.unfinished { ", marked as unfinished" } else { "" };
        facts.push(format!("wrote {}{unfinished}", shown(path)));
    }
    facts.extend(report.tester_output.iter().map(|path| format!("wrote {}", shown(path))));
    facts
}

pub(super) fn pin_failure(report: &Report) -> Option<&str> {
    report.run.observed.as_ref()?.pin_failure.as_deref()
}

fn proof(screen: Screen, report: &Report) -> Option<String> {
    Some(match report.certainty.as_ref()? {
        Certainty::Proved(None) => "proved: the replies determine the answer".to_owned(),
        Certainty::Proved(Some(scope)) => format!("proved: the replies determine the answer, {scope}"),
        Certainty::Unknown(why) => {
            format!("unknown whether the replies determine the answer: {}", visible(why))
        }
        Certainty::Lucky(other) if report.verdict() == Verdict::Accepted => {
            format!(
                "{} another answer fits every reply: {}",
                screen.paint(Tone::Warning, "a lucky guess:"),
                visible(other)
            )
        }
        Certainty::Lucky(other) => format!("the replies don't determine the answer: {}", visible(other)),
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
    if let Some(seed) = report.run.case().pin {
        let pinned = if pin_failure(report).is_none() { "pinned" } else { "not fully pinned" };
        line += &format!(", randomness {pinned} to seed {seed}");
    }
    Some(line)
}
