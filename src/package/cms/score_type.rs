//! CMS's score types: Sum, GroupMin and GroupMul.

use regex::Regex;

use super::inputs::ListedSubtask;
use crate::base::error::Result;
use crate::base::text::quoted;
use crate::package::grade::rounded;
use crate::package::model::TestCase;
use crate::package::scoring::{Group, Member, ScoreRule, Scoring, Worth};
use crate::package::yaml::{Node, Yaml};

/// The one group of a task without subtasks.
const ALL_TESTS: &str = "tests";
const PARAMETERS: &str = "score_type_parameters";
const POINTS: &str = "a number from 0 up";

#[derive(Clone, Copy)]
enum ScoreType {
    Sum,
    GroupMin,
    GroupMul,
}

const SCORE_TYPES: [(&str, ScoreType); 3] =
    [("Sum", ScoreType::Sum), ("GroupMin", ScoreType::GroupMin), ("GroupMul", ScoreType::GroupMul)];

pub(super) fn read(
    settings: &Yaml,
    cases: &[TestCase],
    listed: &[ListedSubtask],
    warnings: &mut Vec<String>,
) -> Result<Scoring> {
    match (settings.choice("score_type", &SCORE_TYPES)?, settings.get(PARAMETERS), settings.get("n_input")) {
        (Some(ScoreType::Sum), Some(_), Some(_)) => {
            let each = settings.number(PARAMETERS, 0.0..=1e15, POINTS)?.unwrap_or_default();
            return Ok(by_test(cases.len(), each));
        }
        (Some(ScoreType::GroupMin), Some(node), Some(_)) => {
            return Ok(by_subtask(&subtasks(settings, node, cases, listed)?, ScoreRule::LowestShare));
        }
        (Some(ScoreType::GroupMul), Some(node), Some(_)) => {
            return Ok(by_subtask(&subtasks(settings, node, cases, listed)?, ScoreRule::ProductOfShares));
        }
        (Some(_), ..) => {
            warnings.push(format!(
                "as in CMS, `score_type` is ignored without both `{PARAMETERS}` and `n_input`"
            ));
        }
        (None, ..) => {}
    }
    if listed.is_empty() {
        let total = settings.number("total_value", 0.0..=1e15, POINTS)?.unwrap_or(100.0);
        return Ok(by_test(cases.len(), total / cases.len() as f64));
    }
    let scoring = by_subtask(listed, ScoreRule::LowestShare);
    if scoring.best != Some(100.0) {
        warnings.push("the subtasks of gen/GEN do not add up to 100 points, which CMS demands".to_owned());
    }
    Ok(scoring)
}

fn by_test(count: usize, each: f64) -> Scoring {
    let members = (0..count).map(|case| Member::Case(case, Worth::UpTo(each))).collect();
    scoring(vec![Group::new(ALL_TESTS, ScoreRule::Sum, members)], each * count as f64)
}

fn by_subtask(subtasks: &[ListedSubtask], rule: fn(f64) -> ScoreRule) -> Scoring {
    let group = |subtask: &ListedSubtask| {
        let members = subtask.cases.iter().map(|&case| Member::Case(case, Worth::UpTo(1.0))).collect();
        Group::new(&subtask.name, rule(subtask.points), members)
    };
    scoring(subtasks.iter().map(group).collect(), subtasks.iter().map(|subtask| subtask.points).sum())
}

fn scoring(groups: Vec<Group>, best: f64) -> Scoring {
    Scoring {
        columns: groups.iter().map(|group| group.name.clone()).collect(),
        root: Group::new("", ScoreRule::Sum, groups.into_iter().map(Member::Group).collect()),
        has_scores: true,
        best: Some(rounded(best)),
        grader: None,
    }
}

/// The subtasks of `score_type_parameters`. They have the names that `gen/GEN` gives, if it has as many.
fn subtasks(
    settings: &Yaml,
    parameters: &Node,
    cases: &[TestCase],
    listed: &[ListedSubtask],
) -> Result<Vec<ListedSubtask>> {
    let wrong = |node| settings.error(node, "expected a list of `[points, tests]`");
    let Some(items) = parameters.items() else { return Err(wrong(parameters)) };
    let mut subtasks = Vec::new();
    let mut counted = 0;
    for (index, item) in items.iter().enumerate() {
        let Some([points, tests, ..]) = item.items() else { return Err(wrong(item)) };
        let chosen = match tests.text().unwrap_or_default().parse::<usize>() {
            Ok(count) if !tests.is_quoted => {
                let range = counted..counted + count.min(cases.len() + 1);
                counted = range.end;
                range.collect()
            }
            _ => named_cases(settings, tests, cases)?,
        };
        if chosen.is_empty() || counted > cases.len() {
            return Err(
                settings.error(tests, format!("these are not among the task's {} tests", cases.len()))
            );
        }
        subtasks.push(ListedSubtask {
            name: if listed.len() == items.len() {
                listed[index].name.clone()
            } else {
                format!("subtask{index}")
            },
            points: settings.number_at(Some(points), "points", 0.0..=1e15, POINTS)?.unwrap_or_default(),
            cases: chosen,
        });
    }
    match (0..cases.len()).find(|case| !subtasks.iter().any(|subtask| subtask.cases.contains(case))) {
        Some(case) => Err(settings.error(parameters, format!("test {} is in no subtask", cases[case].name))),
        None => Ok(subtasks),
    }
}

/// By a list of names, or by a regular expression that matches their start.
fn named_cases(settings: &Yaml, node: &Node, cases: &[TestCase]) -> Result<Vec<usize>> {
    if let Some(pattern) = node.text() {
        let Ok(regex) = Regex::new(&format!("^(?:{pattern})")) else {
            return Err(settings.error(node, "this is no regular expression that toolkit reads"));
        };
        return Ok((0..cases.len()).filter(|&case| regex.is_match(&cases[case].name)).collect());
    }
    let find = |name: String| {
        let found = cases.iter().position(|case| case.name == name);
        found.ok_or_else(|| settings.error(node, format!("no test is called {}", quoted(&name))))
    };
    settings.words(node)?.into_iter().map(find).collect()
}
