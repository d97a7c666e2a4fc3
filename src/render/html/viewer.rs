//! The page of one run, or of two side by side. The scripts fill in its list and its stage.

use maud::{Markup, html};
use serde::Serialize;

use super::data::{RunData, Stretch};
use super::document::Document;
use super::{pictures, summary};
use crate::base::text::clipped;
use crate::ops::diff::{CaseDiff, Diff, Sameness};
use crate::ops::report::Report;
use crate::render::cases;

const STYLES: &[&str] = &[include_str!("styles/viewer.css"), include_str!("styles/pictures.css")];
const PARTS: &[&str] = &[
    include_str!("scripts/run.js"),
    include_str!("scripts/search.js"),
    include_str!("scripts/list.js"),
    include_str!("scripts/stage.js"),
];
const MAIN: &str = include_str!("scripts/viewer.js");
const SIDES: [&str; 2] = ["old", "new"];

#[derive(Serialize)]
struct Viewer<'a> {
    runs: Vec<RunData<'a>>,
    hunks: Vec<Stretch>,
    /// The first row that differs.
    divergence: Option<usize>,
}

pub(crate) fn show(report: &Report) -> String {
    let run = RunData::new(report);
    let hunks = vec![Stretch { same: true, lengths: vec![run.exchanges()] }];
    let top = html! { .summaries { (summary::card(report, None, None)) } };
    Viewer { runs: vec![run], hunks, divergence: None }.page(report, &summary::case_facts(report), top)
}

pub(crate) fn diff(diff: &Diff) -> String {
    let Diff { old, new, .. } = diff;
    let top = html! {
        .summaries {
            (summary::card(old, Some(SIDES[0]), None))
            (summary::card(new, Some(SIDES[1]), CaseDiff::of_files(diff).counts().map(|(before, _)| before)))
        }
        @if let Sameness::Changed(how) = &diff.case {
            p.note { "The case changed, so the counts can't be compared: " (clipped(how, 200)) "." }
        } @else if diff.budget_changed() {
            p.note { "The budget changed, so the verdicts can't be compared." }
        }
    };
    let finding = match &diff.divergence {
        Some(divergence) => format!("the runs diverge at {}", divergence.title),
        None if diff.is_identical() => "identical".to_owned(),
        None => "the conversations are the same".to_owned(),
    };
    let explanation = diff.explanation.iter().flat_map(|it| [cases::explanation(it), cases::repeats(it)]);
    let facts = [summary::case_facts(new), finding].into_iter().chain(explanation.flatten());
    let subtitle = facts.filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ");
    let viewer = Viewer {
        runs: vec![RunData::new(old), RunData::new(new)],
        hunks: diff.alignment.iter().map(Stretch::from).collect(),
        divergence: diff.divergence.as_ref().map(|divergence| divergence.exchange),
    };
    viewer.page(new, &subtitle, top)
}

impl Viewer<'_> {
    fn page(&self, newest: &Report, subtitle: &str, top: Markup) -> String {
        let problems: Vec<&str> = self.runs.iter().filter_map(|run| run.picture).collect();
        let pictures = pictures::scripts_for(&problems);
        let long_queries = self.runs.iter().any(RunData::has_long_queries);
        let long_replies = self.runs.iter().any(RunData::has_long_replies);
        let body = html! {
            (top)
            main.two[self.is_diff()].words-only[pictures.is_empty()]
                .long-queries[long_queries].long-replies[long_replies] {
                (self.conversation())
                (self.stage())
            }
            (self.key_hints(problems.contains(&"guess-tree")))
        };
        let document = Document {
            title: &clipped(newest.run.case().problem_name().unwrap_or("Conversation"), 80),
            subtitle,
            styles: STYLES,
            scripts: &[PARTS, &pictures, &[MAIN]].concat(),
            body,
        };
        document.with_data(self)
    }

    fn is_diff(&self) -> bool {
        self.runs.len() == 2
    }

    fn has_fault(&self) -> bool {
        self.runs.iter().any(|run| run.fault.is_some())
    }

    fn diverges(&self) -> bool {
        self.divergence.is_some()
    }

    fn conversation(&self) -> Markup {
        html! {
            section.card.conversation {
                .toolbar {
                    .finder {
                        input #search placeholder="Search, or #12 for a query" aria-label="Search"
                            autocomplete="off" spellcheck="false";
                        span #count role="status" {}
                    }
                    @if self.diverges() { button data-key="d" { "Divergence" } }
                    @if self.has_fault() { button.bad data-key="f" { "Fault" } }
                    @if self.runs.iter().any(RunData::has_answer) { button data-key="a" { "Answer" } }
                }
                .columns.row {
                    @for side in &SIDES[..self.runs.len()] {
                        .cell {
                            span.number { @if self.is_diff() { (side) } @else { "query" } }
                            span { "solver" }
                            span { "jury" }
                        }
                    }
                }
                .scroll {
                    #list role="listbox" tabindex="0" aria-label="The conversation" {}
                    svg #map viewBox="0 0 10 400" preserveAspectRatio="none" aria-hidden="true" {
                        g #marks {}
                        rect #here width="10" height="2" {}
                    }
                }
            }
        }
    }

    fn stage(&self) -> Markup {
        html! {
            section.card.stage {
                header {
                    h2 #title {}
                    @if self.is_diff() {
                        .switch { @for (index, side) in SIDES.iter().enumerate() { button data-side=(index) { (side) } } }
                    }
                }
                p #fault {}
                dl #exchange {}
                p #no-picture {}
                figure #figure hidden {
                    .canvas { svg #picture role="img" aria-labelledby="caption" {} }
                    #controls {}
                    figcaption #caption {}
                    #legend.legend {}
                }
            }
        }
    }

    fn key_hints(&self, has_prefix: bool) -> Markup {
        let hints: [(bool, &[&str], &str); 9] = [
            (true, &["↑", "↓"], "step"),
            (true, &["Home", "End"], "first, last"),
            (self.is_diff(), &["←", "→"], "old, new"),
            (true, &["/"], "search"),
            (true, &["n", "N"], "next, previous match"),
            (self.diverges(), &["d"], "divergence"),
            (self.diverges(), &["c", "C"], "next, previous change"),
            (self.has_fault(), &["f"], "fault"),
            (has_prefix, &["[", "]"], "prefix"),
        ];
        html! {
            footer {
                @for (_, keys, job) in hints.iter().filter(|hint| hint.0) {
                    span { @for key in *keys { kbd { (key) } } " " (job) }
                }
            }
        }
    }
}
