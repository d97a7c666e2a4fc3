//! The cases that a page of two folders holds, within a bound on its size.

use maud::{Markup, html};

use super::conversation::ViewerData;
use super::page::inert_json;
use super::{summary, viewer};
use crate::base::error::Result;
use crate::base::limits::MIB;
use crate::base::text::shown;
use crate::ops::diff::{CaseDiff, FolderDiff, Status};
use crate::render::{Extent, comparison};

/// Cases go in whole, worst first, up to the first bound. After it large ones are clipped, up to the second.
const WHOLE_BYTES: usize = 10 * MIB;
const MOST_BYTES: usize = 15 * MIB;
const SMALL_CASE_BYTES: usize = 1 << 15;

/// A template for each case that there is room for. `scripts/folder-page.js` opens them.
#[derive(Default)]
pub(super) struct EmbeddedCases {
    pub templates: String,
    pub pictures: Vec<&'static str>,
}

impl EmbeddedCases {
    pub fn of(folder: &FolderDiff) -> Result<Self> {
        let mut embedded = Self::default();
        for case in folder.worst_first() {
            let content = match case.status {
                Status::Unreadable => html! { p.note { (comparison::note(case, None)) } },
                Status::Changed => {
                    let diff = folder.detail(case)?;
                    let conversation = embedded.conversation(|extent| ViewerData::of_diff(&diff, extent));
                    html! { p.soft { (viewer::findings(&diff)) } (viewer::diff_top(&diff)) (conversation) }
                }
                Status::Added | Status::Removed | Status::Same => {
                    let report = folder.newest_run(case)?;
                    let conversation =
                        embedded.conversation(|extent| ViewerData::of_run(&report.run, extent));
                    html! {
                        p.soft { (case.status.name()) " · " (summary::case_facts(&report)) }
                        (viewer::run_top(&report)) (conversation)
                    }
                }
            };
            let template = template(case, content).into_string();
            if embedded.templates.len() + template.len() > MOST_BYTES {
                break;
            }
            embedded.templates += &template;
        }
        Ok(embedded)
    }

    fn conversation<'a>(&mut self, data: impl Fn(Extent) -> ViewerData<'a>) -> Markup {
        let whole = data(Extent::Whole);
        let json = inert_json(&whole);
        if json.0.len() <= WHOLE_BYTES.saturating_sub(self.templates.len()).max(SMALL_CASE_BYTES) {
            self.pictures.extend(whole.runs.iter().filter_map(|run| run.picture));
            return html! { script type="application/json" { (json) } };
        }
        html! {
            p.note { "To stay small, this page holds only a part of this case. For all of it, diff its two files." }
            script type="application/json" { (inert_json(&data(Extent::Clipped))) }
        }
    }
}

fn template(case: &CaseDiff, content: Markup) -> Markup {
    html! {
        template data-case=(shown(&case.name)) {
            .case-title { a href="#" { "← All cases" } h2 { (comparison::name(case)) } }
            (content)
        }
    }
}
