//! What a solution's tags say that it gets.

use super::xml::XmlElement;
use crate::base::error::Result;
use crate::base::text::{quoted, unknown_name};
use crate::package::expectation::{Demand, Expectation};
use crate::package::grade::Grade::{self, *};

const ANY_FAILURE: &[Grade] =
    &[Partial, WrongAnswer, PresentationError, TimeLimit, MemoryLimit, RunTimeError];

/// Whether a tag's failures must happen.
#[derive(Clone, Copy, PartialEq)]
enum Failing {
    Must,
    May,
}

/// Each tag, with the ways in which it may fail.
const TAGS: [(&str, Failing, &[Grade]); 11] = [
    ("main", Failing::May, &[]),
    ("accepted", Failing::May, &[]),
    ("wrong-answer", Failing::Must, &[WrongAnswer, PresentationError, Partial]),
    ("presentation-error", Failing::Must, &[PresentationError]),
    ("time-limit-exceeded", Failing::Must, &[TimeLimit]),
    ("memory-limit-exceeded", Failing::Must, &[MemoryLimit]),
    ("time-limit-exceeded-or-accepted", Failing::May, &[TimeLimit]),
    ("time-limit-exceeded-or-memory-limit-exceeded", Failing::Must, &[TimeLimit, MemoryLimit]),
    ("rejected", Failing::Must, ANY_FAILURE),
    ("failed", Failing::Must, &[JuryError]),
    ("do-not-run", Failing::May, ANY_FAILURE),
];

pub(super) fn expectation(solution: XmlElement, testset: XmlElement) -> Result<Expectation> {
    let tests = testset.all("tests/test");
    let everything: Vec<usize> = (0..tests.len()).collect();
    let mut expectation = Expectation::labelled(solution.attribute("tag")?);
    expectation.is_main = solution.get("tag") == Some("main");

    let mut general = solution;
    let mut rest = everything.clone();
    for extra in solution.all("extra-tags/extra-tag") {
        if extra.get("testset").is_some() && extra.get("testset") != testset.get("name") {
            continue;
        }
        let Some(group) = extra.get("group") else {
            general = extra;
            continue;
        };
        let cases: Vec<usize> =
            (0..tests.len()).filter(|&case| tests[case].get("group") == Some(group)).collect();
        if cases.is_empty() {
            return Err(extra.error(format!("no test is in the group {}", quoted(group))));
        }
        rest.retain(|case| !cases.contains(case));
        require(&mut expectation, extra, Some(&format!("group {group}")), &cases, &cases)?;
    }
    require(&mut expectation, general, None, &rest, &everything)?;
    Ok(expectation)
}

/// The tag limits what `cases` may get. A failure that it demands may come on any of `anywhere`.
fn require(
    expectation: &mut Expectation,
    tagged: XmlElement,
    scope: Option<&str>,
    cases: &[usize],
    anywhere: &[usize],
) -> Result<()> {
    let tag = tagged.attribute("tag")?;
    let Some(&(_, failing, failures)) = TAGS.iter().find(|(name, ..)| *name == tag) else {
        return Err(tagged.error(unknown_name("tag", tag, TAGS.map(|(name, ..)| name))));
    };
    expectation.require(scope, cases, Demand::Only([&Grade::PASSES, failures].concat()));
    if failing == Failing::Must && !cases.is_empty() {
        expectation.require(scope, anywhere, Demand::AtLeastOnce(failures.to_vec()));
    }
    Ok(())
}
