//! A testset's groups and points.

use super::xml::XmlElement;
use crate::base::error::Result;
use crate::base::text::{quoted, unknown_name};
use crate::package::grade::rounded;
use crate::package::scoring::{Group, Member, ScoreRule, Scoring, Worth};

/// What the tests that have no group are called.
const UNGROUPED: &str = "tests";

pub(super) fn read(problem: XmlElement, testset: XmlElement) -> Result<Scoring> {
    let tests = testset.all("tests/test");
    let declared = testset.all("groups/group");
    let has_scores = tests.iter().chain(&declared).any(|it| it.get("points").is_some());
    let in_percent = problem.child("judging")?.is_set("treat-points-from-checker-as-percent");
    let mut names: Vec<&str> = Vec::new();
    for test in &tests {
        if !names.contains(&group_of(*test)) {
            names.push(group_of(*test));
        }
    }

    let mut best = 0.0;
    let mut groups = Vec::new();
    for &name in &names {
        let mut sum = 0.0;
        let mut members = Vec::new();
        for (case, &test) in tests.iter().enumerate().filter(|(_, test)| group_of(**test) == name) {
            let points = points_of(test)?.unwrap_or(0.0);
            sum += points;
            let worth = match (has_scores, in_percent) {
                (false, _) => Worth::Nothing,
                (true, true) => Worth::Percent(points),
                (true, false) => Worth::Usually(points),
            };
            members.push(Member::Case(case, worth));
        }
        let mut group = Group::new(name, ScoreRule::Sum, members);
        if let Some(&element) = declared.iter().find(|it| it.get("name") == Some(name)) {
            group.needs = dependencies(element, &declared, &names)?;
            match element.get("points-policy") {
                Some("complete-group") => {
                    sum = points_of(element)?.unwrap_or(sum);
                    group.score_rule = ScoreRule::LowestShare(sum);
                }
                Some("each-test") | None => {}
                Some(other) => {
                    return Err(element.error(unknown_name(
                        "points policy",
                        other,
                        ["complete-group", "each-test"],
                    )));
                }
            }
        }
        best += sum;
        groups.push(Member::Group(group));
    }
    Ok(Scoring {
        root: Group::new("", ScoreRule::Sum, groups),
        has_scores,
        best: Some(rounded(best)),
        columns: names.into_iter().map(str::to_owned).collect(),
        grader: None,
    })
}

fn group_of(test: XmlElement<'_>) -> &str {
    test.get("group").unwrap_or(UNGROUPED)
}

fn points_of(element: XmlElement) -> Result<Option<f64>> {
    match element.get("points") {
        Some(text) => Ok(Some(element.number(text, 0.0..=1e15, "points, from 0 up")?)),
        None => Ok(None),
    }
}

fn dependencies(group: XmlElement, declared: &[XmlElement], used: &[&str]) -> Result<Vec<String>> {
    let mut needs = Vec::new();
    for dependency in group.all("dependencies/dependency") {
        let name = dependency.attribute("group")?;
        if !used.contains(&name) && !declared.iter().any(|it| it.get("name") == Some(name)) {
            return Err(dependency.error(format!("there is no group {}", quoted(name))));
        }
        needs.push(name.to_owned());
    }
    Ok(needs)
}
