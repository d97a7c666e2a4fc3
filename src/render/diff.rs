//! A comparison of two runs for the terminal: what a reviewer wants first, then the exchanges.

use similar::{DiffOp, DiffTag, group_diff_ops};

use super::report::budget_note;
use super::{Screen, Tone, cases, hunk};
use crate::base::paths::shown;
use crate::base::text::{clipped, counted};
use crate::ops::diff::{CaseDiff, Diff, Gate, Sameness};
use crate::ops::report::Report;
use crate::turns::{Exchange, Exchanges};

const CONTEXT: usize = 2;
const MOST_HUNKS: usize = 5;
const MOST_ROWS_IN_A_HUNK: usize = 16;

/// An old exchange and the new one that stands in its place. One may be missing.
pub(crate) struct Pair<'a> {
    pub old: Option<Exchange<'a>>,
    pub new: Option<Exchange<'a>>,
    pub is_changed: bool,
}

pub(crate) fn hunks(diff: &Diff) -> Vec<Vec<DiffOp>> {
    group_diff_ops(diff.alignment.clone(), CONTEXT)
}

pub(crate) fn pairs<'a>(
    hunk: &[DiffOp],
    old: &'a Exchanges,
    new: &'a Exchanges,
) -> impl Iterator<Item = Pair<'a>> {
    hunk.iter().flat_map(move |op| {
        let (tag, old_range, new_range) = op.as_tag_tuple();
        (0..old_range.len().max(new_range.len())).map(move |at| Pair {
            old: old_range.clone().nth(at).and_then(|index| old.get(index)),
            new: new_range.clone().nth(at).and_then(|index| new.get(index)),
            is_changed: tag != DiffTag::Equal,
        })
    })
}

/// The rows of the summary: a name, and how it went from old to new.
pub(crate) fn summary(screen: Screen, diff: &Diff, gate: Option<Gate>) -> Vec<(&'static str, String)> {
    let both = |value: &dyn Fn(&Report) -> String| match [value(&diff.old), value(&diff.new)] {
        [old, new] if old == new => old,
        [old, new] => format!("{old} → {new}"),
    };
    let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".to_owned());
    let brief = CaseDiff::of_files(diff);
    let change = match brief.is_same_task() {
        true => cases::change(screen, diff.old.run.judgement.queries, diff.new.run.judgement.queries),
        false => String::new(),
    };
    let incomparable =
        |what: &str| screen.paint(Tone::Warning, format!("{what}, so the counts can't be compared"));
    let mut budget = both(&|report| or_none(report.run.judgement.budget.map(|it| it.to_string())));
    if diff.budget_changed() {
        budget += &format!("; {}", incomparable("it changed"));
    }
    budget.extend(budget_note(&diff.new).or(budget_note(&diff.old)).map(|note| format!("; {note}")));
    let case = match &diff.case {
        Sameness::Same => "the same".to_owned(),
        Sameness::Unknown => "unknown: a file has no secret or input".to_owned(),
        Sameness::Changed(how) => incomparable(&format!("changed: {}", clipped(how, 200))),
    };

    let mut rows = vec![
        ("verdict", both(&|report| screen.verdict(report.verdict()))),
        ("queries", both(&|report| report.run.judgement.queries.to_string()) + &change),
        ("budget", budget),
        ("case", case),
    ];
    if diff.old.run.score().or(diff.new.run.score()).is_some() {
        rows.insert(1, ("score", both(&|report| or_none(report.run.score().map(|it| it.to_string())))));
    }
    if !diff.new.verdict().passes() && !diff.new.run.judgement.message.is_empty() {
        rows.insert(1, ("fault", clipped(&diff.new.run.judgement.message, 600)));
    }
    rows.push(match &diff.divergence {
        Some(divergence) => ("diverges", format!("at {}", divergence.title)),
        None if diff.is_identical() => ("result", "identical".to_owned()),
        None => ("diverges", "nowhere: both have the same lines".to_owned()),
    });
    if let Some(explanation) = &diff.explanation {
        let unchanged = || "none in the queries or their order".to_owned();
        rows.push(("change", cases::explanation(explanation).unwrap_or_else(unchanged)));
        let first =
            explanation.first_repeat.map(|(again, first)| format!("; query {again} repeats query {first}"));
        rows.extend(cases::repeats(explanation).map(|it| ("repeats", it + &first.unwrap_or_default())));
    }
    rows.extend(brief.warnings().map(|warning| ("warning", screen.paint(Tone::Warning, warning))));
    rows.extend(gate.map(|gate| ("gate", cases::gate(screen, gate, std::slice::from_ref(&brief)))));
    rows
}

pub(super) fn not_shown(screen: Screen, what: String) -> String {
    screen.paint(Tone::Faint, format!("… {what} not shown; --all shows everything"))
}

/// `is_full` lifts the caps on hunks and on their length.
pub(crate) fn terminal(screen: Screen, diff: &Diff, gate: Option<Gate>, is_full: bool) -> String {
    let name = |report: &Report| {
        let solver =
            report.run.solver().map_or_else(String::new, |solver| format!(" ({})", clipped(solver, 40)));
        report.file().map(shown).unwrap_or_default() + &solver
    };
    let heading = match [name(&diff.old), name(&diff.new)] {
        [old, new] if old == new => new,
        [old, new] => format!("{old} → {new}"),
    };
    let mut lines = vec![screen.paint(Tone::Strong, heading)];
    lines.extend(summary(screen, diff, gate).into_iter().map(|(name, value)| format!("  {name:9} {value}")));

    let (most_hunks, most_rows) =
        if is_full { (usize::MAX, usize::MAX) } else { (MOST_HUNKS, MOST_ROWS_IN_A_HUNK) };
    let (old, new, hunks) = (diff.old.run.exchanges(), diff.new.run.exchanges(), hunks(diff));
    let more = |what| not_shown(screen, what);
    for hunk in hunks.iter().take(most_hunks) {
        lines.push(String::new());
        let mut pairs = pairs(hunk, old, new);
        lines.extend(hunk::lines(screen, &pairs.by_ref().take(most_rows).collect::<Vec<_>>()));
        lines.extend(
            Some(pairs.count()).filter(|&left| left > 0).map(|left| more(counted(left, "more exchange"))),
        );
    }
    if hunks.len() > most_hunks {
        lines.extend([String::new(), more(counted(hunks.len() - most_hunks, "more hunk"))]);
    }
    lines.join("\n") + "\n"
}
