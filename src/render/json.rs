//! Reports as JSON, one object to a line. Scripts rely on these keys: add freely, change nothing.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::error::Error;
use crate::base::text::{is_unsafe, non_empty};
use crate::ops::diff::{Brief, CaseDiff, Gate, Sameness, Status};
use crate::ops::report::Report;

/// The object on one line, with nothing in it that a terminal would act on.
pub(crate) fn line(object: &Value) -> String {
    let mut out = String::new();
    for c in object.to_string().chars() {
        if is_unsafe(c) { out += &format!("\\u{:04x}", u32::from(c)) } else { out.push(c) }
    }
    out + "\n"
}

pub(crate) fn path(path: Option<&Path>) -> Value {
    json!(path.map(Path::to_string_lossy))
}

pub(crate) fn report(report: &Report) -> Value {
    let (judgement, observed) = (&report.run.judgement, report.run.observed.as_ref());
    let messages =
        [&judgement.message].into_iter().chain(report.disagreements.iter().map(|(message, _)| message));
    let message = messages.filter(|message| !message.is_empty()).cloned().collect::<Vec<_>>().join("; ");
    json!({
        "file": path(report.file()),
        "problem": report.run.case().problem_name(),
        "n": report.run.n(),
        "verdict": judgement.verdict.name(),
        "queries": judgement.queries,
        "budget": judgement.budget,
        "at_query": judgement.at_query,
        "tests": judgement.tally.map(|tally| tally.tests),
        "at_test": judgement.at_test,
        "cost": judgement.tally.map(|tally| tally.cost),
        "total_cost": judgement.tally.map(|tally| tally.total_cost),
        "legal": judgement.legal,
        "determined": report.determined(),
        "message": non_empty(&message),
        "line": report.fault_place().map(|place| place.line),
        "alternative": report.alternative(),
        "own_budget": judgement.own_budget,
        "subtasks": report.run.subtasks_met(),
        "score": report.run.score(),
        "solver": report.run.solver(),
        "output": path(report.output.as_deref()),
        "cpu_seconds": observed.map(|observed| observed.usage.cpu.as_secs_f64()),
        "peak_memory_bytes": observed.and_then(|observed| std::num::NonZero::new(observed.usage.peak_bytes)),
        "stderr": observed.and_then(|observed| non_empty(&observed.stderr)),
        "findings": super::findings::objects(report),
        "notes": report.notes.iter().chain(observed.and_then(|observed| observed.pin_failure.as_ref())).collect::<Vec<_>>(),
    })
}

#[derive(Serialize)]
pub(super) struct ReplayObject {
    #[serde(flatten)]
    report: Value,
    pub identical: Option<bool>,
    pub diverged_at: Option<usize>,
}

impl ReplayObject {
    pub fn of(run: &Report) -> Self {
        let (identical, diverged_at) = match run.replay.as_ref().map(|replay| &replay.departure) {
            Some(Some(departure)) => (Some(false), Some(departure.at.query)),
            Some(None) => (Some(true), None),
            None => (None, None),
        };
        Self { report: report(run), identical, diverged_at }
    }
}

pub(crate) fn replay(run: &Report) -> Value {
    json!(ReplayObject::of(run))
}

/// Stands for a file that could not be used, so that each file still has its line.
pub(crate) fn failure(file: &Path, error: &Error) -> Value {
    json!({
        "file": path(Some(file)),
        "problem": null,
        "n": null,
        "verdict": null,
        "queries": null,
        "budget": null,
        "at_query": null,
        "determined": null,
        "message": error.message(),
    })
}

pub(crate) fn brief(run: &Brief) -> Value {
    json!({
        "file": path(run.file.as_deref()),
        "problem": run.problem,
        "n": run.n,
        "verdict": run.verdict.name(),
        "queries": run.queries,
        "cost": run.cost,
        "total_cost": run.total_cost,
        "budget": run.budget,
        "score": run.score,
        "solver": run.solver,
        "message": non_empty(&run.message),
        "warnings": run.warnings,
    })
}

pub(crate) fn diff(case: &CaseDiff, gate: Option<Gate>) -> Value {
    let explanation = case.explanation.map(|it| {
        json!({
            "kept": it.kept,
            "dropped": it.dropped,
            "added": it.added,
            "only_reordered": it.is_only_reordered,
            "asked_twice": {"old": it.repeats[0], "new": it.repeats[1]},
        })
    });
    json!({
        "case": path(Some(&case.name)),
        "status": case.status.name(),
        "identical": case.status == Status::Same,
        "diverged_at": case.divergence.as_ref().map(|divergence| divergence.query),
        "same_case": if case.case == Sameness::Unknown { None } else { Some(case.case == Sameness::Same) },
        "comparable": case.counts().is_some(),
        "old": case.old.as_ref().map(brief),
        "new": case.new.as_ref().map(brief),
        "change": explanation,
        "passes_gate": gate.map(|gate| case.error.is_none() && !gate.stops(case)),
        "message": case.error.as_ref().map(Error::message),
    })
}
