//! The outcome of a search: the failure that it found, or how the query counts are spread.

use serde_json::{Value, json};

use super::{Screen, Tone, shrink};
use crate::base::text::{clipped, counted, visible};
use crate::base::verdict::Verdict;
use crate::ops::stress::{Comparison, Gap, QueryCount, Spread, Stress, StressOptions};
use crate::transcript::{Instance, Secret};

const BAR_WIDTH: usize = 40;

/// A search, with what it was asked to do.
pub(crate) struct Search<'a> {
    pub stress: &'a Stress,
    pub options: &'a StressOptions,
    pub solver: &'a str,
    /// The command that shows the failure again.
    pub again: Option<&'a str>,
}

pub(crate) fn text(screen: Screen, search: &Search) -> String {
    let Search { stress, .. } = search;
    let mut lines = vec![headline(screen, search)];
    if !stress.subtasks.is_empty() {
        lines.extend(subtasks(screen, stress));
    } else if stress.found.is_none() && stress.spread.runs > 0 {
        if let (Some(n), false) = (stress.exhausted, stress.is_interrupted) {
            lines.push(format!("every secret up to n = {n} was tried"));
        }
        lines.extend(spread(screen, &stress.spread));
    }
    if let Some(compared) = &stress.comparison {
        lines.extend(comparison(search.solver, compared));
    }
    if stress.found.is_none() {
        lines.push(format!("solver: {}", clipped(search.solver, 80)));
        if let Some(why) = &stress.pin_failure {
            lines.push(screen.paint(Tone::Warning, visible(why)));
        }
    }
    lines.extend(notes(search).iter().map(|note| format!("note: {note}")));
    let failure = stress.found.as_ref().map(|found| shrink::text(screen, &found.shrunk, search.again));
    lines.join("\n  ") + "\n" + &failure.unwrap_or_default()
}

fn headline(screen: Screen, Search { stress, options, .. }: &Search) -> String {
    let problem = options.space.base.spec.problem_name().map(|name| clipped(name, 40));
    let sizes = match (stress.spread.largest_n, &stress.found) {
        (Some(n), None) => Some(format!("n ≤ {n}")),
        _ => None,
    };
    let subtask = options.space.base.spec.instance.subtask.map(|number| format!("subtask {number}"));
    let shard = options.shard.map(|shard| format!("shard {}/{}", shard.number, shard.count));
    let about = [problem, subtask, sizes, Some(format!("seed {}", options.space.seed)), shard];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let runs = counted(stress.spread.runs, "run");
    match (stress.score(), &stress.found) {
        (Some((won, all)), _) => {
            let tone = if won == all { Tone::Good } else { Tone::Bad };
            format!("{} in {runs} ({about})", screen.paint(tone, format!("score {won} of {all}")))
        }
        (None, Some(found)) if stress.subtasks.is_empty() => {
            let failed = screen.paint(Tone::Bad, "failed");
            format!("{failed} at run {} ({about}): {}", stress.spread.runs, case(&found.origin))
        }
        _ if stress.is_interrupted => {
            format!("{} after {runs} ({about})", screen.verdict(Verdict::Interrupted))
        }
        _ => format!("{} in {runs} ({about})", screen.paint(Tone::Good, "no failure")),
    }
}

/// A generated case is named by the flags with which `record` makes it again.
fn case(origin: &Instance) -> String {
    let Instance { n, shape, adaptive, secret, .. } = origin;
    let seed = origin.seed.unwrap_or(0);
    match (n, secret, shape) {
        (_, Some(secret), _) => format!("the secret {}", clipped(&shrink::spelt(secret), 200)),
        (Some(n), ..) if origin.recipe.size.is_some() => format!("a drawn case with n ≤ {n}"),
        _ if origin.recipe.size.is_some() => "a drawn case".to_owned(),
        (Some(n), _, Some(shape)) => format!("--n {n} --shape {shape} --seed {seed}"),
        (Some(n), ..) if *adaptive => format!("--n {n} --adaptive --seed {seed}"),
        (Some(n), ..) => format!("the generator's seed {seed}, with n = {n}"),
        (None, ..) => format!("the generator's seed {seed}"),
    }
}

