//! Judges a stored conversation, trusting nothing that can be worked out.

use super::case::Case;
use super::diff::Divergence;
use super::oracle::Oracle;
use super::replay::blame_changed_reply;
use super::report::Report;
use super::run::Runner;
use crate::base::error::Result;
use crate::base::place::Place;
use crate::base::verdict::{Outcome, Verdict};
use crate::players::Script;
use crate::session::Judgement;
use crate::transcript::Transcript;

/// What the command line replaces in a file.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub budget: Option<usize>,
    pub query_prefix: Option<String>,
}

impl Overrides {
    /// Says whether anything changed.
    pub fn apply(&self, file: &mut Transcript) -> bool {
        file.budget = self.budget.or(file.budget);
        file.query_prefix =
            self.query_prefix.clone().filter(|_| file.problem.is_none()).or(file.query_prefix.take());
        self.budget.is_some() || self.query_prefix.is_some()
    }
}

/// The judgement alone, with no proof.
pub(crate) fn judge(case: Case) -> Result<Report> {
    judge_with(case, &Overrides::default())
}

/// With an interactor in `runner`, the solver's recorded lines are put to it again.
pub(crate) fn check(mut case: Case, overrides: &Overrides, runner: Option<&Runner>) -> Result<Report> {
    let mut report = match runner {
        Some(runner) => {
            let is_as_stored = !overrides.apply(&mut case.file);
            let mut report = ask_interactor(&case, runner)?;
            // An oracle's `unjudged` or `unanswered` says only that no interactor was asked.
            let was_judged = !matches!(case.file.verdict, Some(Verdict::Unjudged | Verdict::Unanswered));
            if is_as_stored && was_judged {
                report.disagreements = disagreements(&case, &report.judgement);
            }
            report
        }
        None => judge_with(case, overrides)?,
    };
    report.prove();
    Ok(report)
}

fn require_events(case: &Case) -> Result<()> {
    if case.file.events.is_empty() && case.file.verdict.is_none_or(|verdict| verdict.passes()) {
        return Err(
            case.error("events", "the file has no events, so it holds no conversation; record it first")
        );
    }
    Ok(())
}

fn judge_with(mut case: Case, overrides: &Overrides) -> Result<Report> {
    if case.file.has_table()
        && let Some(judgement) = Oracle::new(&case)?.dishonesty()
    {
        return Ok(Report::of_file(case.file, case.source.as_ref(), judgement, case.builtin));
    }
    require_events(&case)?;
    let judge = |case: &Case| {
        case.rules().judge(&case.file.events, case.file.secret_values(), stored_word(&case.file))
    };
    // What the file stores is held against the file's own budget, not against the command line's.
    let mut judgement = judge(&case);
    let disagreements = disagreements(&case, &judgement);
    if overrides.apply(&mut case.file) {
        let was_cut_short = judgement.verdict == Verdict::OverBudget && case.file.verdict.is_some();
        judgement = judge(&case);
        if was_cut_short && matches!(judgement.verdict, Verdict::Unjudged | Verdict::NoAnswer) {
            judgement.verdict = Verdict::NoAnswer;
            judgement.message = "the run was stopped at its old budget, before the answer".to_owned();
        }
    }
    Ok(Report { disagreements, ..Report::of_file(case.file, case.source.as_ref(), judgement, case.builtin) })
}

fn disagreements(case: &Case, judgement: &Judgement) -> Vec<(String, Option<Place>)> {
    let file = &case.file;
    let mut disagreements = Vec::new();
    let mut compare = |field: &str, stored: Option<String>, found: String| {
        if let Some(stored) = stored.filter(|stored| *stored != found) {
            let place = case.source.as_ref().and_then(|source| source.field_place(field));
            disagreements
                .push((format!("the file says {field}: {stored}, but its events give {found}"), place));
        }
    };
    compare(
        "verdict",
        file.verdict.filter(|_| !file.unfinished).map(|it| it.to_string()),
        judgement.verdict.to_string(),
    );
    compare("queries", file.queries.map(|it| it.to_string()), judgement.queries.to_string());
    if let Some(reading) = judgement.reading.as_ref().filter(|_| file.secret.is_none()) {
        compare("n", file.n.map(|it| it.to_string()), reading.n.to_string());
    }
    disagreements
}

/// Things that befall a solver, which its lines can't show.
fn is_mishap(verdict: Verdict) -> bool {
    use Verdict::{Crashed, Deadlock, MemoryLimit, TimeLimit};
    matches!(verdict, Crashed | TimeLimit | MemoryLimit | Deadlock)
}

/// The stored verdict, where the lines alone could not confirm or refute it.
fn stored_word(file: &Transcript) -> Option<Outcome> {
    if file.unfinished || file.verdict == Some(Verdict::Interrupted) {
        return Some(Outcome::new(Verdict::NoAnswer, "the run was interrupted, and is unfinished"));
    }
    let had_own_jury = file.problem.is_none() || file.interactor.is_some();
    let is_trusted = |&verdict: &Verdict| match verdict {
        Verdict::OverBudget => false,
        Verdict::Unanswered => file.secret.is_none(),
        _ => had_own_jury || is_mishap(verdict),
    };
    file.verdict
        .filter(is_trusted)
        .map(|verdict| Outcome::new(verdict, file.message.clone().unwrap_or_default()))
}

fn ask_interactor(case: &Case, runner: &Runner) -> Result<Report> {
    require_events(case)?;
    let file = &case.file;
    let header = Transcript { solver: file.solver.clone(), command: file.command.clone(), ..file.case() };
    let mishap = stored_word(file).filter(|word| is_mishap(word.verdict));
    let mut report = runner.play(case, header, &mut Script::new(&file.events, mishap))?;
    if let Some(divergence) = Divergence::find(file, &report.transcript) {
        report = blame_changed_reply(report, file, &divergence);
    }
    Ok(Report { input: case.source.as_ref().map(|source| source.path.clone()), is_live: false, ..report })
}
