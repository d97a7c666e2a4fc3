//! The table of submissions by groups, as text that any format can lay out.

use std::cmp::Ordering;

use crate::base::text::{clipped, visible};
use crate::ops::verify::{Participation, SubmissionResult, Verification};
use crate::package::grade::{Grade, Points};
use crate::package::scoring::Scoring;
use crate::render::Tone;

pub(crate) struct Sheet {
    pub titles: Vec<Cell>,
    /// One for each of the verification's results.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub(crate) struct Cell {
    pub text: String,
    pub tone: Tone,
    pub is_number: bool,
    /// It quotes the package.
    pub is_quotation: bool,
    /// For a group: the cases that were run, and the one that says most about it.
    pub cases: Vec<usize>,
    pub telling: Option<usize>,
    /// How its cases fail, besides the way that decides the group.
    pub other_failures: Vec<Grade>,
}

impl Cell {
    fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self {
            text: text.into(),
            tone,
            is_number: false,
            is_quotation: false,
            cases: Vec::new(),
            telling: None,
            other_failures: Vec::new(),
        }
    }

    /// "WA +TLE".
    pub fn whole_text(&self) -> String {
        self.other_failures.iter().fold(self.text.clone(), |text, other| format!("{text} +{other}"))
    }

    fn quotation(text: &str, tone: Tone) -> Self {
        Self { is_quotation: true, ..Self::new(visible(text), tone) }
    }

    fn number(number: Option<impl ToString>, tone: Tone) -> Self {
        Self { is_number: true, ..Self::new(number.map(|it| it.to_string()).unwrap_or_default(), tone) }
    }
}

impl Sheet {
    pub fn new(verification: &Verification) -> Self {
        let scoring = verification.scoring;
        let was_run =
            |name: &&String| verification.results.iter().any(|it| it.tally.groups.contains_key(*name));
        let groups: Vec<&String> = scoring.columns.iter().filter(was_run).collect();

        let mut titles = vec![Cell::new("submission", Tone::Faint), Cell::new("expected", Tone::Faint)];
        titles.extend(
            groups
                .iter()
                .map(|name| Cell::quotation(name.strip_prefix("secret/").unwrap_or(name), Tone::Faint)),
        );
        titles.push(Cell::new("verdict", Tone::Faint));
        if scoring.has_scores {
            titles.push(Cell::number(Some("score"), Tone::Faint));
        }
        titles.extend(["queries", "CPU"].map(|title| Cell::number(Some(title), Tone::Faint)));
        titles.push(Cell::new("", Tone::Faint));
        Self {
            titles,
            rows: verification.results.iter().map(|result| row(result, scoring, &groups)).collect(),
        }
    }
}

fn row(result: &SubmissionResult, scoring: &Scoring, groups: &[&String]) -> Vec<Cell> {
    let expected = clipped(result.submission.expectation.label.as_deref().unwrap_or_default(), 46);
    let mut row = vec![Cell::quotation(result.label(), Tone::Plain), Cell::quotation(&expected, Tone::Faint)];
    row.extend(groups.iter().map(|name| group_cell(result, scoring, name)));
    row.push(match (&result.participation, result.verdict()) {
        (Participation::NotBuilt(_), _) => Cell::new("not built", Tone::Bad),
        (_, Some(verdict)) => Cell::new(verdict.name(), Tone::Plain),
        (_, None) => Cell::new("not run", Tone::Faint),
    });
    if scoring.has_scores {
        row.push(Cell::number(result.score(scoring), Tone::Strong));
    }
    row.push(Cell::number(result.max_queries(), Tone::Plain));
    row.push(Cell::number(result.max_cpu().map(|seconds| format!("{seconds:.2} s")), Tone::Plain));
    row.push(match (result.is_as_expected(), &result.participation) {
        (Some(true), _) if result.submission.expectation.requirements.is_empty() => {
            Cell::new("", Tone::Plain)
        }
        (Some(true), _) => Cell::new("ok", Tone::Good),
        (Some(false), _) => Cell::new("SURPRISE", Tone::Bad),
        (None, Participation::Ran) => Cell::new("undecided", Tone::Warning),
        (None, _) => Cell::new("skipped", Tone::Warning),
    });
    row
}

fn group_cell(result: &SubmissionResult, scoring: &Scoring, name: &str) -> Cell {
    let (Some(&standing), Some(group)) = (result.tally.groups.get(name), scoring.root.find(name)) else {
        return Cell::new("", Tone::Plain);
    };
    let all = group.cases();
    let text = match result.score_of(scoring, &all, standing) {
        Some(score) if score != 0.0 => format!("{} {score}", standing.grade),
        _ => standing.grade.to_string(),
    };
    let cases: Vec<usize> = all.into_iter().filter(|&case| result.attempts[case].is_some()).collect();
    let is_surprising = |case: &usize| result.findings.surprises.iter().any(|it| it.cases.contains(case));
    let surprising = cases.iter().copied().find(is_surprising);
    let tone = match standing.grade {
        _ if surprising.is_some() => Tone::Bad,
        Grade::JuryError => Tone::Bad,
        Grade::Accepted => Tone::New,
        _ => Tone::Warning,
    };
    let attempt = |case: usize| result.attempts[case].as_ref();
    let grade = |case: usize| result.tally.grades[case].unwrap_or(Grade::JuryError);
    // The worst case: a surprise, then one that fails as the group does, then the lowest score, then the longest.
    let badness = |&case: &usize| {
        let points = attempt(case)
            .and_then(|it| it.mark.points)
            .map(|(Points::Absolute(it) | Points::Fraction(it))| -it);
        let length = attempt(case).map(|it| (it.queries, it.cpu));
        (is_surprising(&case), grade(case) == standing.grade, !grade(case).passes(), points, length)
    };
    let telling =
        cases.iter().copied().max_by(|a, b| badness(a).partial_cmp(&badness(b)).unwrap_or(Ordering::Equal));
    let is_other_failure =
        |other: &Grade| *other != standing.grade && cases.iter().any(|&case| grade(case) == *other);
    let other_failures = Grade::FAILURES.into_iter().filter(is_other_failure).collect();
    Cell { cases, telling, other_failures, ..Cell::new(text, tone) }
}
