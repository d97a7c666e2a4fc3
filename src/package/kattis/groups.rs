//! The groups of the 2025-09 format: `secret`, and the folders in it that have a `test_group.yaml`.

use super::data_folder::{DataFolder, SAMPLE, SECRET};
use super::settings::Kinds;
use crate::base::error::{Error, Result};
use crate::base::paths::shown;
use crate::base::text::quoted;
use crate::package::scoring::{Group, Member, ScoreRule, Scoring, Worth};
use crate::package::yaml::Yaml;

const OLDER_KEYS: [&str; 7] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "scoring"];
const SCORING_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// What a `test_group.yaml` says of scores.
struct GroupSettings {
    /// `None` is unbounded.
    max_score: Option<f64>,
    aggregation: Aggregation,
    static_score: f64,
    needs: Vec<String>,
}

pub(super) fn read(data: &DataFolder, kinds: &Kinds, warnings: &mut Vec<String>) -> Result<Scoring> {
    let has_scores = kinds.has("scoring");
    let mut reader = GroupReader { data, has_scores, earlier: vec![SAMPLE.to_owned()], warnings };
    let samples = data.cases_in(SAMPLE).into_iter().map(|case| Member::Case(case, Worth::Nothing));
    let sample = Group::new(SAMPLE, ScoreRule::Sum, samples.collect());
    let secret = reader.secret()?;

    let holds_cases = |group: &&Group| group.members.iter().any(|member| matches!(member, Member::Case(..)));
    let columns = [sample.all(), secret.all()]
        .concat()
        .into_iter()
        .filter(holds_cases)
        .map(|it| it.name.clone())
        .collect();
    let best = *secret.range.end();
    let mut root = Group::new("data", ScoreRule::Sum, vec![Member::Group(sample), Member::Group(secret)]);
    root.ignores_sample = has_scores;
    Ok(Scoring {
        root,
        has_scores,
        best: if best.is_finite() { Some(best) } else { None },
        columns,
        grader: None,
    })
}

struct GroupReader<'a> {
    data: &'a DataFolder,
    has_scores: bool,
    /// The groups so far, which a later one may depend on.
    earlier: Vec<String>,
    warnings: &'a mut Vec<String>,
}

impl GroupReader<'_> {
    fn secret(&mut self) -> Result<Group> {
        let mut settings = GroupSettings {
            max_score: Some(100.0),
            aggregation: Aggregation::Sum,
            static_score: 0.0,
            needs: Vec::new(),
        };
        if let Some(file) = self.data.own_settings(SECRET)? {
            self.read_into(&mut settings, &file)?;
        }
        let mut members = Vec::new();
        let mut loose = Vec::new();
        for case in self.data.cases_in(SECRET) {
            match self.data.subgroup_of(case, SECRET) {
                Some(name) if self.earlier.iter().any(|earlier| earlier == name) => {}
                Some(name) if let Some(file) = self.data.own_settings(name)? => {
                    members.push(Member::Group(self.subgroup(name, &file, &settings)?));
                    self.earlier.push(name.to_owned());
                }
                _ => loose.push(case),
            }
        }
        if let ([case, ..], [_, ..]) = (&loose[..], &members[..])
            && self.has_scores
        {
            let case = quoted(&self.data.cases[*case].name);
            return Err(Error::new(format!("data/secret has groups, so the case {case} must be in one too")));
        }
        members.extend(self.case_members(&loose, &settings));
        Ok(self.group(SECRET, members, settings))
    }

    fn subgroup(&mut self, name: &str, file: &Yaml, secret: &GroupSettings) -> Result<Group> {
        let mut settings = GroupSettings {
            max_score: None,
            aggregation: Aggregation::PassFail,
            static_score: 0.0,
            needs: Vec::new(),
        };
        self.read_into(&mut settings, file)?;
        if self.has_scores && settings.max_score.is_none() && secret.max_score.is_some() {
            return Err(Error::in_file(
                file.path(),
                "the group needs a `max_score`, since `secret` is bounded",
            ));
        }
        let members = self.case_members(&self.data.cases_in(name), &settings);
        Ok(self.group(name, members, settings))
    }

    fn read_into(&mut self, settings: &mut GroupSettings, file: &Yaml) -> Result<()> {
        self.warn_of(file, &OLDER_KEYS, "the package is in the 2025-09 format");
        if !self.has_scores {
            self.warn_of(file, &SCORING_KEYS, "the problem's `type` has no `scoring`");
            return Ok(());
        }
        match file.get("max_score") {
            Some(node) if node.text() == Some("unbounded") => settings.max_score = None,
            Some(_) => {
                settings.max_score =
                    file.number("max_score", 0.0..=1e15, "a number from 0 up, or `unbounded`")?
            }
            None => {}
        }
        let aggregations =
            [("pass-fail", Aggregation::PassFail), ("sum", Aggregation::Sum), ("min", Aggregation::Min)];
        settings.aggregation =
            file.choice("score_aggregation", &aggregations)?.unwrap_or(settings.aggregation);
        if settings.aggregation == Aggregation::PassFail && settings.max_score.is_none() {
            return Err(Error::in_file(file.path(), "a pass-fail group needs a `max_score`"));
        }
        if let Some(points) = file.get("static_validation_score").and_then(|node| node.text()) {
            settings.static_score = points.parse().unwrap_or(0.0);
        }
        let Some(node) = file.get("require_pass") else { return Ok(()) };
        settings.needs = file.words(node)?;
        match settings.needs.iter().find(|name| !self.earlier.contains(name)) {
            Some(name) => {
                let message =
                    format!("{} is no earlier group; those are {}", quoted(name), self.earlier.join(", "));
                Err(file.error(node, message))
            }
            None => Ok(()),
        }
    }

    fn warn_of(&mut self, file: &Yaml, keys: &[&str], reason: &str) {
        for key in keys.iter().filter(|key| file.get(key).is_some()) {
            self.warnings.push(format!("{}: `{key}` is ignored, since {reason}", shown(file.path())));
        }
    }

    fn case_members(&self, cases: &[usize], settings: &GroupSettings) -> Vec<Member> {
        let worth = match (settings.aggregation, settings.max_score) {
            _ if !self.has_scores => Worth::Nothing,
            (Aggregation::PassFail, _) => Worth::PassOrFail,
            (_, None) => Worth::Unbounded,
            (Aggregation::Sum, Some(most)) => {
                Worth::UpTo((most - settings.static_score) / cases.len() as f64)
            }
            (Aggregation::Min, Some(most)) => Worth::UpTo(most),
        };
        cases.iter().map(|&case| Member::Case(case, worth)).collect()
    }

    fn group(&self, name: &str, members: Vec<Member>, settings: GroupSettings) -> Group {
        if !self.has_scores {
            return Group::new(name, ScoreRule::Sum, members);
        }
        let most = settings.max_score.unwrap_or(f64::INFINITY);
        let rule = match settings.aggregation {
            Aggregation::PassFail => ScoreRule::AllOrNothing(most),
            Aggregation::Sum => ScoreRule::Sum,
            Aggregation::Min => ScoreRule::Min,
        };
        Group { needs: settings.needs, range: 0.0..=most, ..Group::new(name, rule, members) }
    }
}
