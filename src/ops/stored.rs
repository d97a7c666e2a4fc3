//! Judges a stored conversation, trusting nothing that can be worked out.

use std::sync::Arc;

use super::case::{Case, CaseFlags};
use super::report::Report;
use super::run::{Concluded, Run};
use crate::base::error::Result;
use crate::base::place::Place;
use crate::base::verdict::{Outcome, Verdict};
use crate::catalogue::Catalogue;
use crate::model::Oracle;
use crate::session::Judgement;
use crate::transcript::{CaseFile, CaseSpec, Players, Source, Transcript};

/// A file as it stands, with no project.
pub(crate) fn judge_source(source: Source, flags: &CaseFlags) -> Result<Report> {
    judge(&Case::resolve(CaseFile::parse(source)?, flags, &Catalogue::default())?)
}

/// The judgement alone, with no proof.
pub(crate) fn judge(case: &Case) -> Result<Report> {
    let stored = &case.file.stored;
    if stored.has_table()
        && let Some(model) = &case.problem.model
        && let Oracle::Dishonest(judgement) = model.oracle(&case.spec, &case.file)?
    {
        return Ok(report(case, *judgement));
    }
    require_events(case)?;
    if is_as_stored(case) {
        let judgement = judge_lines(case, word(case))?;
        return Ok(Report { disagreements: disagreements(case, &judgement), ..report(case, judgement) });
    }
    // What the file stores is held against the file's own budget and rules, not against the command line's.
    let own = case.as_stored().and_then(|own| judge_lines(&own, word(&own))).ok();
    let stopped_by = match (&own, stored.result.verdict) {
        (Some(own), Some(_)) if own.is_in_the_lines => Some(own.verdict),
        _ => None,
    };
    let judgement = judge_lines(case, if stopped_by.is_some() { None } else { word(case) })?;
    let cut_short = |how| format!("the run was stopped {how}, before the answer");
    let (verdict, message) = match (judgement.verdict, stopped_by) {
        (Verdict::NoAnswer, Some(Verdict::OverBudget)) => (Verdict::NoAnswer, cut_short("at its old budget")),
        (Verdict::Unjudged, Some(Verdict::OverBudget)) if judgement.tally.is_none() => {
            (Verdict::NoAnswer, cut_short("at its old budget"))
        }
        (Verdict::NoAnswer, Some(_)) if case.spec.rules != stored.case.rules => {
            (Verdict::NoAnswer, cut_short("by its old rules"))
        }
        _ => (judgement.verdict, judgement.message.clone()),
    };
    let disagreements = own.map(|own| disagreements(case, &own)).unwrap_or_default();
    Ok(Report { disagreements, ..report(case, Judgement { verdict, message, ..judgement }) })
}

fn judge_lines(case: &Case, word: Option<Outcome>) -> Result<Judgement> {
    let Transcript { events, result, .. } = &case.file.stored;
    let judgement = case.problem.judge(&case.spec.instance, case.rules().read(events), word)?;
    Ok(match (judgement.verdict, result.verdict) {
        // Where a model can't tell, the word of the jury that ran stands, as it does with no model.
        (
            Verdict::Unjudged,
            Some(ruled @ (Verdict::Accepted | Verdict::WrongAnswer | Verdict::IllegalQuery)),
        ) if case.problem.model.is_some() && is_as_stored(case) => {
            let word = Outcome::new(ruled, result.message.clone().unwrap_or_default());
            Judgement::new(case.rules().read(events), None, Some(word))
        }
        _ => judgement,
    })
}

/// The judgement on a recorded jury that no solver should be made to face.
pub(super) fn jurys_fault(case: &Case) -> Result<Option<Judgement>> {
    if require_events(case).is_err() {
        return Ok(None);
    }
    let judgement = judge(case)?.run.judgement;
    Ok(if judgement.verdict.blames_jury() { Some(judgement) } else { None })
}

fn report(case: &Case, judgement: Judgement) -> Report {
    let transcript = Transcript { case: case.spec.clone(), ..case.file.stored.clone() };
    let run = Run { problem: case.problem.clone(), transcript, judgement, observed: None };
    Report::of_stored(run, case.file.source.as_ref()).with_notes(case.notes())
}

/// No solver can be run against a file that contradicts itself, so the file's own verdict stands.
pub(super) fn refuse_to_play(case: &Case, judgement: Judgement) -> Report {
    let stored = &case.file.stored;
    let concluded =
        Concluded { case: case.spec.clone(), judgement, score: None, jury_left: false, stderr: None };
    let players = Players { solver: None, command: None, ..stored.players.clone() };
    let (table, events) = (stored.table.clone(), Arc::clone(&stored.events));
    let transcript = Transcript { table, events, ..concluded.transcript(players) };
    let run =
        Run { problem: case.problem.clone(), transcript, judgement: concluded.judgement, observed: None };
    let note = "no solver was run, since no honest jury could give this file's replies".to_owned();
    Report::of_stored(run, case.file.source.as_ref()).with_notes([note])
}

/// Whether the case is held to just what its file says.
pub(super) fn is_as_stored(case: &Case) -> bool {
    let CaseSpec { budget, query_prefix, rules, .. } = &case.file.stored.case;
    *budget == case.spec.budget && *query_prefix == case.spec.query_prefix && *rules == case.spec.rules
}

pub(super) fn require_events(case: &Case) -> Result<()> {
    let stored = &case.file.stored;
    if stored.events.is_empty() && stored.result.verdict.is_none_or(Verdict::passes) {
        let message = "the file has no events, so it holds no conversation; record it first";
        return Err(case.file.error("events", message));
    }
    Ok(())
}

pub(super) fn disagreements(case: &Case, judgement: &Judgement) -> Vec<(String, Option<Place>)> {
    let (result, instance) = (&case.file.stored.result, &case.spec.instance);
    let mut disagreements = Vec::new();
    let mut compare = |field: &str, stored: String, found: String| {
        if stored != found {
            let place = case.file.source.as_ref().and_then(|source| source.field_place(field));
            disagreements
                .push((format!("the file says {field}: {stored}, but its events give {found}"), place));
        }
    };
    if let (Some(verdict), false) = (result.verdict, result.unfinished) {
        compare("verdict", verdict.to_string(), judgement.verdict.to_string());
    }
    if let Some(queries) = result.queries {
        compare("queries", queries.to_string(), judgement.queries.to_string());
    }
    if let (Some(stored), Some(found), None) = (instance.n, judgement.n(), &instance.secret) {
        compare("n", stored.to_string(), found.to_string());
    }
    disagreements
}

/// What befell the recorded solver, if anything did.
pub(super) fn mishap(case: &Case) -> Option<Outcome> {
    word(case).filter(|word| is_mishap(word.verdict))
}

/// Things that befall a solver, which its lines can't show.
fn is_mishap(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Crashed | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::Deadlock)
}

/// The stored verdict, where the lines alone could not confirm or refute it.
pub(super) fn word(case: &Case) -> Option<Outcome> {
    let Transcript { result, players, .. } = &case.file.stored;
    if result.unfinished || result.verdict == Some(Verdict::Interrupted) {
        return Some(Outcome::new(Verdict::NoAnswer, "the run was interrupted, and is unfinished"));
    }
    let verdict = result.verdict?;
    let is_trusted = match verdict {
        Verdict::OverBudget => false,
        Verdict::Unanswered => case.spec.instance.secret.is_none(),
        _ => is_mishap(verdict) || case.problem.model.is_none() || players.interactor.is_some(),
    };
    if is_trusted { Some(Outcome::new(verdict, result.message.clone().unwrap_or_default())) } else { None }
}
