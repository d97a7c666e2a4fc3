//! A failing case, made small.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Screen, report};
use crate::base::text::{clipped, counted, visible};
use crate::ops::shrink::Shrunk;
use crate::transcript::Secret;

/// `again` is the command that shows the failure again.
pub(crate) fn text(screen: Screen, shrunk: &Shrunk, again: Option<&str>) -> String {
    let case = shrunk.report.run.case();
    let mut out = summary(shrunk).unwrap_or_default();
    out += &report::full(screen, &shrunk.report);
    let room = screen.width.max(40) - 12;
    match (&case.input, &case.instance.secret) {
        (Some(input), _) => out += &format!("  input: {}\n", clipped(input.trim_ascii(), room)),
        (_, Some(secret)) => out += &format!("  secret: {}\n", clipped(&spelt(secret), room)),
        _ => {}
    }
    if let Some(command) = again {
        out += &format!("to see it again: {}\n", visible(command));
    }
    out
}

fn summary(shrunk: &Shrunk) -> Option<String> {
    let (from, runs) = (shrunk.from?, counted(shrunk.runs, "run"));
    let (to, spell): (usize, fn(usize) -> String) = match &shrunk.report.run.case().input {
        Some(input) if shrunk.report.run.transcript.players.interactor.is_some() => {
            (input.len(), |bytes| format!("an input of {}", counted(bytes, "byte")))
        }
        _ => (shrunk.report.run.n()?, |n| format!("n = {n}")),
    };
    Some(if to < from {
        format!("shrunk from {} to {} in {runs}\n", spell(from), spell(to))
    } else {
        format!("no smaller case was found to fail in the same way, so it stays at {}\n", spell(to))
    })
}

/// As in a file: `[2, 1]`, or `[(1, 2), (2, 3)]`.
pub(super) fn spelt(secret: &Secret) -> String {
    let item = |values: &[usize]| {
        let values = values.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        if secret.width > 1 { format!("({values})") } else { values }
    };
    format!("[{}]", secret.values.chunks(secret.width.max(1)).map(item).collect::<Vec<_>>().join(", "))
}

#[derive(Serialize)]
struct ShrunkObject<'a> {
    #[serde(flatten)]
    report: Value,
    shrunk_from: Option<usize>,
    shrink_runs: usize,
    replay: Option<&'a str>,
}

pub(crate) fn json(shrunk: &Shrunk, again: Option<&str>) -> Value {
    let report = super::json::report(&shrunk.report);
    json!(ShrunkObject { report, shrunk_from: shrunk.from, shrink_runs: shrunk.runs, replay: again })
}
