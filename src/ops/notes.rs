//! What a report says of a live run besides its verdict.

use super::case::Case;
use super::report::Report;
use crate::base::text::{quoted, shown};
use crate::base::verdict::Verdict;
use crate::players::interactor::SOLVER;
use crate::problem::Protocol;

pub(crate) const WHAT_WOULD_JUDGE: &str = "an interactor (--interactor) or a model (--rules rules.py) would";

pub(crate) const BY_CHANCE: &str = "the jury made some moves at random, and may have missed a win";

pub(super) fn notes(case: &Case, report: &Report) -> Vec<String> {
    let (run, ruling) = (&report.run, report.ruling.as_ref());
    let mut notes = case.notes();
    let players = &run.transcript.players;
    if let Some(stored) = &case.file.stored.players.interactor_args
        && players.interactor.is_some()
        && players.interactor_args.as_ref() != Some(stored)
    {
        let stored = quoted(stored);
        notes.push(format!(
            "the file's interactor had the arguments {stored}; give each with --interactor-arg"
        ));
    }
    if let Some(caveat) = ruling.and_then(|ruling| ruling.evidence.caveat.clone()) {
        notes.push(caveat);
    }
    if ruling.is_some_and(|ruling| ruling.outcome.verdict.passes())
        && run.verdict() == Verdict::Crashed
        && players.interactor.is_some()
        && let Some(last) = run.exchanges().iter().last()
        && last.is_query()
        && last.jury_events().is_empty()
    {
        notes.push(format!("the interactor had already ended, with no reply to {}", last.title()));
    }
    let was_managed = case.file.stored.players.protocol.as_deref() == Some(Protocol::Cms.name());
    if was_managed && players.interactor.is_none() && !run.verdict().passes() {
        let note = "without its CMS manager, a solver gets no FIFOs and no process number; give --package or --interactor";
        notes.push(note.to_owned());
    }
    let had_a_tool =
        case.file.stored.players.interactor.as_ref().is_some_and(|command| command.contains(SOLVER));
    if had_a_tool && players.interactor.is_none() && case.file.stored.result.verdict != Some(run.verdict()) {
        let note =
            "without its testing tool, a solver gets no arguments that the tool may add; give --interactor";
        notes.push(note.to_owned());
    }
    if run.transcript.result.jury_by_chance {
        let why =
            report.choices.left_to_chance.as_deref().unwrap_or("it repeated the recording's random moves");
        notes.push(format!("{BY_CHANCE}: {why}"));
    }
    if run.case().instance.adaptive && run.verdict() == Verdict::WrongAnswer {
        notes.push("the jury is adaptive: it accepts an answer only if no other fits its replies".to_owned());
    }
    if let Some(path) = run.observed.as_ref().and_then(|observed| observed.left_out.as_deref())
        && matches!(run.verdict(), Verdict::Crashed | Verdict::NoAnswer)
    {
        notes.push(format!(
            "each pass runs in a copy of the solver's folder, and {} was too large to copy; \
             if the solver needs it, name it by its absolute path",
            shown(path)
        ));
    }
    if run.case().pin.is_some() && run.verdict() == Verdict::TimeLimit {
        notes.push("--pin-random also fakes the clock, so a loop that watches the clock can run longer than intended".to_owned());
    }
    // An interactor that leaves a run unjudged says in its message what would help.
    let lacks_its_jury = players.interactor.is_none()
        && case.problem.model.is_none()
        && (report.needs_a_judge || run.verdict() == Verdict::Unanswered);
    if lacks_its_jury && let Some(advice) = how_to_bring_the_jury(case) {
        notes.push(format!(
            "nobody has judged this run, since a file knows only the run that it recorded; {advice}"
        ));
    } else if lacks_its_jury && !report.needs_a_judge {
        notes.push(format!("the solver may be right: this file can't reply to it, but {WHAT_WOULD_JUDGE}"));
    } else if lacks_its_jury {
        notes.push(format!("nobody has judged this run; {}", WHAT_WOULD_JUDGE));
    }
    notes
}

/// The flag that lets the jury which recorded the case's file play again.
fn how_to_bring_the_jury(case: &Case) -> Option<&'static str> {
    let file = &case.file.stored;
    if file.players.interactor.is_some() {
        Some("give its jury with --interactor or --package, which can reply to any query")
    } else if file.case.instance.test_secrets().is_some() {
        Some("give its model with --rules, which can reply to any query from the stored secret")
    } else {
        None
    }
}
