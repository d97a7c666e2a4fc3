//! What the checks of the inputs, the samples, the interactor and the testing tool found, in words.

use std::collections::HashSet;

use super::section::{MESSAGE_WIDTH, Replayer, Section, SectionLine, gist, show_command, words};
use crate::base::text::{clipped, counted};
use crate::ops::verify::{InputFinding, Robustness, SampleFinding, ToolFinding, Verification, WeaknessKind};
use crate::render::Tone;

/// At most this many items of a long list are shown in full.
const MOST_TOLD: usize = 4;

/// A section for each check. Its tone is bad if the check failed, and a warning if it could not be made.
pub(super) fn checks(verification: &Verification, replayer: &Replayer) -> Vec<Section> {
    let Verification { inputs, samples: sample_checks, robustness, .. } = verification;
    let section = |title: &str, has_failed: bool, lines| {
        let is_unchecked = verification.unchecked().iter().any(|part| part.ends_with(title));
        let tone = if has_failed {
            Tone::Bad
        } else if is_unchecked {
            Tone::Warning
        } else {
            Tone::Strong
        };
        Section { title: title.to_owned(), tone, lines }
    };
    let of_the_interactor = match robustness {
        Some(robustness) => interactor(robustness, replayer),
        None if verification.includes_the_jury && !verification.skips_mutations => {
            vec![words("it was not tried on bad solvers, since no accepted submission has a good run")]
        }
        None => Vec::new(),
    };
    vec![
        section("inputs", inputs.iter().any(|check| check.fails()), input_lines(verification)),
        section(
            "samples",
            sample_checks.iter().any(|check| check.differs()),
            samples(verification, replayer),
        ),
        section(
            "interactor",
            robustness.as_ref().is_some_and(|it| !it.weaknesses.is_empty()),
            of_the_interactor,
        ),
        section("testing tool", verification.has_tool_that(ToolFinding::Fails), testing_tools(verification)),
    ]
}

fn testing_tools(verification: &Verification) -> Vec<SectionLine> {
    let mut lines = Vec::new();
    for check in verification.testing_tools.iter().filter(|_| verification.includes_the_jury) {
        lines.push(words(format!("{} {}", check.tool, clipped(&check.message, 800))));
        // A replay would go to the package's interactor, and not to the tool.
        lines.extend(check.transcript.as_deref().map(show_command).map(SectionLine::Command));
    }
    lines
}

fn input_lines(verification: &Verification) -> Vec<SectionLine> {
    let mut lines = Vec::new();
    if verification.includes_the_jury && verification.package.input_validators.is_empty() {
        lines.push(words("the package has no input validator"));
    }
    for check in &verification.inputs {
        let name = &check.validator;
        match &check.finding {
            InputFinding::AllValid => lines.push(words(format!("{name} accepts every case"))),
            InputFinding::Unknown(why) => lines.push(words(format!("{name} was not run: {why}"))),
            InputFinding::Invalid(cases) => {
                let told = cases.iter().take(MOST_TOLD);
                lines.extend(
                    told.map(|(case, how)| words(format!("{name} rejects {case}: {}", clipped(how, 400)))),
                );
                if cases.len() > MOST_TOLD {
                    lines.push(words(format!(
                        "{name} rejects {}",
                        counted(cases.len() - MOST_TOLD, "more case")
                    )));
                }
            }
        }
    }
    lines
}

fn samples(verification: &Verification, replayer: &Replayer) -> Vec<SectionLine> {
    let mut lines = Vec::new();
    for sample in &verification.samples {
        let name = &sample.name;
        match &sample.finding {
            SampleFinding::Real(case) => {
                lines.push(words(format!("{name} is the interactor's real conversation on {case}")))
            }
            SampleFinding::Unknown(why) => lines.push(words(format!("{name} can't be checked: {why}"))),
            SampleFinding::Differs { how, transcript, .. } => {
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

fn interactor(robustness: &Robustness, replayer: &Replayer) -> Vec<SectionLine> {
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
        let mut seen = HashSet::new();
        found.retain(|weakness| seen.insert(gist(&weakness.message)));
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
                "{name}: {} more like these, each with a transcript in the same folder",
                count - found.len()
            )));
        }
    }
    lines
}