fn sample(sample: &QueryCount) -> String {
    let used = match sample.budget {
        Some(budget) if sample.is_cost => format!("cost {} of {budget}", sample.queries),
        None if sample.is_cost => format!("cost {}", sample.queries),
        Some(budget) => format!("{} of {}", sample.queries, counted(budget, "query")),
        None => counted(sample.queries, "query"),
    };
    format!("{used}, at {}", case(&sample.origin))
}

fn spread(screen: Screen, spread: &Spread) -> Vec<String> {
    let (min, mean, max) =
        (spread.min().unwrap_or(0), spread.mean().unwrap_or(0.0), spread.max().unwrap_or(0));
    let spent = if spread.worst.as_ref().is_some_and(|worst| worst.is_cost) { "cost" } else { "queries" };
    let mut lines = vec![format!("{spent}: least {min}, mean {mean:.1}, most {max}")];
    let histogram = spread.histogram();
    let (title, unit) = if histogram.is_percentage { ("budget used", "%") } else { (spent, "") };
    let tallest = histogram.bins.iter().map(|bin| bin.runs).max().unwrap_or(1);
    let room = screen.width.saturating_sub(26).clamp(1, BAR_WIDTH);
    lines.push(screen.paint(Tone::Faint, format!("{title:>13} {:>7}", "runs")));
    for bin in &histogram.bins {
        let range = if bin.from == bin.to { bin.to.to_string() } else { format!("{}-{}", bin.from, bin.to) };
        let bar = "█".repeat((bin.runs * room).div_ceil(tallest));
        lines.push(format!("{:>13} {:>7} {bar}", range + unit, bin.runs).trim_end().to_owned());
    }
    let [worst, tightest] = [&spread.worst, &spread.tightest].map(|it| it.as_ref().map(sample));
    if let Some(worst) = &worst {
        lines.push(format!("worst case: {worst}"));
    }
    if let Some(nearest) = &tightest
        && tightest != worst
    {
        lines.push(format!("nearest the budget: {nearest}"));
    }
    lines
}

fn subtasks(screen: Screen, stress: &Stress) -> Vec<String> {
    let mut lines = vec![screen.paint(Tone::Faint, "subtask   points   runs  most queries")];
    for (number, scored) in (1..).zip(&stress.subtasks) {
        let (won, result) = match &scored.failure {
            None if stress.is_interrupted && number == stress.subtasks.len() => {
                (0, screen.verdict(Verdict::Interrupted))
            }
            None => (scored.subtask.points, screen.paint(Tone::Good, "passed")),
            Some((origin, verdict)) => {
                (0, format!("{} at {}", screen.paint(Tone::Bad, failure(*verdict)), case(origin)))
            }
        };
        let points = format!("{won}/{}", scored.subtask.points);
        lines
            .push(format!("{number:>7} {points:>8} {:>6} {:>13}  {result}", scored.runs, scored.max_queries));
    }
    lines
}

fn failure(verdict: Verdict) -> &'static str {
    if verdict.passes() { "a lucky guess" } else { verdict.name() }
}

fn comparison(solver: &str, comparison: &Comparison) -> Vec<String> {
    let (solver, rival) = (clipped(solver, 40), clipped(&comparison.rival, 40));
    let among = if comparison.rival_failures > 0 { ", in the cases that it solves" } else { "" };
    let means =
        comparison.means().map(|[own, other]| format!(": mean {own:.1} queries to {other:.1}{among}"));
    let mut lines = vec![format!("{solver} against {rival}{}", means.unwrap_or_default())];
    for (name, gap) in [(&solver, &comparison.solver_needs_more), (&rival, &comparison.rival_needs_more)] {
        lines.push(format!("  {name} needs more in {}", counted(gap.cases, "case")));
        for (which, place) in [("first", &gap.first), ("most", &gap.widest)] {
            if let Some((at, [own, other])) = place {
                lines.push(format!("    {which}: {own} to {other}, at {}", case(at)));
            }
        }
    }
    lines.push(format!("  they tie in {}", counted(comparison.ties, "case")));
    if comparison.rival_over_budget > 0 {
        lines.push(format!(
            "  {rival} is over the budget in {}",
            counted(comparison.rival_over_budget, "case")
        ));
    }
    if let Some((origin, verdict)) = &comparison.first_rival_failure {
        let cases = counted(comparison.rival_failures, "case");
        lines.push(format!("  {rival} fails {cases}, first with {verdict} at {}", case(origin)));
    }
    lines
}

