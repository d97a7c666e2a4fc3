//! Checks that the interactor survives a bad solver, by sending it corrupted copies of a good run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::runs::{Contest, Entrant};
use super::samples::recite;
use super::shown_lines::{ShownLines, nth_line};
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::verdict::Verdict;
use crate::ops::mutations::{Mutation, mutations};
use crate::ops::report::Report;
use crate::ops::search::Progress;
use crate::players::interactor::Interactor;
use crate::process::Limits;
use crate::transcript::Kind;

/// With fewer queries than this, a run shows too little of the interactor.
const ENOUGH_QUERIES: usize = 2;
/// A hang is a turn that takes this long, and ten times as long as the whole good run.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
/// Each hang costs seconds, so after this many the rest is not tried.
const MOST_HANGS: usize = 4;

pub(crate) struct Robustness {
    /// The good run that was corrupted.
    pub submission: String,
    pub case: String,
    pub tried: usize,
    pub has_rules: bool,
    pub weaknesses: Vec<Weakness>,
}

pub(crate) struct Weakness {
    pub kind: WeaknessKind,
    pub mutation: String,
    pub message: String,
    pub transcript: PathBuf,
    pub shown: ShownLines,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WeaknessKind {
    /// The interactor crashed or reported its own failure, when it should have rejected the run.
    Crash,
    Hang,
    /// The interactor accepted a silent solver, or a run that the rules forbid.
    Acceptance,
}

/// `None` if no accepted submission has a good run.
pub(super) fn test(
    contest: &Contest,
    entrants: &[&Entrant],
    limits: Limits,
    jobs: usize,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Option<Robustness>> {
    let judge = contest.judge;
    let Some((entrant, case)) = specimen(entrants, judge.package.cases.len()) else { return Ok(None) };
    let start = Instant::now();
    let good = judge.play(case, &entrant.contender, limits)?.run;
    if !good.verdict().passes() {
        return Ok(None);
    }
    let test = &judge.package.cases[case];
    let patience = Some(LEAST_PATIENCE.max(10 * start.elapsed()));
    let interactor = Interactor { patience, ..judge.interactor_for(test) };
    let all: Vec<(usize, Mutation)> = (1..).zip(mutations(&good)).collect();

    progress(Progress::Stage("mutating a good run", Some(all.len())));
    let hangs = AtomicUsize::new(0);
    let outcomes = parallel::map(&all, jobs, |(number, mutation)| {
        progress(Progress::Ran(None));
        if hangs.load(Ordering::Relaxed) >= MOST_HANGS {
            return None;
        }
        let tried =
            recite(judge, case, interactor.clone(), Arc::new(mutation.apply(&good.transcript.events)));
        Some(tried.and_then(|report| {
            // A scoring problem may well accept silence, with fewer points.
            let is_as_good = report.verdict().passes() && report.run.score() == good.score();
            let (kind, message) = match weakness(contest, case, &report)? {
                Some(weakness) => weakness,
                None if is_as_good && mutation.is_silence(&good.transcript.events) => (
                    WeaknessKind::Acceptance,
                    "the interactor accepted a solver that says nothing".to_owned(),
                ),
                None => return Ok(None),
            };
            let events = &report.run.transcript.events;
            let shown = ShownLines::of(
                events,
                nth_line(events, Kind::Solver, mutation.lines_before(&good.transcript.events)),
            );
            hangs.fetch_add(usize::from(kind == WeaknessKind::Hang), Ordering::Relaxed);
            let name = Path::new("mutations").join(format!("{number:02}"));
            let transcript = contest.keep_as(&name, &report.run.transcript)?;
            Ok(Some(Weakness { kind, mutation: mutation.description.clone(), message, transcript, shown }))
        }))
    });
    let outcomes = outcomes.into_iter().flatten().collect::<Result<Vec<_>>>()?;
    Ok(Some(Robustness {
        submission: entrant.submission.source.label.clone(),
        case: test.name.clone(),
        tried: outcomes.len(),
        has_rules: good.problem.has_forms(),
        weaknesses: outcomes.into_iter().flatten().collect(),
    }))
}

/// The first accepted submission, on the case where it asks the fewest queries that are enough.
fn specimen<'a>(entrants: &[&'a Entrant<'a>], cases: usize) -> Option<(&'a Entrant<'a>, usize)> {
    for &entrant in entrants.iter().filter(|it| it.submission.expectation.is_accepted(cases)) {
        let attempts = entrant.attempts();
        let mut passed = Vec::new();
        for (case, attempt) in attempts.iter().enumerate() {
            match attempt {
                Some(attempt) if attempt.verdict.passes() => {
                    passed.push((ENOUGH_QUERIES.saturating_sub(attempt.queries), attempt.queries, case))
                }
                Some(_) => {}
                // This case belongs to another shard, and has not been run.
                None => passed.push((usize::MAX, 0, case)),
            }
        }
        if let Some(&(.., case)) = passed.iter().min() {
            return Some((entrant, case));
        }
    }
    None
}

fn weakness(contest: &Contest, case: usize, report: &Report) -> Result<Option<(WeaknessKind, String)>> {
    if let Some(ruling) = &report.ruling
        && ruling.outcome.verdict == Verdict::JuryError
    {
        let kind = if ruling.evidence.was_stopped { WeaknessKind::Hang } else { WeaknessKind::Crash };
        return Ok(Some((kind, ruling.outcome.message.clone())));
    }
    if !report.verdict().passes() {
        return Ok(None);
    }
    let ruled = contest.judge.case(case)?;
    let reading = ruled.rules().read(&report.run.transcript.events);
    let judgement = ruled.problem.judge(&ruled.spec.instance, reading, None)?;
    if judgement.verdict.passes() {
        return Ok(None);
    }
    Ok(Some((
        WeaknessKind::Acceptance,
        format!("the interactor accepted it, against the rules: {}", judgement.message),
    )))
}
