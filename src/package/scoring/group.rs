//! A package's tree of groups, each with its own way to add up.

use std::ops::RangeInclusive;

use super::worth::Worth;
use crate::package::source::ProgramSource;

pub(crate) struct Scoring {
    pub root: Group,
    /// Whether a submission gets a score as well as a verdict.
    pub has_scores: bool,
    /// The score of a perfect submission, if there is such a score.
    pub best: Option<f64>,
    /// The groups that a table shows.
    pub columns: Vec<String>,
    /// The program behind [`ScoreRule::Grader`].
    pub grader: Option<ProgramSource>,
}

pub(crate) struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub verdict_rule: VerdictRule,
    pub score_rule: ScoreRule,
    /// What follows its first failed member does not count.
    pub stops_at_failure: bool,
    /// One accepted member makes it accepted.
    pub needs_only_one: bool,
    /// Its last member alone counts.
    pub ignores_sample: bool,
    /// It scores nothing unless every case of these groups passes.
    pub needs: Vec<String>,
    /// A score outside of this is the jury's fault.
    pub range: RangeInclusive<f64>,
}

pub(crate) enum Member {
    /// An index into the package's cases.
    Case(usize, Worth),
    Group(Group),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VerdictRule {
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ScoreRule {
    Sum,
    Average,
    Min,
    Max,
    /// These points if every member passes, else none.
    AllOrNothing(f64),
    /// These points, times the lowest share that a member got of its own worth.
    LowestShare(f64),
    /// These points, times the product of those shares.
    ProductOfShares(f64),
    /// These points, times the mean of those shares.
    MeanShare(f64),
    /// These points if every member passes with a score of at most the threshold, else none.
    AllAtMost {
        points: f64,
        threshold: f64,
    },
    /// The package's grader, with these arguments, gives both verdict and score.
    Grader(Vec<String>),
}

impl Group {
    pub fn new(name: impl Into<String>, score_rule: ScoreRule, members: Vec<Member>) -> Self {
        Self {
            name: name.into(),
            members,
            verdict_rule: VerdictRule::FirstError,
            score_rule,
            stops_at_failure: false,
            needs_only_one: false,
            ignores_sample: false,
            needs: Vec::new(),
            range: f64::NEG_INFINITY..=f64::INFINITY,
        }
    }

    /// Its cases at any depth, in order.
    pub fn cases(&self) -> Vec<usize> {
        let mut cases = Vec::new();
        for member in &self.members {
            match member {
                Member::Case(case, _) => cases.push(*case),
                Member::Group(group) => cases.extend(group.cases()),
            }
        }
        cases
    }

    pub(super) fn worth_of(&self, case: usize) -> Option<Worth> {
        self.members.iter().find_map(|member| match member {
            Member::Case(own, worth) if *own == case => Some(*worth),
            Member::Case(..) => None,
            Member::Group(group) => group.worth_of(case),
        })
    }

    /// Itself, and every group under it.
    pub fn all(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.extend(group.all());
            }
        }
        groups
    }

    pub fn find(&self, name: &str) -> Option<&Self> {
        self.all().into_iter().find(|group| group.name == name)
    }
}