fn notes(Search { stress, options, .. }: &Search) -> Vec<String> {
    let (space, mut notes) = (&options.space, Vec::new());
    if stress.found.is_none() {
        if let (Some(budget), Some(_)) = (space.base.spec.budget, &space.base.problem.grammar) {
            notes.push(format!("the budget of {budget} is not the problem's own"));
        }
        if stress.is_pinned {
            notes.push(
                "each run was pinned to its case's seed; to make one again, add --pin-random".to_owned(),
            );
        }
    }
    if let Some(n) = space.largest
        && stress.subtasks.iter().any(|scored| n < scored.subtask.max_n)
    {
        notes.push(format!("the score rests on cases up to n = {n}, though the subtasks go further"));
    }
    if stress.unproved > 0 {
        let runs = counted(stress.unproved, "run");
        notes.push(format!("for {runs} it is unknown whether the replies determine the answer"));
    }
    notes
}

pub(crate) fn json(search: &Search) -> Value {
    let Search { stress, options, .. } = search;
    let (spread, histogram) = (&stress.spread, stress.spread.histogram());
    let failing = stress.found.as_ref().map(|found| &found.shrunk.report);
    let bins = histogram.bins.iter().map(|bin| json!({ "from": bin.from, "to": bin.to, "runs": bin.runs }));
    let subtasks = (1..).zip(&stress.subtasks).map(|(number, scored)| {
        json!({
            "subtask": number,
            "points": scored.subtask.points,
            "passed": scored.failure.is_none(),
            "runs": scored.runs,
            "max_queries": scored.max_queries,
            "verdict": scored.failure.as_ref().map(|(_, verdict)| verdict.name()),
        })
    });
    json!({
        "runs": spread.runs,
        "failures": stress.failures,
        "max_queries": spread.max(),
        "mean_queries": spread.mean(),
        "file": super::json::path(failing.and_then(|report| report.output.as_deref())),
        "problem": options.space.base.spec.problem_name(),
        "solver": search.solver,
        "seed": options.space.seed,
        "interrupted": stress.is_interrupted,
        "min_queries": spread.min(),
        "worst": spread.worst.as_ref().map(|it| json!({ "case": case_json(&it.origin), "queries": it.queries, "budget": it.budget })),
        "histogram": { "unit": if histogram.is_percentage { "percent" } else { "queries" }, "bins": bins.collect::<Value>() },
        "failed_case": stress.found.as_ref().map(|found| case_json(&found.origin)),
        "failure": stress.found.as_ref().map(|found| shrink::json(&found.shrunk, search.again)),
        "score": stress.score().map(|(won, _)| won),
        "max_score": stress.score().map(|(_, all)| all),
        "subtasks": if options.score { subtasks.collect() } else { Value::Null },
        "against": stress.comparison.as_ref().map(comparison_json),
        "notes": notes(search).into_iter().chain(stress.pin_failure.clone()).collect::<Value>(),
    })
}

fn case_json(origin: &Instance) -> Value {
    let secret = origin.secret.as_ref().map(Secret::to_json);
    json!({ "n": origin.n, "seed": origin.seed, "shape": origin.shape, "adaptive": origin.adaptive, "secret": secret })
}

fn comparison_json(comparison: &Comparison) -> Value {
    let place =
        |(origin, counts): &(Instance, [usize; 2])| json!({ "case": case_json(origin), "queries": counts });
    let gap = |gap: &Gap| json!({ "cases": gap.cases, "first": gap.first.as_ref().map(place), "most": gap.widest.as_ref().map(place) });
    json!({
        "rival": comparison.rival,
        "mean_queries": comparison.means(),
        "solver_needs_more": gap(&comparison.solver_needs_more),
        "rival_needs_more": gap(&comparison.rival_needs_more),
        "ties": comparison.ties,
        "rival_over_budget": comparison.rival_over_budget,
        "rival_failures": comparison.rival_failures,
    })
}
