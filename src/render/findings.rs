//! What sanitizers and assertions found in a solver, each at its line of source.

use serde::Serialize;

use super::{Screen, Tone};
use crate::base::paths::shown;
use crate::base::text::clipped;
use crate::ops::report::Report;
use crate::process::SourceFinding;

pub(super) fn of(report: &Report) -> &[SourceFinding] {
    match &report.run.observed {
        Some(observed) => &observed.findings,
        None => &[],
    }
}

pub(super) fn text(screen: Screen, report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for finding in of(report) {
        lines.push(format!("  {}", screen.paint(Tone::Warning, clipped(&finding.what, 300))));
        let Some(at) = &finding.at else { continue };
        let place = format!("    at {}:{}", shown(at.short_path()), at.number);
        lines.push(match at.text() {
            Some(source) => format!("{place}: {}", clipped(&source, 200)),
            None => place,
        });
    }
    lines
}

#[derive(Serialize)]
pub(super) struct FindingObject<'a> {
    what: &'a str,
    file: Option<String>,
    line: Option<usize>,
}

pub(super) fn objects(report: &Report) -> Vec<FindingObject<'_>> {
    let objects = of(report).iter().map(|SourceFinding { what, at }| FindingObject {
        what,
        file: at.as_ref().map(|at| at.short_path().to_string_lossy().into_owned()),
        line: at.as_ref().map(|at| at.number),
    });
    objects.collect()
}
