//! `stress --score`: one search for each subtask, whose worst case gives its points.

use super::search::{FirstFailure, search};
use super::{CaseOrigin, Scored, Stress, StressOptions};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::verdict::Verdict;
use crate::ops::report::Report;
use crate::ops::search::{SearchSpace, Tester};
use crate::transcript::{CaseSpec, Instance};

/// Gives the first failure of all.
pub(super) fn score_subtasks(
    stress: &mut Stress,
    tester: &Tester,
    options: &StressOptions,
) -> Result<FirstFailure> {
    let base = &options.space.base;
    let subtasks =
        base.problem.base_rules.forms.as_ref().map(|forms| &forms.subtasks[..]).unwrap_or_default();
    if subtasks.is_empty() {
        let name = base.spec.problem_name().unwrap_or("this problem");
        return Err(Error::new(format!("{name} has no subtasks to score")));
    }
    options.space.source()?;
    let length = options.length.for_each_of(subtasks.len());
    let (mut first, mut spaces) = (None, Vec::new());
    for (number, subtask) in (1..).zip(subtasks).take_while(|_| !interrupt::requested()) {
        let mut instance = Instance { subtask: Some(number), ..base.spec.instance.clone() };
        if instance.test_secrets().is_some() {
            // What was drawn for the whole problem need not be a case of this subtask.
            (instance.secret, instance.n) = (None, None);
        }
        let largest_n = subtask.largest("n").or(subtask.largest("N"));
        let space = SearchSpace {
            base: base.vary(CaseSpec { instance, ..base.spec.clone() })?,
            largest: options.space.largest.filter(|&n| largest_n.is_none_or(|largest| n < largest)),
            ..options.space.clone()
        };
        let runs_before = stress.spread.runs;
        (stress.spread.recent_worst, stress.reach.worst_score) = (None, None);
        let options = StressOptions { space, length, earlier: Vec::new(), ..options.clone() };
        let failure = search(stress, tester, &options, &format!("subtask {number}"))?;
        stress.subtasks.push(Scored {
            points: subtask.points,
            is_cut_down: options.space.largest.is_some(),
            runs: stress.spread.runs - runs_before,
            most_queries: stress.spread.recent_worst.take(),
            worst_score: stress.reach.worst_score.take(),
            failure: failure.as_ref().map(|(origin, report)| (origin.clone(), report.verdict())),
        });
        first = first.or(failure);
        spaces.push(options.space);
    }
    let crossed = cross_check(stress, tester, &spaces)?;
    Ok(first.or(crossed))
}

/// Tries the worst case of each subtask in every other that it belongs to, as a judge's subtasks share their tests.
fn cross_check(stress: &mut Stress, tester: &Tester, spaces: &[SearchSpace]) -> Result<FirstFailure> {
    let worst: Vec<(usize, CaseOrigin)> = (0..spaces.len())
        .filter_map(|index| Some((index, stress.subtasks[index].worst_case()?.clone())))
        .collect();
    let mut first = None;
    for (index, space) in spaces.iter().enumerate() {
        for (_, origin) in worst.iter().filter(|(own, _)| *own != index && !interrupt::requested()) {
            let scored = &mut stress.subtasks[index];
            if scored.failure.is_some() || origin.instance.adaptive || !space.includes(&origin.instance)? {
                continue;
            }
            let report = tester.run(&space.case(&origin.instance)?)?;
            if report.verdict() == Verdict::Interrupted {
                break;
            }
            scored.runs += 1;
            stress.spread.add(origin, &report.run);
            if tester.failure(&report).is_some() {
                scored.failure = Some((origin.clone(), report.verdict()));
                first = first.or(Some((origin.clone(), report)));
            } else {
                note_a_pass(scored, origin, &report);
            }
        }
    }
    Ok(first)
}

fn note_a_pass(scored: &mut Scored, origin: &CaseOrigin, report: &Report) {
    let queries = report.run.judgement.cost();
    if scored.most_queries.as_ref().is_none_or(|&(most, _)| queries > most) {
        scored.most_queries = Some((queries, origin.clone()));
    }
    if let Some(score) = report.run.score()
        && scored.worst_score.as_ref().is_none_or(|&(worst, _)| score < worst)
    {
        scored.worst_score = Some((score, origin.clone()));
    }
}
