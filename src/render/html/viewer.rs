//! The page of one run, or of two side by side. The scripts fill in its list and its stage.

use maud::{Markup, PreEscaped, html};

use super::conversation::ViewerData;
use super::page::Page;
use super::{pictures, summary};
use crate::base::text::clipped;
use crate::ops::diff::{CaseDiff, Diff, Sameness};
use crate::ops::report::Report;
use crate::render::{Extent, comparison};

pub(super) const MARKUP: PreEscaped<&str> = PreEscaped(include_str!("viewer.html"));
pub(super) const STYLES: &[&str] = &[include_str!("styles/viewer.css"), include_str!("styles/pictures.css")];
pub(super) const SCRIPTS: &[&str] = &[
    include_str!("scripts/run.js"),
    include_str!("scripts/rows.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/search.js"),
    include_str!("scripts/cells.js"),
    include_str!("scripts/list.js"),
    include_str!("scripts/stage.js"),
    include_str!("scripts/viewer.js"),
    include_str!("scripts/input.js"),
];

pub(crate) fn show(report: &Report) -> String {
    page(
        report,
        &summary::case_facts(report),
        run_top(report),
        &ViewerData::of_run(&report.run, Extent::Whole),
    )
}

pub(crate) fn diff(diff: &Diff) -> String {
    page(&diff.new, &findings(diff), diff_top(diff), &ViewerData::of_diff(diff, Extent::Whole))
}

fn page(newest: &Report, subtitle: &str, top: Markup, data: &ViewerData) -> String {
    let pictures: Vec<&str> = data.runs.iter().filter_map(|run| run.picture).collect();
    let page = Page {
        title: &clipped(newest.run.case().problem_name().unwrap_or("Conversation"), 80),
        subtitle,
        styles: STYLES,
        scripts: &[SCRIPTS, &pictures::scripts_for(&pictures), &[include_str!("scripts/run-page.js")]]
            .concat(),
        body: html! { (top) (MARKUP) },
    };
    page.with_data(data)
}

/// What stands over the conversation of one run.
pub(super) fn run_top(report: &Report) -> Markup {
    html! { .summaries { (summary::card(report, None, None)) } }
}

pub(super) fn diff_top(diff: &Diff) -> Markup {
    let before = CaseDiff::of_files(diff).counts().map(|(before, _)| before);
    html! {
        .summaries { (summary::card(&diff.old, Some("old"), None)) (summary::card(&diff.new, Some("new"), before)) }
        @if let Sameness::Changed(how) = &diff.case {
            p.note { "The case changed, so the counts can't be compared: " (clipped(how, 200)) "." }
        } @else if diff.budget_changed() {
            p.note { "The budget changed, so the verdicts can't be compared." }
        }
    }
}

/// The case, where the runs part, and how the queries changed.
pub(super) fn findings(diff: &Diff) -> String {
    let finding = match &diff.divergence {
        Some(divergence) => format!("the runs diverge at {}", divergence.title),
        None if diff.is_identical() => "identical".to_owned(),
        None => "the conversations are the same".to_owned(),
    };
    let explanation =
        diff.explanation.iter().flat_map(|it| [comparison::explanation(it), comparison::repeats(it)]);
    let facts = [summary::case_facts(&diff.new), finding].into_iter().chain(explanation.flatten());
    facts.filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
}
