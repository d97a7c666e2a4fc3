//! What the checks of the samples and of the interactor found, in words.

use std::collections::HashSet;

use super::section::{MESSAGE_WIDTH, Replayer, SectionLine, words};
use crate::base::text::{clipped, counted};
use crate::ops::verify::{Robustness, SampleFinding, Verification, WeaknessKind};

/// Of a list that may be long, so many are told in full.
const MOST_TOLD: usize = 4;

pub(super) fn samples(verification: &Verification, replayer: &Replayer) -> Vec<SectionLine> {
    let mut lines = Vec::new();
    for sample in &verification.samples {
        let name = &sample.name;
        match &sample.finding {
            SampleFinding::Real(case) => {
                lines.push(words(format!("{name} is the interactor's real conversation on {case}")))
            }
            SampleFinding::Unknown(why) => lines.push(words(format!("{name} can't be checked: {why}"))),
            SampleFinding::Differs { how, transcript } => {
                lines.push(words(format!(
                    "{name} differs from what the interactor does: {}",
                    clipped(how, 400)
                )));
                if let Some(file) = transcript {
                    lines.push(SectionLine::Command(replayer.command(file, None)));
                }
            }
        }
    }
    lines
}

pub(super) fn interactor(robustness: &Robustness, replayer: &Replayer) -> Vec<SectionLine> {
    let Robustness { submission, case, tried, weaknesses, .. } = robustness;
    let mutations = format!("{} of {submission} on {case}", counted(*tried, "mutation"));
    if weaknesses.is_empty() {
        let caveat = if robustness.has_rules { ", and accepts none that the rules forbid" } else { "" };
        return vec![words(format!("it survives {mutations}{caveat}"))];
    }
    let mut lines = vec![words(format!("it mishandles {} of {mutations}", weaknesses.len()))];
    for (kind, name) in [
        (WeaknessKind::Crash, "crash"),
        (WeaknessKind::Hang, "hang"),
        (WeaknessKind::Acceptance, "wrongly accepted"),
    ] {
        let mut found: Vec<_> = weaknesses.iter().filter(|weakness| weakness.kind == kind).collect();
        let count = found.len();
        // Many mutations meet one fault, and differ only in what its message quotes.
        let gist = |message: &str| {
            message.split(['"', '\'']).next().unwrap_or_default().replace(char::is_numeric, "")
        };
        let mut seen = HashSet::new();
        found.retain(|weakness| seen.insert(gist(&weakness.message)));
        found.truncate(MOST_TOLD);
        for weakness in &found {
            lines.push(words(format!(
                "{name}: {}: {}",
                weakness.mutation,
                clipped(&weakness.message, MESSAGE_WIDTH)
            )));
            lines.push(SectionLine::Command(replayer.command(&weakness.transcript, None)));
        }
        if count > found.len() {
            lines.push(words(format!(
                "{name}: {} more, each with a transcript in the same folder",
                count - found.len()
            )));
        }
    }
    lines
}
