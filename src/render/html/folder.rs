//! The page of two folders: the totals, a plot for each problem, and a row for each case.

use maud::{Markup, html};
use serde_json::json;

use super::document::Document;
use super::plot::{Plot, plots};
use super::summary::{change, grouped, meter, verdict_badge};
use crate::base::paths::shown;
use crate::ops::diff::{Brief, CaseDiff, FolderDiff, Gate};
use crate::render::{Screen, cases, folder::summary};

pub(crate) fn folder_diff(folder: &FolderDiff) -> String {
    let plots = plots(folder);
    let body = html! {
        dl.card.totals {
            @for (name, value) in summary(Screen::PLAIN, folder) {
                div { dt { (name) } dd { (value) } }
            }
        }
        @if !plots.is_empty() { .plots { @for plot in &plots { (figure(plot)) } } }
        .card.cases {
            table {
                thead {
                    tr {
                        th { "case" } th.count { "n" } th { "verdict" }
                        th.count { "old queries" } th.count { "new queries" } th.count { "change" }
                        th colspan="2" { "budget used" } th { "note" }
                    }
                }
                tbody { @for case in folder.worst_first() { (row(case, folder.gate)) } }
            }
        }
    };
    let document = Document {
        title: "Runs compared",
        subtitle: &format!("{} → {}", shown(&folder.old.label), shown(&folder.new.label)),
        styles: &[include_str!("styles/folder.css")],
        scripts: &[include_str!("scripts/plot.js")],
        body,
    };
    document.with_data(&json!({ "plots": plots }))
}

fn figure(plot: &Plot) -> Markup {
    html! {
        figure.card.plot {
            figcaption {
                (plot.problem)
                .switch { button value="linear" { "linear" } button value="log" { "log" } }
            }
            svg role="img" aria-label="Queries against n" {}
            .legend {
                span.key.old { "old" } span.key.new { "new" } span.key.failed { "failed" }
                span.key.limit { "budget" }
            }
        }
    }
}

fn row(case: &CaseDiff, gate: Option<Gate>) -> Markup {
    let newest = case.new.as_ref().or(case.old.as_ref());
    let queries = |run: &Option<Brief>| run.as_ref().map(|run| grouped(run.queries)).unwrap_or_default();
    let used = newest.and_then(|run| Some((run.queries, run.budget?)));
    html! {
        tr.same[case.is_quiet()] {
            th scope="row" { (cases::name(case)) }
            td.count data-label="n" { @if let Some(n) = newest.and_then(|run| run.n) { (grouped(n)) } }
            td title=[newest.map(|run| &run.message).filter(|message| !message.is_empty())] {
                @if let Some((old, _)) = case.both().filter(|(old, new)| old.verdict != new.verdict) {
                    (verdict_badge(old.verdict)) " → "
                }
                @if let Some(run) = newest { (verdict_badge(run.verdict)) }
            }
            td.count data-label="old" { (queries(&case.old)) }
            td.count data-label="new" { (queries(&case.new)) }
            td.count { @if let Some((old, new)) = case.counts() { (change(old, new)) } }
            td { @if let Some((queries, budget)) = used { (meter(queries, budget)) } }
            td.soft { @if let Some((_, budget)) = used { "of " (grouped(budget)) } }
            td.remark { (cases::note(case, gate)) }
        }
    }
}
